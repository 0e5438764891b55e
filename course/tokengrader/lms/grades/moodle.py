"""Moodle's grading worksheet. Its titles are translated, so it is read by its shape."""

import re

from tokencourse.errors import CourseError
from tokengrader.lms.grades.layout import Layout, RosterEntry, choose_column, read_maximum
from tokengrader.lms.names import folded
from tokengrader.lms.origin import Lms
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Kind, Sheet, SheetRow

_PARTICIPANT = re.compile(r"(\D+)(\d+)")
_GROUP_TITLE = re.compile(r"(?i)gr(ou|oe|u)p[a-z]{0,2}")  # Group, Gruppe, Grupo, Groep and so on


def _grade_columns(header: list[str]) -> list[int]:
    """Find `Grade` in any language: its title is repeated in `Last modified (grade)`."""
    titles = [folded(title) for title in header]
    echoes = {found[1].strip() for title in titles if (found := re.search(r"\((.+)\)$", title))}
    return [at for at, title in enumerate(titles) if title and title in echoes | {"grade"}]


def kind(title: str | None) -> Kind:
    return Kind(
        lambda cells: len(cells) > 2 and bool(_titled(cells, title) or _grade_columns(cells)),
        "a Moodle grading worksheet: no row has titles like Grade and `Last modified (grade)`. Use "
        "`Download grading worksheet` in the assignment, or add `--column TITLE` for the grades.",
    )


def layout(sheet: Sheet, title: str | None) -> Layout:
    header = sheet.header
    found = _titled(header, title) if title else _grade_columns(header)
    column = choose_column(sheet, found, [at for at, cell in enumerate(header) if cell])
    ids = (_titled(header, "Identifier") or [next(at for at, t in enumerate(header) if t)])[0]
    names = (_titled(header, "Full name") or [ids + 1])[0]
    groups = _group_column(header, names, column)
    entries = [
        RosterEntry(
            row,
            number[2],
            row[names],
            _aliases(row, range(ids + 1, column)),
            "" if groups is None else row[groups],
            number[1],
        )
        for row in sheet.body
        if (number := _PARTICIPANT.fullmatch(row[ids]))
    ]
    maxima = _maximum_column(sheet, entries, column)
    maximum = None if maxima is None else _maximum(sheet, entries, maxima)
    numbers = [entry.row[at] for at in (maxima, column) if at is not None for entry in entries]
    return Layout(Lms.MOODLE, sheet, column, maximum, entries, numbers)


def _titled(header: list[str], title: str | None) -> list[int]:
    return [at for at, cell in enumerate(header) if title and folded(cell) == folded(title.strip())]


def _group_column(header: list[str], names: int, grades: int) -> int | None:
    """Find the groups by their title or, in another language, just before the grades."""
    found = [at for at, title in enumerate(header) if _GROUP_TITLE.fullmatch(title)]
    found += [] if _titled(header, "Grade") else range(names + 1, grades)[-1:]
    return found[0] if found else None


def _aliases(row: SheetRow, columns: range) -> list[str]:
    """Return the name, e-mail address, ID number or username, whichever the site shows."""
    return [alias for at in columns for alias in (row[at], row[at].partition("@")[0])]


def _maximum_column(sheet: Sheet, entries: list[RosterEntry], grades: int) -> int | None:
    if not entries:
        return None
    beside = entries[0].row[grades + 1]
    if _titled(sheet.header, "Scale") or "\n" in beside:
        raise CourseError(
            f"{sheet.name} grades on a scale of words. Set the assignment's grade type to Point in "
            "Moodle, and download the worksheet again."
        )
    if titled := _titled(sheet.header, "Maximum grade"):
        return titled[0]
    return grades + 1 if re.fullmatch(r"[\d.,\s]+([eE][-+]?\d+)?", beside) else None


def _maximum(sheet: Sheet, entries: list[RosterEntry], column: int) -> float:
    maximum = read_maximum(sheet, entries[0].row, column)
    for row in (entry.row for entry in entries):
        if parse_number(row[column]) != maximum:
            raise CourseError(
                f"Line {row.line} of {sheet.name} gives {row[column]!r} as the maximum grade, "
                f"where the first student has {maximum:g}. Download the worksheet again."
            )
    return maximum
