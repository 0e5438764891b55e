"""Canvas's gradebook export: a column `TITLE (NUMBER)` for each assignment, and rows by ID."""

import re
from collections.abc import Mapping

import regex

from tokencourse.errors import CourseError
from tokengrader.lms.grades.layout import Layout, RosterEntry, choose_column, read_maximum
from tokengrader.lms.names import folded
from tokengrader.lms.origin import Lms
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Kind, Sheet

_ASSIGNMENT = re.compile(r"(?s)(.*?)\s*\((\d+)\)")
_ALIASES = ("sis user id", "sis login id", "id")
_NAMES = ("student", "lastname", "firstname")
_IDENTITY = (*_NAMES, *_ALIASES, "integration id", "root account", "section")
_IGNORED_TITLE = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")

KIND = Kind(
    lambda cells: "id" in map(str.lower, cells) and any(map(_ASSIGNMENT.fullmatch, cells)),
    "a Canvas gradebook: no row has the title ID and one like `Title (123)`. Create the assignment "
    "in Canvas, then use Export on its Grades page.",
)


def layout(
    sheet: Sheet,
    assignment: str,
    others: list[str],
    title: str | None,
    groups: Mapping[str, str] | None = None,
) -> Layout:
    header = [cell.lower() for cell in sheet.header]
    ids, aliases = header.index("id"), [header.index(name) for name in _ALIASES if name in header]
    titles = {at: m for at, cell in enumerate(sheet.header) if (m := _ASSIGNMENT.fullmatch(cell))}
    found = _titled(titles, title) if title else _likely(titles, assignment, others)
    column = choose_column(sheet, found, list(titles))
    if not (names := [at for at, cell in enumerate(header) if cell in _NAMES]):
        raise CourseError(
            f"{sheet.name} has no Student column, and Canvas imports no file without it. Export "
            "the gradebook again."
        )
    entries = [
        RosterEntry(
            row,
            user,
            " ".join(row[at] for at in names),
            [row[at] for at in aliases],
            (groups or {}).get(user, ""),
        )
        for row in sheet.body
        if (user := user_id(row[ids]))[:1].isdigit()
    ]
    # The row of points is also known by its place, as its name may be translated or deleted.
    top = [row for row in sheet.body if entries and row.line < entries[0].row.line and not row[ids]]
    points = [row for row in sheet.body if row[names[0]].lower() == "points possible"]
    points = points or [row for row in top if row[names[0]] or parse_number(row[column])]
    maximum = read_maximum(sheet, points[0], column) if points else None
    numbers = [row[at] for row in points + sheet.body for at in [column, *titles]]
    # Canvas takes any cell that differs from its live score as a change, so old scores stay out.
    upload = [at for at, cell in enumerate(header) if cell in _IDENTITY] + [column]
    return Layout(
        Lms.CANVAS, sheet, column, maximum, entries, numbers, upload, _warnings(sheet, column)
    )


def user_id(cell: str) -> str:
    """Return the id without the decimals that a spreadsheet may have added."""
    return re.sub(r"[.,]0+$", "", cell)


def file_spelling(name: str) -> str:
    """Return a name as Canvas writes it in a download, without case and underscores."""
    return regex.sub(r"[\W_]", "", folded(name))


def _warnings(sheet: Sheet, column: int) -> list[str]:
    if found := _IGNORED_TITLE.search(sheet.header[column]):
        return [
            f"Canvas's import ignores a column with {found[0]!r} in its title. Rename the "
            "assignment in Canvas, and export the gradebook again."
        ]
    return []


def _titled(titles: dict[int, re.Match[str]], wanted: str) -> list[int]:
    wanted = wanted.strip().casefold()
    return [at for at, m in titles.items() if wanted in map(str.casefold, [m[0], m[1], m[2]])]


def _likely(titles: dict[int, re.Match[str]], assignment: str, others: list[str]) -> list[int]:
    """Return the columns with the assignment's name, or else its topic and no other's."""
    words = {at: _words(match[1]) for at, match in titles.items()}
    return [at for at in words if _words(assignment) in words[at]] or [
        at
        for at in words
        if _topic(assignment) in words[at] and not any(_topic(o) in words[at] for o in others)
    ]


def _words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", text.casefold())))


def _topic(assignment: str) -> str:
    return _words(re.sub(r"^\d+-", "", assignment))
