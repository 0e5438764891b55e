"""Grades out, as a table of our own or in a copy of the LMS's file."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.grading.results import Results
from tokengrader.lms.grades import canvas, moodle
from tokengrader.lms.grades.filling import Export, fill, remarks_on
from tokengrader.lms.grades.layout import Layout
from tokengrader.lms.grades.table import as_csv, rows_as_csv
from tokengrader.lms.groups import groups_file, read_groups
from tokengrader.lms.origin import Lms
from tokengrader.policy.adjustments import ADJUSTMENTS_FILE
from tokengrader.policy.people import ROSTER_FILE
from tokengrader.policy.settings import show_deadline
from tokengrader.policy.term import Term
from tokengrader.policy.totals import read_term, term_rows
from tokengrader.sheets.reading import read_sheet
from tokengrader.stores.folder import Course


class TheirFile(NamedTuple):
    lms: Lms
    path: Path
    column: str | None = None
    overwrite: bool = False


def export(course: Course, results: Results, output: Path, into: TheirFile | None = None) -> Export:
    _check_output(course, output)
    if into:
        layout = _layout(course, results.master.assignment, into)
        if output.exists() and output.samefile(into.path):
            raise CourseError(f"{into.path} is your original. Choose another name for -o.")
        done = fill(layout, results, into.overwrite)
    else:
        final = sum(result.total is not None for result in results.students)
        remarks = [remark for result in results.students for remark in remarks_on(result)]
        done = Export(as_csv(results), final, remarks, [])
    write_atomically(output, done.content)
    return done


def export_term(course: Course, output: Path, roster: Path | None = None) -> list[str]:
    """Write the term's table, and return what the instructor should know about it."""
    _check_output(course, output, roster)
    term = Term(course)
    everyone = read_term(term)
    rows, notes = term_rows(term, everyone, roster), []
    write_atomically(output, rows_as_csv(rows))
    for name, results in everyone.items():
        facts = [f"weight {term.policy.weights.get(name, 1):g}"]
        facts += [f"out of {results.maximum:g}"] if results else []
        facts += [f"due {show_deadline(term.due[name])}"] if name in term.due else []
        words = Counter(row[name] for row in rows if isinstance(row[name], str))
        notes.append(f"{name}: {', '.join(facts + [f'{n} {word}' for word, n in words.items()])}.")
        notes += [f"Warning: {warning}" for warning in (results.warnings if results else [])]
    return [*notes, f"Wrote {output}, with {len(rows)} students."]


def _check_output(course: Course, output: Path, roster: Path | None = None) -> None:
    if output.exists() and output.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise CourseError(f"{output} exists, and is not a CSV file. Choose another name for -o.")
    inputs = [course.root / ADJUSTMENTS_FILE, course.root / ROSTER_FILE, roster]
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise CourseError(f"{output} is a file that grading reads. Choose another name for -o.")


def _layout(course: Course, assignment: str, into: TheirFile) -> Layout:
    if not into.path.is_file():
        raise CourseError(f"There is no file {into.path}. Name the CSV that the LMS gave you.")
    name, content = str(into.path), into.path.read_bytes()
    if into.lms is Lms.MOODLE:
        return moodle.layout(read_sheet(name, content, moodle.kind(into.column)), into.column)
    others = [other for other in course.assignments() if other != assignment]
    groups = read_groups(saved) if (saved := groups_file(course, assignment)).exists() else {}
    sheet = read_sheet(name, content, canvas.KIND)
    return canvas.layout(sheet, assignment, others, into.column, groups)
