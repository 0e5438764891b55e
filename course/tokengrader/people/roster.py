"""Read a roster, and the cells that identify a person in any other table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.grades.canvas import ASSIGNMENT_TITLE
from tokengrader.lms.names import letters_of
from tokengrader.lms.origin import Lms
from tokengrader.people.identity import (
    ADDRESS,
    LOGIN,
    STUDENT_NUMBER,
    UNSTATED,
    Id,
    Identity,
    spellings,
)
from tokengrader.sheets.numbers import is_rounded_id, without_decimals
from tokengrader.sheets.reading import (
    NoHeaderRow,
    Sheet,
    SheetKind,
    SheetRow,
    TextFile,
    data_above_header,
    parse_sheet,
)

ROSTER_FILE = "roster.csv"
NAME, FOLDERS, ALIAS = "name", "folders", "alias"
# Column titles, as `letters_of` writes them. The first pattern that fits decides.
_TITLES = {
    NAME: r"student|(student|full|first|given|middle|last|family|sur|vor|nach)?names?"
    r"|vollständigername|nom|prénom|nombre|apellidos?|nome|cognome|sobrenome|(voor|achter)?naam",
    FOLDERS: r"folders?",
    ADDRESS: r"(student|university)?e?mail(address|adresse)?|(adressede)?courriel|correo.*",
    Lms.CANVAS.value: r"canvas(user)?id",
    LOGIN: r"(sis)?login(id|name)?|user(name)?|netid|benutzername|anmeldename|usuario|identifiant",
    STUDENT_NUMBER: r"sisuserid|(id|student)(number|no|nummer)|matrikel(nummer|nr)|matr[ií]cul[ea]",
    UNSTATED: r"(student|user|lms|lmsuser|campus|university|orgdefined)?id|sid|uid",
}
_NO_VALUE = {"", "-", "–", "?", "n/a", "na", "none", "null"}
_FAMILY_NAME_FIRST = re.compile(r"[^,;\t|\d@]+, [^,;\t|\d@]+")
_TITLE_ROW_CURE = (
    "Add a first row of titles, such as Name, Login, Email or ID. Or write only one name or id "
    "on each line."
)


class RosterLine(NamedTuple):
    """One student in a roster, and where in the file they stand."""

    place: str  # such as "Line 3 of roster.csv"
    identity: Identity
    folders: Sequence[str] = ()  # in submitted/, which the instructor says are this person's


def parse_roster(file: TextFile) -> list[RosterLine]:
    """Return the students in a roster: a table with titles, or one name or id on each line."""
    # Whether a row above the header is data depends on the rows below it, so that comes later.
    kind = SheetKind("a table", lambda cells: any(map(_kind_of, cells)), lambda _: False)
    try:
        sheet = parse_sheet(file, kind)
    except NoHeaderRow:
        lines = _plain_list(file)
    else:
        _refuse_people_above_header(sheet)
        lines = _table(sheet)
    for line in lines:
        refuse_rounded_ids(line.identity, line.place)
    _refuse_shared_ids(lines)
    return lines


def is_test_student(name: str) -> bool:
    """Tell whether this is the student that Canvas adds when a teacher uses its Student View."""
    return letters_of(name) in ("studenttest", "teststudent")


def column_kinds(sheet: Sheet, columns: Sequence[int]) -> dict[int, str]:
    """Return what each of these columns holds, by its title or else by its values."""
    kinds = {at: _kind_of(sheet.header[at]) or _guess_kind(sheet, at) for at in columns}
    return {at: kind for at, kind in kinds.items() if kind}


def identity_in(row: SheetRow, kinds: dict[int, str]) -> Identity:
    """Return the name and ids in a row. `kinds` comes from `column_kinds`."""
    cells = [(kind, _clean(row[at])) for at, kind in kinds.items()]
    cells = [(kind, value) for kind, value in cells if value.lower() not in _NO_VALUE]
    names = [value for kind, value in cells if kind == NAME]
    # A table may have a whole name, and its parts as well.
    wholes = [name for name in names if set(names) - {name} <= set(name.replace(",", "").split())]
    return Identity(
        name=wholes[0] if wholes else " ".join(names),
        ids=tuple(Id.of(*cell) for cell in cells if cell[0] not in (NAME, FOLDERS, ALIAS)),
        aliases=tuple(value for kind, value in cells if kind == ALIAS),
    )


def refuse_rounded_ids(identity: Identity, place: str) -> None:
    """Raise if a spreadsheet has turned one of the ids into something like 1.23E+08."""
    for value in [id.value for id in identity.ids]:
        if is_rounded_id(value):
            raise CourseError(
                f"{place} has the id {value}: a spreadsheet has rounded it, and its digits are "
                "lost. Format the column as text and type the ids again, or download a new file."
            )


def _clean(cell: str) -> str:
    """Undo what people and spreadsheets do to keep an id as text."""
    return without_decimals(re.sub(r'^="(.*)"$', r"\1", cell).lstrip("'#"))


def _kind_of(title: str) -> str:
    if re.search(r"[@;\t|]", title) or ASSIGNMENT_TITLE.fullmatch(title):
        return ""
    letters = letters_of(title)
    return next((kind for kind, titles in _TITLES.items() if re.fullmatch(titles, letters)), "")


def _guess_kind(sheet: Sheet, column: int) -> str:
    """Addresses are plain to see. Other values that all differ may be ids, so they suggest."""
    values = [row[column] for row in sheet.body if row[column]]
    if values and all(re.fullmatch(r"\S+@\S+", value) for value in values):
        return ADDRESS if len(set(values)) == len(values) else ""
    look_like_ids = all(re.fullmatch(r"\d{4,}|\d*[^\W\d]\S+", value) for value in values)
    return ALIAS if values and look_like_ids and len(set(values)) == len(values) else ""


def _table(sheet: Sheet) -> list[RosterLine]:
    kinds = column_kinds(sheet, sheet.header_row.filled)
    canvas_ids = _canvas_id_column(sheet)
    if canvas_ids is not None:
        kinds = {at: kind for at, kind in kinds.items() if kind != ALIAS}  # those are grades
        kinds[canvas_ids] = Lms.CANVAS.value
    lines = []
    for row in sheet.body:
        identity = identity_in(row, kinds)
        is_canvas_remark = canvas_ids is not None and not identity.ids and not identity.name
        is_points = letters_of(identity.name) == "pointspossible"
        if is_canvas_remark or is_points or is_test_student(identity.name):
            continue
        if not (identity.name or identity.ids or identity.aliases):
            raise CourseError(f"{sheet.place(row)} has no name and no id. Add one, or remove it.")
        folders = [name for at in kinds if kinds[at] == FOLDERS for name in row[at].split()]
        lines.append(RosterLine(sheet.place(row), identity, folders))
    return lines


def _canvas_id_column(sheet: Sheet) -> int | None:
    titles = set(map(letters_of, sheet.header))
    has_assignments = any(map(ASSIGNMENT_TITLE.fullmatch, sheet.header))
    is_canvas = has_assignments or "sisloginid" in titles or {"student", "section"} <= titles
    return sheet.column("id") if is_canvas else None


def _refuse_people_above_header(sheet: Sheet) -> None:
    """Tell a person from a title: by an id beside other cells, or by looking like the others."""
    kinds = column_kinds(sheet, sheet.header_row.filled)
    id_columns = [at for at, kind in kinds.items() if kind != NAME]
    shapes = {_shape(row) for row in sheet.body}
    for at, row in enumerate(sheet.above):
        if not row.filled or row[0].startswith(("# ", "sep=")) or row[0].endswith(":"):
            continue
        has_id = any(len(row[column].split()) == 1 for column in id_columns) or not id_columns
        is_set_apart = not all(below.filled for below in sheet.above[at:])
        if (len(row.filled) > 1 and has_id) or (_shape(row) in shapes and not is_set_apart):
            raise data_above_header(sheet, row)


def _shape(row: SheetRow) -> tuple[tuple[int, bool], ...]:
    """Return which cells are filled, and which of those hold several words."""
    return tuple((at, " " in row[at]) for at in row.filled)


def _plain_list(file: TextFile) -> list[RosterLine]:
    lines = []
    for number, raw in enumerate(file.text.splitlines(), start=1):
        place, text = f"Line {number} of {file.name}", raw.strip(",; \t")
        is_quoted = bool(re.fullmatch(r'"[^"]*"', text))
        if re.search(r"[,;\t|]", text) and not (is_quoted or _FAMILY_NAME_FIRST.fullmatch(text)):
            raise CourseError(
                f"{place} has several columns, and no row has titles that say what they hold. "
                f"{_TITLE_ROW_CURE}"
            )
        if (text := _clean(text.strip('" '))) and not raw.startswith("# "):
            lines.append(RosterLine(place, identity_of_text(text)))
    return [line for line in lines if not is_test_student(line.identity.name)]


def identity_of_text(text: str) -> Identity:
    """Return what a lone piece of text says. One word may be an id as well as a name."""
    if len(text.split()) > 1:
        return Identity(text)
    is_only_id = bool(re.search(r"[\d@]", text))
    return Identity("" if is_only_id else text, (Id.of(UNSTATED, text),))


def _refuse_shared_ids(lines: list[RosterLine]) -> None:
    """A line may be repeated, as for a student in two sections. Two people share no id."""
    first: dict[tuple[str, str], RosterLine] = {}
    for line in lines:
        for id in [*line.identity.ids, *(Id(FOLDERS, name) for name in line.folders)]:
            other = first.setdefault((id.kind, id.key), line)
            if spellings(other.identity.name) != spellings(line.identity.name):
                raise CourseError(
                    f"{line.place} gives {id.value!r} to {line.identity.name!r}, but "
                    f"{other.identity.name!r} has it too. Correct one of the two lines."
                )
