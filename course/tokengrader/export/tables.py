"""Our own tables: one assignment by exercise, and the term by assignment."""

from collections import Counter
from collections.abc import Sequence

from tokengrader.lms.origin import Lms
from tokengrader.policy.rules import Term
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.persons import PersonResult
from tokengrader.results.totals import TermColumn, TermResult
from tokengrader.times import show_deadline

Row = dict[str, object]


def assignment_rows(results: AssignmentResults) -> list[Row]:
    """Return a row for each listed person, with the total and the points of each exercise."""
    return [_assignment_row(result, results) for result in results.listed]


def _assignment_row(result: PersonResult, results: AssignmentResults) -> Row:
    submission = result.submission
    scores = submission.by_exercise if submission and not result.is_excused else {}
    notes = [result.why_not_final, *map(str, result.adjustments), *result.flags, *result.remarks]
    if submission and submission.state.is_outdated:
        notes.append("Graded before the tests or the grader changed.")
    return {
        "student": result.label,
        "name": result.name,
        "lms_id": _lms_id(result, results),
        "status": result.status,
        "total": result.total,
        "out_of": results.scoring.maximum,
        "late": str(result.lateness),
        "late_penalty": None if result.so_far is None else result.late_penalty,
        **{name: scores.get(name) for name in results.scoring.worth},
        "notes": " | ".join(filter(None, notes)),
        "group": result.group,
    }


def _lms_id(result: PersonResult, results: AssignmentResults) -> str:
    """Return the id by which the LMS knows the person in this assignment."""
    if row := results.term.people.row_of(result.person, results.assignment):
        return row.id
    origin = result.submission.work.origin if result.submission else None
    if origin and origin.lms is not Lms.PLAIN:
        return origin.id
    return result.person.lms_id or (origin.id if origin else "")


def term_rows(term: Term, results: Sequence[TermResult]) -> list[Row]:
    """Return a row for each person, with a column for each assignment and the total."""
    return [_term_row(term, result) for result in results]


def _term_row(term: Term, result: TermResult) -> Row:
    person, cells = result.person, result.cells
    notes = [f"{name}: {note}" for name, cell in cells.items() for note in cell.notes]
    return {
        "student": " ".join(term.people.folders_of(person)) or term.people.label(person),
        "name": person.name or term.people.label(person),
        **{name: cell.value for name, cell in cells.items()},
        "total_percent": result.percent,
        "status": result.status,
        "notes": " | ".join(notes),
        "lms_id": person.lms_id,
    }


def describe_column(term: Term, column: TermColumn, results: Sequence[TermResult]) -> str:
    """Return one line about an assignment: its weight, maximum, due date and missing results."""
    name = column.assignment
    facts = [f"weight {term.policy.weights.get(name, 1):g}", f"out of {column.maximum:g}"]
    if name in term.due:
        facts.append(f"due {show_deadline(term.due[name])}")
    values = (result.cells[name].value for result in results)
    words = Counter(value for value in values if value and isinstance(value, str))
    facts += [f"{count} {word}" for word, count in words.items()]
    return f"{name}: {', '.join(facts)}."
