"""Read what an export needs, and write its file."""

from pathlib import Path
from typing import NamedTuple

from tokencourse.checks.explain import printable
from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.export import tables
from tokengrader.export.filling import Export, fill, remarks_on
from tokengrader.lms.grades import canvas, moodle
from tokengrader.lms.grades.layout import ClassList, Layout, WorksheetStatus
from tokengrader.lms.origin import Lms
from tokengrader.people.roster import ROSTER_FILE
from tokengrader.policy.adjustments import ADJUSTMENTS_FILE
from tokengrader.policy.rules import Term
from tokengrader.policy.term import read_term
from tokengrader.results.assignments import AssignmentResults, read_results
from tokengrader.results.totals import read_columns, term_results
from tokengrader.sheets.reading import parse_sheet, read_text
from tokengrader.sheets.writing import table_as_csv
from tokengrader.stores.class_lists import read_class_lists
from tokengrader.stores.folder import Course


class TheirFile(NamedTuple):
    """An LMS's file to fill in, with the options `--column` and `--overwrite`."""

    lms: Lms
    path: Path
    column: str | None = None
    overwrite: bool = False


class TermExport(NamedTuple):
    """The term table that was written, and notes for the instructor."""

    term: Term
    rows: list[tables.Row]
    notes: list[str]


def export(
    course: Course, assignment: str, output: Path, into: TheirFile | None = None
) -> tuple[AssignmentResults, Export]:
    """Write an assignment's grades to `output`, as a plain table or as a filled copy of `into`."""
    _check_output(course, output, into.path if into else None)
    if into:
        layout = _layout(course, assignment, into)
        term = read_term(course, lms_list=(assignment, layout.people))
        kept = read_class_lists(course).get(assignment)
        if kept and term.penalises_lateness and into.lms is Lms.MOODLE:
            _refuse_other_lateness(kept, layout.people)
        results = read_results(course, assignment, term)
        done = fill(layout, results, into.overwrite)
        done.notes.extend(_uncollected_lateness(kept, layout))
    else:
        results = read_results(course, assignment)
        final = sum(result.total is not None for result in results.listed)
        remarks = [remark for result in results.listed for remark in remarks_on(result)]
        done = Export(table_as_csv(tables.assignment_rows(results)), final, remarks, [])
    write_atomically(output, done.content)
    return results, done


def export_term(course: Course, output: Path, roster: Path | None = None) -> TermExport:
    """Write the term table to `output`: a row for each person, with a weighted total."""
    _check_output(course, output, roster)
    term = read_term(course, roster)
    columns = read_columns(course, term)
    results = term_results(term, columns)
    rows, notes = tables.term_rows(term, results), []
    write_atomically(output, table_as_csv(rows))
    for column in columns:
        notes.append(tables.describe_column(term, column, results))
        notes += [f"Warning: {warning}" for warning in column.warnings]
    return TermExport(term, rows, notes)


def _check_output(course: Course, output: Path, named_input: Path | None) -> None:
    if output.exists() and output.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise CourseError(f"{output} exists, and is not a CSV file. Choose another name for -o.")
    if named_input and output.exists() and named_input.exists() and output.samefile(named_input):
        raise CourseError(
            f"{named_input} is your original file, and must not be overwritten. Choose another "
            "name for -o."
        )
    if output.resolve() in [course.root / ADJUSTMENTS_FILE, course.root / ROSTER_FILE]:
        raise CourseError(f"{output} is a file that grading reads. Choose another name for -o.")


def _layout(course: Course, assignment: str, into: TheirFile) -> Layout:
    file = read_text(into.path, "the CSV that the LMS gave you")
    if into.lms is Lms.MOODLE:
        return moodle.layout(parse_sheet(file, moodle.kind(into.column)), into.column)
    others = [other for other in course.assignments() if other != assignment]
    return canvas.layout(parse_sheet(file, canvas.GRADEBOOK), assignment, others, into.column)


def _refuse_other_lateness(kept: ClassList, given: ClassList) -> None:
    """Stop if `given` is about other attempts than those collected, as its penalties would be."""
    if changes := kept.lateness_changes(given):
        lines = "".join(f"\n  {printable(str(change), 200)}" for change in changes)
        raise CourseError(
            f"{given.sheet.name} disagrees with the worksheet that you collected:{lines}\n"
            "If this file is older, export into the newest worksheet. If it is newer, download "
            "the submissions again, collect them with this worksheet, and grade."
        )


def _uncollected_lateness(kept: ClassList | None, layout: Layout) -> list[str]:
    """Warn of lateness that only this file shows. Only `collect` keeps a worksheet."""
    known = {each.id: each.status.late_by for each in kept.participants} if kept else {}
    on_time = WorksheetStatus().late_by
    if all(known.get(p.id, on_time) == p.status.late_by for p in layout.people.participants):
        return []
    return [
        "Warning: `collect` has not seen what this file says about lateness. If it is your newest "
        f"worksheet, collect again with `--worksheet {layout.people.sheet.name}`, so that the "
        "feedback and the term total agree with it."
    ]
