"""Markers' CSV files into the gradebook. A mark replaces only one that its marker has seen."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nbgrader import api

from tokengrader.grading.batch import publish
from tokengrader.grading.migration import protect_marks
from tokengrader.marking.keys import KEY, answers_of, key_of, place_of, version_of
from tokengrader.notebooks.master import Role, grade_id
from tokengrader.results.assignments import read_results
from tokengrader.sheets.numbers import parse_small_number
from tokengrader.sheets.reading import SheetKind, parse_sheet, read_text
from tokengrader.stores.folder import Course

STORED, UNCHANGED = "stored", "already there"
_TITLES = ("key", "mark", "comment")
_KIND = SheetKind(
    "a file of marks: no row has the titles key, mark and comment, once each. Use the CSV that "
    "the marking page saved.",
    lambda cells: all([cell.lower() for cell in cells].count(title) == 1 for title in _TITLES),
    lambda cells: any(map(KEY.fullmatch, cells)),
)
# The apostrophe with which the page keeps a spreadsheet from running a comment as a formula.
_GUARD = re.compile(r"""(^|[;\t\n])'(?=['\s"]*[-=+@＝＋－＠])""")
_FORMULA_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|ERROR!)|Err:\d+")
_CONFLICT_CURE = "Mark it on a page from `marks export --all`, or in the Formgrader."


class MarkLine(NamedTuple):
    """One line of a marker's CSV file."""

    file: str
    number: int
    key: str
    mark: str
    comment: str
    versions: tuple[str, ...] = ()  # what the page started from, and each that it saved since

    @property
    def score(self) -> float | None:
        """The mark as a number, or None if it is empty or not a number."""
        return parse_small_number(self.mark)

    @property
    def is_untouched(self) -> bool:
        """Does it only repeat what the gradebook held when the page was made?"""
        return self.versions == (version_of(self.score, self.comment),)

    def is_corrected_by(self, other: "MarkLine") -> bool:
        """Was this line saved by the same page as the other, and before it?"""
        count = len(self.versions)
        is_as_saved = self.versions[-1:] == (version_of(self.score, self.comment),)
        return (
            is_as_saved and count < len(other.versions) and other.versions[:count] == self.versions
        )


class LineResult(NamedTuple):
    """What the import did with one line."""

    line: MarkLine
    what: str  # STORED, UNCHANGED, or why the line was skipped
    student: str = ""


class _StoredMark(NamedTuple):
    """The gradebook's rows for one answer."""

    grade: api.Grade
    note: api.Comment
    key: str
    maximum: float

    def is_known_to(self, line: MarkLine) -> bool:
        return version_of(self.grade.manual_score, self.note.manual_comment) in line.versions


def import_marks(course: Course, files: list[Path]) -> list[LineResult]:
    """Store the marks in these files, and return what became of each line.

    Every file is read first, so that neither a bad one nor their order changes what is stored.
    """
    lines: dict[str, dict[str, list[MarkLine]]] = defaultdict(lambda: defaultdict(list))
    outcomes, assignments = [], course.assignments()
    for line in sorted({line for file in files for line in _read(file)}):
        if (key := KEY.fullmatch(line.key)) and key["assignment"] in assignments:
            lines[key["assignment"]][key["place"]].append(line)
        else:
            outcomes.append(
                LineResult(
                    line,
                    "The cell in the column `key` is damaged, or from another course. Save the CSV "
                    "from the marking page again.",
                )
            )
    for assignment, by_place in lines.items():
        with course.lock(assignment):
            outcomes += _import(course, assignment, by_place)
            publish(course, assignment)
    return sorted(outcomes)


def _read(file: Path) -> Iterator[MarkLine]:
    sheet = parse_sheet(read_text(file, "the CSV that the marking page saved"), _KIND)
    for row in sheet.body:
        key, mark, comment = (sheet.cell(row, title) for title in _TITLES)
        comment = _GUARD.sub(r"\1", re.sub(r"\r\n?", "\n", comment))
        versions = tuple(sheet.cell(row, "versions").split())
        if mark or comment or versions[1:]:  # the last may take a mark back
            yield MarkLine(str(file), row.line, key, mark, comment, versions)


