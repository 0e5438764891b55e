"""Read a term from the course folder. Users' configurations name the plugin in this module."""

from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from nbgrader.preprocessors import AssignLatePenalties

from tokencourse.errors import CourseError
from tokengrader.lms.grades.layout import ClassList
from tokengrader.lms.origin import Lms
from tokengrader.people import People
from tokengrader.people.roster import ROSTER_FILE, RosterLine, parse_roster
from tokengrader.policy.adjustments import ADJUSTMENTS_FILE, parse_adjustments
from tokengrader.policy.files import own_file
from tokengrader.policy.rules import LatePlugin, Term, due_dates
from tokengrader.policy.scoring import Scoring
from tokengrader.policy.screens import update_screens
from tokengrader.policy.settings import has_late_plugin, read_policy
from tokengrader.sheets.reading import read_text
from tokengrader.stores.class_lists import read_class_lists
from tokengrader.stores.dates import read_dates
from tokengrader.stores.folder import QUIET, Course
from tokengrader.stores.gradebook import read_students
from tokengrader.stores.hand_ins import HandIn, read_hand_ins

_terms: WeakKeyDictionary[Any, Term] = WeakKeyDictionary()


def read_term(
    course: Course, roster: Path | None = None, lms_list: tuple[str, ClassList] | None = None
) -> Term:
    """Read and check all that the instructor wrote. This changes no file.

    `roster` says who is enrolled, in place of roster.csv. `lms_list` is one more list of people,
    with its assignment.
    """
    policy, dates, assignments = read_policy(course), read_dates(course), course.assignments()
    hand_ins = read_hand_ins(course)
    people = read_people(course, hand_ins, roster, lms_list)

    @cache
    def scoring_of(assignment: str) -> Scoring:
        return policy.scoring(course.master(assignment))

    adjustments = {}
    if path := own_file(course.root, ADJUSTMENTS_FILE):
        file, due = read_text(path, "a table of adjustments"), due_dates(policy, dates)
        adjustments = parse_adjustments(file, people, assignments, due, scoring_of)
    plugin = _late_plugin(course)
    return Term(assignments, hand_ins, people, policy, scoring_of, adjustments, dates, plugin)


def read_people(
    course: Course,
    hand_ins: list[HandIn],
    roster: Path | None = None,
    lms_list: tuple[str, ClassList] | None = None,
) -> People:
    """Work out who is who, from the roster, the LMS's lists, the gradebook and the work.

    `roster` and `lms_list` are as in `read_term`.
    """
    saved = own_file(course.root, ROSTER_FILE, in_use=roster)
    paths = [saved] if saved and not (roster and roster.resolve() == saved) else []
    rosters = [_read_roster(path) for path in [*paths, roster] if path]
    kept = read_class_lists(course)
    if lms_list and lms_list[1].lms is Lms.MOODLE:
        kept.pop(lms_list[0], None)  # a newer worksheet replaces the one that was collected
    class_lists = [*kept.items(), lms_list] if lms_list else list(kept.items())
    return People(hand_ins, rosters, class_lists, read_students(course))


def _read_roster(path: Path) -> list[RosterLine]:
    if lines := parse_roster(read_text(path, "a list of students, or the LMS's export")):
        return lines
    raise CourseError(f"{path} lists nobody. Put the class in it, or remove it.")


def _late_plugin(course: Course) -> LatePlugin | None:
    if not has_late_plugin(course):
        return None
    assigner = AssignLatePenalties(config=course.config, log=QUIET)
    plugin: LatePlugin = assigner.plugin_class(parent=assigner).late_submission_penalty
    return plugin


def term_of_run(exporter: Any) -> Term:
    """Return the term for one of nbgrader's own commands, which has one exporter for its run."""
    if exporter not in _terms:
        _terms[exporter] = read_term(Course.of(exporter.parent))
    return _terms[exporter]


class LatePenalties(AssignLatePenalties):  # type: ignore[misc]
    """Gives `nbgrader autograde` and the Formgrader the penalty that `grade` gives."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        converter, names = self.parent.parent, resources["nbgrader"]
        # `grade` has a converter of its own, and does this for the whole class at the end.
        if not hasattr(converter, "course"):
            term = term_of_run(self.parent)
            update_screens(Course.of(converter), term, names["assignment"], names["student"])
        return nb, resources
