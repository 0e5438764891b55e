"""adjustments.csv: the exceptions for single people, each with its reason."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.people import People, Person
from tokengrader.people.roster import ROSTER_FILE
from tokengrader.policy.scoring import Scoring
from tokengrader.sheets.numbers import is_rounded_id, parse_small_number, without_decimals
from tokengrader.sheets.reading import SheetKind, SheetRow, TextFile, parse_sheet
from tokengrader.times import parse_deadline, show_deadline

ADJUSTMENTS_FILE = "adjustments.csv"
COLUMNS = ["student", "assignment", "kind", "value", "reason"]
MAX_DAYS = 366


class AdjustmentKind(StrEnum):
    """The values of the column `kind`."""

    EXTENSION = "extension"
    DAYS_LATE = "days late"
    EXCUSED = "excused"
    POINTS = "points"
    SCORE = "score"


class Adjustment(NamedTuple):
    """One checked line of adjustments.csv, without its student and its assignment."""

    kind: AdjustmentKind
    reason: str
    amount: float = 0  # days or points
    until: datetime | None = None

    def __str__(self) -> str:
        if self.until:
            return f"Extension to {show_deadline(self.until)}: {self.reason}"
        what = {
            AdjustmentKind.EXTENSION: f"Extension of {self.amount:g} d",
            AdjustmentKind.DAYS_LATE: f"Counted as {self.amount:g} d late",
            AdjustmentKind.EXCUSED: "Excused",
            AdjustmentKind.POINTS: f"{self.amount:+g} points, within 0 and the maximum",
            AdjustmentKind.SCORE: f"Score set to {self.amount:g}",
        }
        return f"{what[self.kind]}: {self.reason}"


Adjustments = dict[tuple[Person, str], list[Adjustment]]  # by person and assignment


class _Line(NamedTuple):
    row: SheetRow
    assignment: str
    adjustment: Adjustment
    people: list[Person]
    is_for_group: bool


def _is_line(cells: list[str]) -> bool:
    has_kind = any(_kind_name(cell) in list(AdjustmentKind) for cell in cells)
    filled = len(list(filter(None, cells)))
    return filled >= len(COLUMNS) - 1 or (has_kind and filled > 1)


_SHEET = SheetKind(
    f"a table of adjustments: no row has the titles {', '.join(COLUMNS)}. Add them as the first "
    "row.",
    lambda cells: all([cell.lower() for cell in cells].count(title) == 1 for title in COLUMNS),
    _is_line,
)


def parse_adjustments(
    file: TextFile,
    people: People,
    assignments: Sequence[str],
    due: Mapping[str, datetime],
    scoring_of: Callable[[str], Scoring],
) -> Adjustments:
    """Return every line's adjustment, or stop with the problem of each line that has one."""
    if not file.text.strip():
        return {}
    sheet, lines, problems = parse_sheet(file, _SHEET), [], {}
    for row in sheet.body:
        cells = {title: sheet.cell(row, title) for title in COLUMNS}
        try:
            _require_separate_cells(row)
            assignment = _assignment(cells["assignment"], assignments)
            new = _adjustment(cells, due.get(assignment), scoring_of(assignment))
            lines.append(
                _Line(row, assignment, new, *_people(people, cells["student"], assignment))
            )
        except CourseError as problem:
            problems[row] = problem
    personal, found = Adjustments(), Adjustments()
    for line in sorted(lines, key=lambda line: line.is_for_group):
        try:
            _apply(line, found, personal, people)
        except CourseError as problem:
            problems[line.row] = problem
    if problems:
        rows = [row for row in sheet.body if row in problems]
        raise CourseError("\n".join(f"{sheet.place(row)}: {problems[row]}" for row in rows))
    return found


def _apply(line: _Line, found: Adjustments, personal: Adjustments, people: People) -> None:
    """Points add up. Of any other kind, a member's own line replaces the group's."""
    new = line.adjustment
    for person in line.people:
        key = person, line.assignment
        own_kinds = {adjustment.kind for adjustment in personal.get(key, [])}
        if not line.is_for_group:
            personal.setdefault(key, []).append(new)
        elif new.kind in own_kinds - {AdjustmentKind.POINTS}:
            continue
        elif new.kind is AdjustmentKind.DAYS_LATE and _would_cancel_extension(new, own_kinds):
            raise CourseError(
                f"This would cancel the extension of {people.label(person)}. Add a `days late` "
                "line for that member, counted from their own date."
            )
        _add(found.setdefault(key, []), new)


def _would_cancel_extension(days_late: Adjustment, own_kinds: set[AdjustmentKind]) -> bool:
    is_extended = AdjustmentKind.EXTENSION in own_kinds and AdjustmentKind.EXCUSED not in own_kinds
    return is_extended and days_late.amount > 0


