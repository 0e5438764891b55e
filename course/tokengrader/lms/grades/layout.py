"""Where the people and their grades are in an LMS's file."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.origin import Lms
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Sheet, SheetRow
from tokengrader.times import show_duration


class WorksheetStatus(NamedTuple):
    """What Moodle says about one participant's submission."""

    text: str = ""
    late_by: timedelta | None = timedelta()  # None if the text may say late, in unknown words
    is_extended: bool = False  # in Moodle, whose `late_by` then counts from the new date
    is_draft: bool = False
    is_locked: bool = False  # the grade, which an import then skips


class Participant(NamedTuple):
    """One person's row."""

    row: SheetRow
    id: str  # Canvas's user id, or Moodle's number for this assignment
    name: str
    group: str = ""
    anonymous_name: str = ""  # Moodle's word for a participant, in the file's language
    status: WorksheetStatus = WorksheetStatus()


class ClassList(NamedTuple):
    """The people in a gradebook, a grading worksheet or a list of groups."""

    lms: Lms
    sheet: Sheet
    participants: list[Participant]
    id_columns: Sequence[int]  # those that may hold a login, an address or a student number

    def lateness_changes(self, other: "ClassList") -> list["LatenessChange"]:
        """Return the people for whom both worksheets give a delay, but not the same one."""
        before = {each.id: each.status.late_by for each in self.participants}
        changes = []
        for each in other.participants:
            old, new = before.get(each.id), each.status.late_by
            if old is not None and new is not None and old != new:
                changes.append(LatenessChange(each.name, old, new))
        return changes


class LatenessChange(NamedTuple):
    """How late one participant is in the worksheet that was collected, and in another."""

    name: str
    before: timedelta
    after: timedelta

    def __str__(self) -> str:
        before, after = (
            f"{show_duration(delay)} late" if delay else "on time"
            for delay in (self.before, self.after)
        )
        return f"{self.name} was {before}, and is {after} in this file"


class Layout(NamedTuple):
    """An LMS's file of grades: its people, the column to fill, and that column's maximum."""

    people: ClassList
    column: int
    maximum: float | None
    numbers: list[str]  # cells that show the decimal mark, the most telling first
    warnings: Sequence[str] = ()


def read_maximum(sheet: Sheet, row: SheetRow, column: int) -> float:
    """Return the maximum grade in this cell. Raise unless it is a positive number."""
    maximum = parse_number(row[column])
    if not maximum or maximum < 0:
        raise CourseError(
            f"{sheet.place(row)} gives {row[column]!r} as the maximum grade. Set the assignment "
            "to a number of points in the LMS, or write it plainly, like 100."
        )
    return maximum


def choose_column(sheet: Sheet, found: list[int], possible: list[int]) -> int:
    """Return the only column in `found`. If there is none or several, raise with the choices."""
    if len(found) == 1:
        return found[0]
    titles = ", ".join(repr(sheet.header[column]) for column in found or possible)
    problem = f"Several columns of {sheet.name} fit" if found else f"No column of {sheet.name} fits"
    raise CourseError(f"{problem} this assignment. Choose with `--column TITLE`: {titles}.")
