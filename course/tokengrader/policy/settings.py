"""The rules for the whole class. Set any of them in nbgrader_config.py, as `c.Policy.NAME`."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from traitlets import Dict, Float, Int, TraitError, Unicode
from traitlets.config import Configurable

from tokencourse.errors import CourseError
from tokengrader.notebooks.master import Master, exercise_of, grade_id, points_of
from tokengrader.stores.folder import CONFIG_FILE, Course
from tokengrader.stores.gradebook import SubmissionMarks
from tokengrader.times import parse_time, parse_zone


class Policy(Configurable):
    due = Dict(Unicode(), help="By assignment, with a zone or an offset.").tag(config=True)
    late_percent = Float(0, min=0, max=100, help="Of the maximum, each day.").tag(config=True)
    grace_minutes = Float(0, min=0, max=1e6, help="Not counted as late.").tag(config=True)
    free_days = Int(0, min=0, help="Late days without a penalty, for the term.").tag(config=True)
    weights = Dict(Float(min=0, max=1e6), help="By assignment. Default: all equal.").tag(
        config=True
    )
    exercises = Dict(Dict(), help="By assignment, then exercise.").tag(config=True)


@dataclass(frozen=True)
class Scoring:
    """What each exercise of one assignment counts for."""

    points: dict[str, float] = field(default_factory=dict)  # in the master
    rules: dict[str, str | float] = field(default_factory=dict)

    @classmethod
    def of(cls, master: Master, policy: Policy) -> "Scoring":
        points: dict[str, float] = defaultdict(float)
        for cell in filter(points_of, master.notebook.cells):
            points[exercise_of(grade_id(cell))] += points_of(cell)
        rules = policy.exercises.get(master.assignment, {})
        _require_known(rules, points, f"exercise of {master.assignment}")
        for name, rule in rules.items():
            if rule not in ("drop", "full") and not (
                type(rule) in (int, float) and 0 <= rule < 1e6
            ):
                raise ValueError(f"{name} has {rule!r}. Write 'drop', 'full' or its new points")
        scoring = cls(dict(points), {name: rule or "drop" for name, rule in rules.items()})
        if rules and not scoring.worth:
            raise ValueError(f"All of {master.assignment} is dropped: give it the weight 0 instead")
        return scoring

    @property
    def worth(self) -> dict[str, float]:
        new = self.points | {n: rule for n, rule in self.rules.items() if not isinstance(rule, str)}
        return {name: points for name, points in new.items() if self.rules.get(name) != "drop"}

    @property
    def waived(self) -> list[str]:
        """The exercises whose marks do not matter."""
        return [name for name, rule in self.rules.items() if isinstance(rule, str)]

    def earned(self, entry: SubmissionMarks, waiting: Collection[str] = ()) -> dict[str, float]:
        """Return what each exercise adds to the total, without the cells that are waiting."""
        worth, marks = self.worth, defaultdict[str, float](float)
        for cell, grade in entry.grades.items():
            name = exercise_of(cell)
            if self.rules.get(name) == "full":
                marks[name] = (marks[name] or worth[name]) + (grade.extra_credit or 0)
            elif cell not in waiting and name not in self.waived:
                scale = worth[name] / self.points[name] if name in self.rules else 1
                marks[name] += (grade.score or 0) * scale
        return dict(marks)

    @property
    def notes(self) -> list[str]:
        words = {"drop": "is dropped, and counts for nobody", "full": "gives everybody full marks"}
        return [
            f"{name} {words[rule]}."
            if isinstance(rule, str)
            else f"{name} is scaled from {self.points[name]:g} to {rule:g} points."
            for name, rule in self.rules.items()
        ]


def read_policy(course: Course) -> Policy:
    settings = course.config.get("Policy", {})
    try:
        _require_known(settings, Policy.class_trait_names(config=True), "setting")
        policy = Policy(config=course.config)
        named = [*policy.due, *policy.weights, *policy.exercises]
        _require_known(named, course.assignments(), "assignment")
        for text in policy.due.values():
            parse_deadline(text)
        for assignment in policy.exercises:
            Scoring.of(course.master(assignment), policy)
        method = course.config.get("LateSubmissionPlugin", {}).get("penalty_method", "none")
        plugin = course.config.get("AssignLatePenalties", {}).get("plugin_class")
        if policy.late_percent and (plugin or method != "none"):
            raise ValueError("late_percent and nbgrader's late penalty are both set: keep one")
    except (TraitError, ValueError, CourseError) as error:
        cause = str(error).rstrip(".")
        raise CourseError(f"{cause}. Fix c.Policy in {course.root / CONFIG_FILE}.") from None
    return policy


def parse_deadline(text: str) -> datetime:
    """Return the time in the zone that it was written in."""
    start, _, zone = text.strip().rpartition(" ")
    time = parse_time(text)
    if not time and (time := parse_time(start)):
        time = None if time.tzinfo else time.replace(tzinfo=parse_zone(zone))
    if not time or not time.tzinfo or not 1970 < time.year < 9000:
        raise CourseError(
            f"{text!r} is not a time with the year first and a zone. Write it like "
            "2027-03-01 17:00 Europe/London, or 2027-03-01 17:00 +05:30."
        )
    return time


def show_deadline(time: datetime) -> str:
    utc = f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    return utc if time.tzinfo is UTC else f"{time:%Y-%m-%d %H:%M} {time.tzinfo} ({utc})"


def _require_known(names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{name!r} is no {kind}. There are: {', '.join(known)}")
