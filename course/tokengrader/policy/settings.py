"""The rules for the whole class. Set any of them in nbgrader_config.py, as `c.Policy.NAME`."""

from collections.abc import Collection, Iterable

from traitlets import Dict, Float, Int, TraitError, Unicode
from traitlets.config import Config, Configurable

from tokencourse.errors import CourseError
from tokengrader.notebooks.master import Master
from tokengrader.policy.configuration import check_names, line_of
from tokengrader.policy.scoring import DROP, FULL, Scoring
from tokengrader.stores.folder import Course
from tokengrader.times import parse_deadline

LARGEST = 1e6  # refuses infinity, and a date that was typed for a number


class Policy(Configurable):
    """The settings under `c.Policy`: due dates, late penalties, weights and changed exercises."""

    # Each help text also ends the sentence "Write ..." in the error for a bad value.
    due = Dict(
        Unicode(),
        help="a date for each assignment, such as {'02-bpe': '2027-03-01 17:00 Europe/London'}",
    ).tag(config=True)
    late_percent = Float(
        0,
        min=0,
        max=100,
        help="a number from 0 to 100: the percent of the maximum that a late day costs",
    ).tag(config=True)
    grace_minutes = Float(
        0,
        min=0,
        max=LARGEST,
        help="the minutes after a deadline that do not count as late, such as 15",
    ).tag(config=True)
    free_days = Int(
        0, min=0, help="the whole number of late days that are free in a term, such as 3"
    ).tag(config=True)
    weights = Dict(
        Float(min=0, max=LARGEST),
        help="a weight for each assignment, such as {'01-text': 1, '02-bpe': 2}",
    ).tag(config=True)
    exercises = Dict(
        Dict(), help="rules by assignment and exercise, such as {'02-bpe': {'decode': 'drop'}}"
    ).tag(config=True)

    def scoring(self, master: Master) -> Scoring:
        """Return what each exercise of this master counts for."""
        return Scoring.of(master, self.exercises.get(master.assignment, {}))


def read_policy(course: Course) -> Policy:
    """Return the policy. Stop if any line of the configuration would have no effect."""
    check_names(course)
    for name in course.config.get("Policy", {}):
        try:
            _check_setting(course, name)
        except TraitError:
            place, value = line_of(course, "Policy", name), course.config.Policy[name]
            wanted = Policy.class_traits()[name].help
            raise CourseError(
                f"{place}: {value!r} cannot be used. Write {wanted}. Fix c.Policy.{name}."
            ) from None
        except (ValueError, CourseError) as error:
            cause, place = str(error).rstrip("."), line_of(course, "Policy", name)
            raise CourseError(f"{place}: {cause}. Fix c.Policy.{name}.") from None
    return Policy(config=course.config)


def has_late_plugin(course: Course) -> bool:
    """Tell whether nbgrader's own late penalty, or a plugin in its place, is set."""
    method = course.config.get("LateSubmissionPlugin", {}).get("penalty_method", "none")
    return method != "none" or "plugin_class" in course.config.get("AssignLatePenalties", {})


def _check_setting(course: Course, name: str) -> None:
    alone = Config({"Policy": {name: course.config.Policy[name]}})
    policy = Policy(config=alone)
    named = [*policy.due, *policy.weights, *policy.exercises]
    _require_known(named, course.assignments(), "assignment")
    for text in policy.due.values():
        parse_deadline(text)
    for assignment in policy.exercises:
        _check_rules(policy, course.master(assignment))
    if policy.late_percent and has_late_plugin(course):
        raise ValueError(
            "late_percent and nbgrader's late penalty are both set. Keep only one of them"
        )


def _check_rules(policy: Policy, master: Master) -> None:
    rules = policy.exercises[master.assignment]
    _require_known(rules, Scoring.of(master, {}).points, f"exercise of {master.assignment}")
    for name, rule in rules.items():
        is_points = type(rule) in (int, float) and 0 <= rule < LARGEST
        if rule not in (DROP, FULL) and not is_points:
            raise ValueError(f"{name} has {rule!r}. Write 'drop', 'full' or its new points")
    if rules and not policy.scoring(master).worth:
        raise ValueError(
            f"All of {master.assignment} is dropped. Give it the weight 0 in c.Policy.weights "
            "instead"
        )


def _require_known(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{name!r} is not an {kind}. Choose from: {', '.join(known)}")