def _import(course: Course, assignment: str, lines: dict[str, list[MarkLine]]) -> list[LineResult]:
    results, master, outcomes = read_results(course, assignment), course.master(assignment), []
    protect_marks(course, assignment)
    written = [grade_id(cell) for cell in master.cells(Role.WRITTEN)]
    with course.gradebook() as gradebook:
        for state in (submission.state for submission in results.submissions):
            places = {cell: place_of(state.marks, cell) for cell in written if state.marks}
            places = {cell: place for cell, place in places.items() if place in lines}
            answers = answers_of(state, master) if places else {}
            for cell in places.keys() & answers.keys():
                names = cell, master.path.stem, assignment, state.student
                stored = _StoredMark(
                    gradebook.find_grade(*names),
                    gradebook.find_comment(*names),
                    key_of(places[cell], answers[cell], assignment),
                    answers[cell].maximum,
                )
                found = _apply(lines.pop(places[cell]), stored)
                outcomes += [LineResult(line, what, state.student) for line, what in found.items()]
        gradebook.db.commit()
    why = "No graded submission has this key. Run `tokengrader grade`, and import again."
    return outcomes + [LineResult(line, why) for rest in lines.values() for line in rest]


def _apply(lines: list[MarkLine], stored: _StoredMark) -> dict[MarkLine, str]:
    """Enter the mark that these lines give one answer, if they agree. Return each one's outcome."""
    outcomes = dict.fromkeys(lines, UNCHANGED)
    current = [x for x in lines if not (x.is_untouched or any(map(x.is_corrected_by, lines)))]
    faults = {line: fault for line in current if (fault := _fault(line, stored))}
    valid = [line for line in current if line not in faults]
    scores = {line.score for line in valid if line.mark}
    comments = {_plain(line.comment): line.comment for line in valid if line.comment}
    if len(scores) > 1 or len(comments) > 1:
        places = ", ".join(f"{line.file}:{line.number}" for line in valid)
        faults |= dict.fromkeys(valid, f"Conflict: {places} differ. Keep one of them.")
    elif valid:
        may_clear = all(map(stored.is_known_to, valid))
        if _store(stored, next(iter(scores), None), next(iter(comments.values()), ""), may_clear):
            outcomes[valid[0]] = STORED
    return outcomes | faults


def _fault(line: MarkLine, stored: _StoredMark) -> str:
    if line.key != stored.key:
        return (
            "The answer or its maximum has changed. Run `marks export` again, and mark it on the "
            "new page."
        )
    if line.mark and (line.score is None or not 0 <= line.score <= stored.maximum):
        return f"The mark {line.mark!r} is not a number from 0 to {stored.maximum:g}."
    if _FORMULA_ERROR.fullmatch(_plain(line.comment)):
        return "A spreadsheet ran the comment as a formula. Type it again, after an apostrophe."
    return "" if stored.is_known_to(line) else _conflict(line, stored)


def _conflict(line: MarkLine, stored: _StoredMark) -> str:
    """Return what would be lost, of a mark that the line's marker has not seen."""
    score, old = stored.grade.manual_score, _plain(stored.note.manual_comment)
    if line.mark and score not in (None, line.score):
        return f"Conflict: the gradebook has {score:g}. {_CONFLICT_CURE}"
    is_extended = score is None and old in _plain(line.comment)
    if old and _plain(line.comment) not in ("", old) and not is_extended:
        return f"Conflict: the gradebook has another comment. {_CONFLICT_CURE}"
    return ""


def _store(stored: _StoredMark, score: float | None, comment: str, may_clear: bool) -> bool:
    """Return whether anything changed. An empty cell clears only what its marker has seen."""
    grade, note = stored.grade, stored.note
    before = grade.manual_score, _plain(note.manual_comment)
    if score is not None or may_clear:
        grade.manual_score = score
        grade.needs_manual_grade = score is None and grade.auto_score is None
    if (comment or may_clear) and _plain(comment) != _plain(note.manual_comment):
        note.manual_comment = comment or None
    return before != (grade.manual_score, _plain(note.manual_comment))


def _plain(comment: str | None) -> str:
    return " ".join((comment or "").split())