def _add(own: list[Adjustment], new: Adjustment) -> None:
    may_repeat = new.kind is AdjustmentKind.POINTS and new not in own
    if not may_repeat and any(old.kind is new.kind for old in own):
        raise CourseError(
            f"An earlier line already has this student's `{new.kind}` for this assignment. Keep "
            "only one of the two lines."
        )
    own.append(new)


def _require_separate_cells(row: SheetRow) -> None:
    """Refuse a line that was pasted whole into one cell, or has another separator than the rest."""
    if len(row.filled) == 1 and re.search(r"[,;\t].*[,;\t]", row[row.filled[0]]):
        raise CourseError(
            "The whole line is in one cell. Use the same separator as in the title row, or, in a "
            "spreadsheet, put each part in a column of its own."
        )


def _assignment(text: str, assignments: Sequence[str]) -> str:
    for name in assignments:
        if name.lower() == text.lower():
            return name
    raise CourseError(
        f"{text!r} is not an assignment of this course. Write one of: {', '.join(assignments)}."
    )


def _people(people: People, cell: str, assignment: str) -> tuple[list[Person], bool]:
    """Return the person or the members of the group that the line names, and if it is a group."""
    if not cell:
        raise CourseError("The student is missing. Write a login, an id or a name on every line.")
    text = without_decimals(cell.removeprefix("'"))
    found, groups = people.named(text), people.groups_named(text, assignment)
    padded, its_owner = people.with_leading_zeros(text) or ("", None)
    if is_rounded_id(text) or (padded and found != [its_owner]):
        original = padded or "a long number"
        raise CourseError(
            f"{text!r} looks like an id that a spreadsheet has changed: it was {original}. Format "
            "the column as text and type the id again, or write a login or a name."
        )
    if len(groups) > 1:
        raise CourseError(f"{text!r} matches several groups. Write the name as the LMS does.")
    if groups and not found:
        return groups[0], True
    if groups:
        raise CourseError(
            f"{text!r} is the name of a group, and of a student too. Write a line for each "
            "student that you mean, with their login."
        )
    if not found:
        raise CourseError(
            f"{text!r} matches nobody. Check the spelling. If the student has handed in nothing "
            f"yet, list the class in {ROSTER_FILE}. If they have left the course, remove the line."
        )
    if len(found) > 1:
        who = ", ".join(map(people.label, found))
        raise CourseError(f"{text!r} matches several students ({who}). Write an id or a login.")
    return found, False


def _kind_name(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").replace("-", " ").split())


def _adjustment(cells: Mapping[str, str], due: datetime | None, scoring: Scoring) -> Adjustment:
    name, value, reason = _kind_name(cells["kind"]), cells["value"], cells["reason"]
    if name not in list(AdjustmentKind):
        kinds = ", ".join(AdjustmentKind)
        raise CourseError(f"{name!r} is not a kind of adjustment. Write one of: {kinds}.")
    if not reason:
        raise CourseError("Give a reason in the column `reason`. The student will see it.")
    kind = AdjustmentKind(name)
    if kind is AdjustmentKind.EXCUSED:
        if value:
            raise CourseError(
                "An `excused` line must have an empty value. If the student is not excused, "
                "remove the line."
            )
        return Adjustment(kind, reason)
    if kind is AdjustmentKind.EXTENSION and parse_small_number(value) is None:
        return Adjustment(kind, reason, until=_later_date(value, due))
    if kind is AdjustmentKind.POINTS:
        most = max(scoring.maximum, sum(scoring.points.values()))
        return Adjustment(kind, reason, _number(value, "points", -most, most))
    if kind is AdjustmentKind.SCORE:
        return Adjustment(kind, reason, _number(value, "points", 0, scoring.maximum))
    return Adjustment(kind, reason, _number(value, "days", 0, MAX_DAYS))


def _later_date(text: str, due: datetime | None) -> datetime:
    try:
        until = parse_deadline(text)
    except CourseError as problem:
        raise CourseError(
            f"Write the number of extra days alone, such as 3, or else the new due date. {problem}"
        ) from None
    if due and until < due:
        raise CourseError(
            f"The extension ends before the due date, {show_deadline(due)}. Check its year, "
            "month and zone."
        )
    return until


def _number(text: str, unit: str, least: float, most: float) -> float:
    number = parse_small_number(text)
    if number is None or not least <= number <= most:
        raise CourseError(
            f"The value {text!r} cannot be used. Write a number of {unit} from {least:g} to "
            f"{most:g}, like 1.5. Check that a spreadsheet has not turned it into a date."
        )
    return number
