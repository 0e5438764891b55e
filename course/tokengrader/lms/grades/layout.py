"""Where the people and their grades are in an LMS's file."""

from collections.abc import Sequence
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.origin import Lms
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Sheet, SheetRow


class RosterEntry(NamedTuple):
    """One person's row."""

    row: SheetRow
    id: str
    name: str
    aliases: Sequence[str]  # what a plain folder may be named, such as a login
    group: str = ""
    anonymous_name: str = ""  # Moodle's word for a participant, in the file's language


class Layout(NamedTuple):
    lms: Lms
    sheet: Sheet
    column: int
    maximum: float | None
    entries: list[RosterEntry]
    numbers: list[str]  # cells that show the decimal mark, the most telling first
    upload_columns: Sequence[int] = ()  # if only some may be uploaded
    warnings: Sequence[str] = ()

    @property
    def seats(self) -> list[RosterEntry]:
        """Return `entries`, under its released name."""
        return self.entries


def read_maximum(sheet: Sheet, row: SheetRow, column: int) -> float:
    maximum = parse_number(row[column])
    if not maximum or maximum < 0:
        raise CourseError(
            f"Line {row.line} of {sheet.name} gives {row[column]!r} as the maximum grade. Set the "
            "assignment to a number of points in the LMS, or write it plainly, like 100."
        )
    return maximum


def choose_column(sheet: Sheet, found: list[int], possible: list[int]) -> int:
    if len(found) != 1:
        titles = ", ".join(repr(sheet.header[column]) for column in found or possible)
        raise CourseError(
            f"{'Several columns' if found else 'No column'} of {sheet.name} "
            f"{'fit' if found else 'fits'} this assignment. Choose with `--column TITLE`: {titles}."
        )
    return found[0]
