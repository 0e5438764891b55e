"""Markers' CSV files into the gradebook. No mark or comment that is there is ever lost."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nbgrader import api

from tokencourse.errors import CourseError
from tokengrader.grading.feedback import write_feedback
from tokengrader.grading.results import read_results
from tokengrader.marking.keys import KEY, answers_of, key_of, place_of
from tokengrader.notebooks.master import Role, grade_id
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Kind, read_sheet
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import submitted_notebooks

STORED, UNCHANGED = "stored", "already there"
_TITLES = ("key", "mark", "comment")
_KIND = Kind(
    lambda cells: all([cell.lower() for cell in cells].count(title) == 1 for title in _TITLES),
    "a file of marks: no row has the titles key, mark and comment, once each. Name the CSV that "
    "the marking page saved.",
)
# The apostrophe with which the page keeps a spreadsheet from running a comment as a formula.
_GUARD = re.compile(r"""(^|[;\t\n])'(?=['\s"]*[-=+@＝＋－＠])""")


class MarkLine(NamedTuple):
    file: str
    number: int
    key: str
    mark: str
    comment: str


class LineResult(NamedTuple):
    line: MarkLine
    what: str  # STORED, UNCHANGED, or why the line was skipped
    student: str = ""


def import_marks(course: Course, files: list[Path]) -> list[LineResult]:
    """Read every file first, so that neither a bad one nor their order changes what is stored."""
    lines: dict[str, dict[str, list[MarkLine]]] = defaultdict(lambda: defaultdict(list))
    outcomes, assignments = [], course.assignments()
    for line in sorted({line for file in files for line in _read(file)}):
        if (key := KEY.fullmatch(line.key)) and key["assignment"] in assignments:
            lines[key["assignment"]][key["place"]].append(line)
        else:
            outcomes.append(LineResult(line, "The key is damaged, or from another course."))
    for assignment, by_place in lines.items():
        with course.lock(assignment):
            outcomes += _import(course, assignment, by_place)
            write_feedback(read_results(course, assignment))
    return sorted(outcomes)


def _read(file: Path) -> Iterator[MarkLine]:
    if not file.is_file():
        raise CourseError(f"There is no file {file}. Name the CSV that the marking page saved.")
    sheet = read_sheet(str(file), file.read_bytes(), _KIND)
    key, mark, comment = map([title.lower() for title in sheet.header].index, _TITLES)
    for row in sheet.body:
        if row[mark] or row[comment]:
            text = _GUARD.sub(r"\1", re.sub(r"\r\n?", "\n", row[comment]))
            yield MarkLine(str(file), row.line, row[key], row[mark], text)


def _import(course: Course, assignment: str, lines: dict[str, list[MarkLine]]) -> list[LineResult]:
    results, outcomes = read_results(course, assignment), []
    students = {result.student: result for result in results.students}
    with course.gradebook() as gradebook:
        for notebook in submitted_notebooks(gradebook, assignment).all():
            for cell in map(grade_id, results.master.cells(Role.WRITTEN)):
                result, place = students.get(notebook.student.id), place_of(notebook, cell)
                if (
                    result
                    and place in lines
                    and cell in (now := answers_of(result, results.master))
                ):
                    grade = gradebook.find_grade(cell, notebook.name, assignment, result.student)
                    note = gradebook.find_comment(cell, notebook.name, assignment, result.student)
                    key, own = key_of(place, now[cell], assignment), lines.pop(place)
                    faults = {x: _fault(x, key, now[cell].maximum, grade, note) for x in own}
                    faults |= _store([x for x in own if not faults[x]], grade, note)
                    outcomes += [LineResult(x, what, result.student) for x, what in faults.items()]
        gradebook.db.commit()
    why = "No graded submission has this key. Run `tokengrader grade`, and import again."
    return outcomes + [LineResult(line, why) for rest in lines.values() for line in rest]


def _fault(line: MarkLine, key: str, maximum: float, grade: api.Grade, note: api.Comment) -> str:
    mark, old, new = parse_number(line.mark), _plain(note.manual_comment), _plain(line.comment)
    if line.key != key:
        return "The answer or its maximum has changed. Export it, and mark it again."
    if mark is None or not 0 <= mark <= maximum:
        return f"The mark {line.mark!r} is not a number from 0 to {maximum:g}."
    if re.fullmatch(r"#(NAME\?|VALUE!|REF!|ERROR!)|Err:\d+", new):
        return "A spreadsheet ran the comment as a formula. Type it again, after an apostrophe."
    if grade.manual_score not in (None, mark):
        return f"Conflict: the gradebook has {grade.manual_score:g}. Change it in the Formgrader."
    # The page starts from any comment that has no mark yet, so the marker may add to that one.
    if old and new not in ("", old) and not (grade.manual_score is None and old in new):
        return "Conflict: the gradebook has another comment. Change it in the Formgrader."
    return ""


def _store(lines: list[MarkLine], grade: api.Grade, note: api.Comment) -> dict[MarkLine, str]:
    """Enter the mark that these lines give one answer, if they agree."""
    marks = {parse_number(line.mark) for line in lines}
    comments = {_plain(line.comment): line.comment for line in lines if line.comment}
    if len(marks) > 1 or len(comments) > 1:
        places = ", ".join(f"{line.file}:{line.number}" for line in lines)
        return dict.fromkeys(lines, f"Conflict: {places} differ. Keep one of them.")
    outcomes = dict.fromkeys(lines, UNCHANGED)
    has_new_comment = comments and _plain(note.manual_comment) not in comments
    if lines and (grade.manual_score is None or has_new_comment):
        grade.manual_score, grade.needs_manual_grade = marks.pop(), False
        note.manual_comment = next(iter(comments.values()), note.manual_comment)
        outcomes[lines[0]] = STORED
    return outcomes


def _plain(comment: str | None) -> str:
    return " ".join((comment or "").split())
