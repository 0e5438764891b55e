"""Canvas's gradebook: a column `TITLE (NUMBER)` for each assignment, and rows by ID."""

import re
from collections.abc import Mapping

from tokencourse.errors import CourseError
from tokengrader.lms.grades.layout import (
    ClassList,
    Layout,
    Participant,
    choose_column,
    read_maximum,
)
from tokengrader.lms.origin import Lms
from tokengrader.sheets.numbers import format_number, is_rounded_id, parse_number, without_decimals
from tokengrader.sheets.reading import Sheet, SheetKind, SheetRow
from tokengrader.sheets.writing import csv_text

ASSIGNMENT_TITLE = re.compile(r"(?s)(.*?)\s*\((\d+)\)")
_NAMES = ("student", "lastname", "firstname")
_IGNORED_TITLE = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


def _has_user_id(cells: list[str]) -> bool:
    return any(without_decimals(cell).isdigit() for cell in cells[1:])


GRADEBOOK = SheetKind(
    "a Canvas gradebook: no row has the title ID and one like `Title (123)`. Create the assignment "
    "in Canvas, then use Export on its Grades page.",
    lambda cells: "id" in map(str.lower, cells) and any(map(ASSIGNMENT_TITLE.fullmatch, cells)),
    _has_user_id,
)
GROUP_SET = SheetKind(
    "a Canvas group list: no row has the titles canvas_user_id and group_name. Download the "
    "group set's CSV from Canvas's People page. For Moodle, use the grading worksheet.",
    lambda cells: {"canvas_user_id", "group_name"} <= set(map(str.lower, cells)),
    _has_user_id,
)


def layout(sheet: Sheet, assignment: str, others: list[str], title: str | None) -> Layout:
    """Find the students, the assignment's column and its maximum in a gradebook export.

    `title` names the column. Without it, the column must fit `assignment` and none of `others`.
    """
    matches = map(ASSIGNMENT_TITLE.fullmatch, sheet.header)
    titles = {at: match for at, match in enumerate(matches) if match}
    found = _titled(titles, title) if title else _likely(titles, assignment, others)
    column = choose_column(sheet, found, list(titles))
    people = _students(sheet)
    points = _points_rows(people, column)
    maximum = read_maximum(sheet, points[0], column) if points else None
    numbers = [row[at] for row in points + sheet.body for at in [column, *titles]]
    return Layout(people, column, maximum, numbers, _warnings(sheet.header[column]))


def group_set(sheet: Sheet) -> ClassList:
    """Return the people in a group set's CSV, each with their group."""
    members, groups = [], dict[str, str]()
    for row in sheet.body:
        user, group = _user_id(sheet, row, "canvas_user_id"), sheet.cell(row, "group_name")
        if user and group and groups.setdefault(user, group) != group:
            raise CourseError(
                f"{sheet.place(row)} puts user {user} in a second group. Download the CSV of only "
                "this assignment's group set."
            )
        if user:
            members.append(Participant(row, user, sheet.cell(row, "name"), group))
    return ClassList(Lms.CANVAS, sheet, members, _columns(sheet, "login_id", "user_id"))


def upload(layout: Layout, grades: Mapping[SheetRow, str], decimal_mark: str) -> bytes:
    """Return the file as Canvas's importer wants it, whatever a spreadsheet made of the export.

    That is UTF-8, with commas or semicolons, and with the titles in the first row. Other
    assignments stay out, since Canvas takes any cell that differs from its live score as a change.
    """
    sheet, titles = layout.people.sheet, _identity_titles(layout.people.sheet)
    rows = [[*titles, sheet.header[layout.column]]]
    if layout.maximum:
        gaps = [""] * (len(titles) - 1)
        rows.append(["Points Possible", *gaps, format_number(layout.maximum, decimal_mark)])
    for student in layout.people.participants:
        cells = {title: sheet.cell(student.row, title.lower()) for title in titles}
        cells["ID"] = student.id
        rows.append([*cells.values(), grades.get(student.row, student.row[layout.column])])
    return csv_text(rows, ";" if sheet.delimiter == ";" else ",").encode()


def _identity_titles(sheet: Sheet) -> list[str]:
    """The importer finds these by their order, and refuses a file that lacks Section."""
    titles = ["Student"] if _columns(sheet, "student") else ["LastName", "FirstName"]
    optional = ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account"]
    present = [title for title in optional if _columns(sheet, title.lower())]
    if present[:2] != optional[:2]:  # without both, it knows only the login
        present = [title for title in present if title == "SIS Login ID"]
    return [*titles, "ID", *present, "Section"]


def _students(sheet: Sheet) -> ClassList:
    if not (names := _columns(sheet, *_NAMES)):
        raise CourseError(
            f"{sheet.name} has no Student column, and Canvas imports no file without it. Export "
            "the gradebook again."
        )
    students = [
        Participant(row, user, " ".join(row[at] for at in names))
        for row in sheet.body
        if (user := _user_id(sheet, row, "id"))[:1].isdigit()
    ]
    return ClassList(Lms.CANVAS, sheet, students, _columns(sheet, "sis user id", "sis login id"))


def _user_id(sheet: Sheet, row: SheetRow, title: str) -> str:
    if is_rounded_id(cell := sheet.cell(row, title)):
        raise CourseError(
            f"{sheet.place(row)} has the id {cell}: a spreadsheet has rounded it. Download the "
            "file again, and do not save it from a spreadsheet."
        )
    return without_decimals(cell)


def _points_rows(people: ClassList, column: int) -> list[SheetRow]:
    """The row of points is also known by its place, as its name may be translated or deleted."""
    sheet, name = people.sheet, _columns(people.sheet, *_NAMES)[0]
    if named := [row for row in sheet.body if row[name].lower() == "points possible"]:
        return named
    first_line = people.participants[0].row.line if people.participants else 0
    top = [row for row in sheet.body if row.line < first_line and not sheet.cell(row, "id")]
    return [row for row in top if row[name] or parse_number(row[column])]


def _columns(sheet: Sheet, *titles: str) -> list[int]:
    return [at for at, title in enumerate(sheet.header) if title.lower() in titles]


def _warnings(title: str) -> list[str]:
    if found := _IGNORED_TITLE.search(title):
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
