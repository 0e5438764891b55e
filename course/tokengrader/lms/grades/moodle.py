"""Moodle's grading worksheet. Its titles are translated, so it is read by its shape."""

import re
from collections.abc import Mapping
from datetime import timedelta

from tokencourse.errors import CourseError
from tokengrader.lms.grades.layout import (
    ClassList,
    Layout,
    Participant,
    WorksheetStatus,
    choose_column,
    read_maximum,
)
from tokengrader.lms.names import folded
from tokengrader.lms.origin import Lms
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Sheet, SheetKind, SheetRow
from tokengrader.sheets.writing import csv_text

_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_GROUP_TITLE = re.compile(r"(?i)gr(ou|oe|u)p[a-z]{0,2}")  # Group, Gruppe, Grupo, Groep and so on
_STATUS_TITLES = {"status", "statut", "estado", "estatus", "stato", "статус", "状态", "ステータス"}
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = re.compile(rf"(\d+) ({'|'.join(_SECONDS)})")
_NOT_LATENESS = "Extension granted"  # the other remark with numbers


def _grade_columns(header: list[str]) -> list[int]:
    """Find `Grade` in any language: its title is repeated in `Last modified (grade)`."""
    titles = [folded(title) for title in header]
    echoes = {found[1].strip() for title in titles if (found := re.search(r"\((.+)\)$", title))}
    return [at for at, title in enumerate(titles) if title and title in echoes | {"grade"}]


def kind(title: str | None = None) -> SheetKind:
    """Return how to recognise a grading worksheet. `title` names its column of grades."""
    return SheetKind(
        "a Moodle grading worksheet: no row has titles like Grade and `Last modified (grade)`. Use "
        "`Download grading worksheet` in the assignment, or add `--column TITLE` for the grades.",
        lambda cells: len(cells) > 2 and bool(_titled(cells, title) or _grade_columns(cells)),
        lambda cells: any(cells[2:]) and any(map(_PARTICIPANT.fullmatch, cells)),
    )


def layout(sheet: Sheet, title: str | None = None) -> Layout:
    """Find the participants, the column of grades and the maximum in a grading worksheet."""
    found = _titled(sheet.header, title) if title else _grade_columns(sheet.header)
    column = choose_column(sheet, found, sheet.header_row.filled)
    people = _participants(sheet, column)
    rows = [participant.row for participant in people.participants]
    maxima = _maximum_column(sheet, rows, column)
    maximum = None if maxima is None else _maximum(sheet, rows, maxima)
    numbers = [row[at] for at in (maxima, column) if at is not None for row in rows]
    return Layout(people, column, maximum, numbers, _upload_advice(sheet))


def upload(layout: Layout, grades: Mapping[SheetRow, str]) -> bytes:
    """Return the worksheet with the grades, and with its titles in the first row."""
    sheet = layout.people.sheet
    width, rows = sheet.header_row.filled[-1] + 1, [sheet.header]
    for row in sheet.body:
        cells = [row[at] for at in range(width)]
        cells[layout.column] = grades.get(row, cells[layout.column])
        rows.append(cells)
    text = csv_text((row[:width] for row in rows), _upload_delimiter(sheet))
    return text.encode(_upload_encoding(sheet))


def _upload_delimiter(sheet: Sheet) -> str:
    return ";" if sheet.delimiter == ";" else ","


def _upload_encoding(sheet: Sheet) -> str:
    """A code page stays: we cannot know which it is, and Moodle finds its columns by title."""
    return "utf-8" if sheet.file.encoding.startswith("utf") else sheet.file.encoding


def _upload_advice(sheet: Sheet) -> list[str]:
    advice = []
    if _upload_delimiter(sheet) == ";":
        advice.append("The file has semicolons: choose that separator in Moodle's upload form.")
    if _upload_encoding(sheet) != "utf-8":
        advice.append("The file is not in UTF-8: choose its encoding in Moodle's upload form.")
    return advice


