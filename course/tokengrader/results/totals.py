"""The term's result for each person: a weighted mean over the assignments."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.people import Person
from tokengrader.people.roster import is_test_student
from tokengrader.policy.rules import Term
from tokengrader.results.assignments import AssignmentResults, read_results, results_of
from tokengrader.results.persons import PersonResult
from tokengrader.stores.folder import Course
from tokengrader.stores.records import Status

FINAL, SO_FAR, NOT_FINAL = "final", "so far", "not final"


class TermCell(NamedTuple):
    """As much of one result as the term needs, so that a large class fits in memory."""

    value: float | str  # points, or why there are none
    notes: list[str]


@dataclass
class TermColumn:
    """One assignment in the term table, with a cell for each person."""

    assignment: str
    maximum: float
    warnings: list[str]
    cells: dict[Person, TermCell] = field(default_factory=dict)


class TermResult(NamedTuple):
    """One person's row in the term table."""

    person: Person
    cells: Mapping[str, TermCell]  # by assignment
    percent: float | None  # None while a result that counts is not final
    status: str


def read_columns(course: Course, term: Term) -> list[TermColumn]:
    """Read the results of each assignment that counts, one at a time to save memory."""

    def results(name: str) -> AssignmentResults:
        if term.work[name] or course.unfinished_collection(name).exists():
            return read_results(course, name, term)
        return results_of(term, name, {}, datetime.now(UTC))

    return [column_of(results(name)) for name in counted_assignments(term)]


def counted_assignments(term: Term) -> list[str]:
    """Return the assignments in the term table.

    These are the ones with a weight. If no weights are set, they are those with work, an adjustment
    or a due date.
    """
    weights = term.policy.weights
    handed_in = [name for name in term.assignments if term.work[name]]
    if not handed_in:
        raise CourseError("Nobody has handed in anything. Run `tokengrader collect` first.")
    in_use = sorted({*handed_in, *(name for _, name in term.adjustments)})
    if weights and (unweighted := [name for name in in_use if name not in weights]):
        raise CourseError(
            f"c.Policy.weights lacks {', '.join(unweighted)}. Add a weight in nbgrader_config.py, "
            "or 0 to leave it out of the total."
        )
    return sorted(weights or {*in_use, *term.due} & {*term.assignments})


def column_of(results: AssignmentResults) -> TermColumn:
    """Reduce an assignment's results to what the term table needs."""
    cells = {person: _cell(result) for person, result in results.by_person.items()}
    return TermColumn(results.assignment, results.scoring.maximum, results.warnings, cells)


def term_results(term: Term, columns: Iterable[TermColumn]) -> list[TermResult]:
    """Return the weighted total of everybody who is enrolled or has handed in work."""
    columns = list(columns)
    people = [person for person in term.people.everybody if _belongs_in_table(term, person)]
    return [_term_result(term, person, columns) for person in people]


def _belongs_in_table(term: Term, person: Person) -> bool:
    has_work = any(term.people.work_of(person, name) for name in term.assignments)
    return (person.is_enrolled or has_work) and not is_test_student(person.name)


def _cell(result: PersonResult) -> TermCell:
    notes = [*map(str, result.adjustments), result.late_note, result.why_not_final, *result.remarks]
    notes = [note for note in notes if note]
    if result.status is Status.MISSING:
        return TermCell(result.status, [*notes, "Missing, and counted as 0."])
    if result.status in (Status.EXCUSED, Status.NOT_DUE):
        return TermCell(result.status, notes)
    return TermCell(NOT_FINAL if result.total is None else result.total, notes)


def _term_result(term: Term, person: Person, columns: list[TermColumn]) -> TermResult:
    cells = {column.assignment: column.cells[person] for column in columns}
    if not person.is_enrolled:
        return _not_enrolled(term, person, cells)
    earned = counted = 0.0
    for column in columns:
        value, weight = column.cells[person].value, term.policy.weights.get(column.assignment, 1)
        if value == NOT_FINAL and weight:
            return TermResult(person, cells, None, NOT_FINAL)
        if value not in (Status.EXCUSED, Status.NOT_DUE):
            counted += weight
        if not isinstance(value, str) and column.maximum:
            earned += weight * value / column.maximum
    percent = round(100 * earned / counted, 2) if counted else None
    is_early = any(cell.value == Status.NOT_DUE for cell in cells.values())
    return TermResult(person, cells, percent, SO_FAR if is_early else FINAL)


def _not_enrolled(term: Term, person: Person, cells: dict[str, TermCell]) -> TermResult:
    """Show the points of the work that there is, and claim nothing about the rest."""
    works = [work for name in cells for work in term.people.work_of(person, name)]
    shown = {
        name: cell if term.people.work_of(person, name) else TermCell("", [])
        for name, cell in cells.items()
    }
    is_unclear = person.may_be or any(work.is_anonymous for work in works)
    return TermResult(person, shown, None, Status.UNMATCHED if is_unclear else Status.NOT_ENROLLED)