def _participants(sheet: Sheet, grades: int) -> ClassList:
    header = sheet.header
    ids = (_titled(header, "Identifier") or sheet.header_row.filled)[0]
    names = (_titled(header, "Full name") or [ids + 1])[0]
    groups, statuses = _group_column(header, names, grades), _status_column(sheet, names, grades)
    participants = []
    for row in sheet.body:
        if number := _PARTICIPANT.fullmatch(row[ids]):
            status = read_status("" if statuses is None else row[statuses])
            is_locked = sheet.cell(row, "grade can be changed").lower() in ("no", "false", "0")
            participant = Participant(
                row,
                id=number[2],
                name="" if names in (statuses, grades) else row[names],  # none while anonymous
                group="" if groups is None else row[groups],
                anonymous_name=number[1],
                status=status._replace(is_locked=is_locked),
            )
            participants.append(participant)
    titled = _titled(header, "Email address") + _titled(header, "ID number")
    before = [at for at in range(ids + 1, grades) if at not in (names, groups, statuses)]
    return ClassList(Lms.MOODLE, sheet, participants, sorted({*titled, *before}))


def read_status(text: str) -> WorksheetStatus:
    """Read remarks such as `Submitted for grading - 3 days 2 hours late - Graded`."""
    late_by: timedelta | None = timedelta()
    for remark in text.split(" - "):
        if remark.strip().endswith(" late") and (amounts := _AMOUNT.findall(remark)):
            late_by = timedelta(seconds=sum(int(n) * _SECONDS[unit] for n, unit in amounts))
            break
        if remark.strip().startswith(("No submission", "Assignment is overdue")):
            late_by = None  # any work that we hold came later than this worksheet, or is a draft
        if re.search(r"\d", remark) and not remark.strip().startswith(_NOT_LATENESS):
            late_by = None
    return WorksheetStatus(text, late_by, "Extension granted" in text, text.startswith("Draft"))


def _titled(header: list[str], title: str | None) -> list[int]:
    return [at for at, cell in enumerate(header) if title and folded(cell) == folded(title.strip())]


def _group_column(header: list[str], names: int, grades: int) -> int | None:
    """Find the groups by their title or, in another language, just before the grades."""
    for at, title in enumerate(header):
        if _GROUP_TITLE.fullmatch(title):
            return at
    last = grades - 1
    if _titled(header, "Grade") or last <= names or folded(header[last]) in _STATUS_TITLES:
        return None
    return last


def _status_column(sheet: Sheet, names: int, grades: int) -> int | None:
    """Find the statuses by their title or, in another language, by the dashes between remarks."""
    for at, title in enumerate(sheet.header):
        if folded(title) in _STATUS_TITLES:
            return at
    columns = [] if _titled(sheet.header, "Grade") else range(names + 1, grades)
    return next((at for at in columns if any(" - " in row[at] for row in sheet.body)), None)


def _maximum_column(sheet: Sheet, rows: list[SheetRow], grades: int) -> int | None:
    if not rows:
        return None
    beside = rows[0][grades + 1]
    if _titled(sheet.header, "Scale") or "\n" in beside:
        raise CourseError(
            f"{sheet.name} grades on a scale of words. Set the assignment's grade type to Point in "
            "Moodle, and download the worksheet again."
        )
    if titled := _titled(sheet.header, "Maximum grade"):
        return titled[0]
    return grades + 1 if re.fullmatch(r"[\d.,\s]+([eE][-+]?\d+)?", beside) else None


def _maximum(sheet: Sheet, rows: list[SheetRow], column: int) -> float:
    maximum = read_maximum(sheet, rows[0], column)
    for row in rows:
        if parse_number(row[column]) != maximum:
            raise CourseError(
                f"{sheet.place(row)} gives {row[column]!r} as the maximum grade, where the first "
                f"student has {maximum:g}. Download the worksheet again."
            )
    return maximum
