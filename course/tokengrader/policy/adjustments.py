"""adjustments.csv: the exceptions for single students, each with its reason."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.grades.canvas import user_id
from tokengrader.policy.people import ROSTER_FILE, Person, find
from tokengrader.policy.settings import parse_deadline, show_deadline
from tokengrader.sheets.numbers import parse_number
from tokengrader.sheets.reading import Kind, read_sheet
from tokengrader.stores.folder import Course

ADJUSTMENTS_FILE = "adjustments.csv"
COLUMNS = ["student", "assignment", "kind", "value", "reason"]
KINDS = EXTENSION, DAYS_LATE, EXCUSED, POINTS = "extension", "days late", "excused", "points"
_SHEET = Kind(
    lambda cells: set(COLUMNS) <= set(map(str.lower, cells)),
    f"a table of adjustments: no row has the titles {', '.join(COLUMNS)}. Add that row.",
)


class Adjustment(NamedTuple):
    kind: str
    amount: float  # days or points
    until: datetime | None
    reason: str

    def __str__(self) -> str:
        what = {
            EXTENSION: f"Extension to {show_deadline(self.until)}"
            if self.until
            else f"Extension of {self.amount:g} d",
            DAYS_LATE: f"Counted as {self.amount:g} d late",
            EXCUSED: "Excused",
            POINTS: f"{self.amount:+g} points, within 0 and the maximum",
        }
        return f"{what[self.kind]}: {self.reason}"


Adjustments = dict[tuple[Person, str], list[Adjustment]]  # by person and assignment


def read_adjustments(course: Course, people: list[Person]) -> Adjustments:
    path = course.root / ADJUSTMENTS_FILE
    sheet, assignments = read_sheet(str(path), path.read_bytes(), _SHEET), course.assignments()
    header, problems, found = [title.lower() for title in sheet.header], [], Adjustments()
    for row in sheet.body:
        cells = {title: row[header.index(title)] for title in COLUMNS}
        try:
            if (assignment := cells["assignment"].lower()) not in map(str.lower, assignments):
                raise CourseError(f"Name one of the assignments {', '.join(assignments)}.")
            [assignment] = [name for name in assignments if name.lower() == assignment]
            new = _adjustment(cells)
            own = found.setdefault((_person(people, cells["student"]), assignment), [])
            if new in own or any(old.kind == new.kind != POINTS for old in own):
                raise CourseError(f"An earlier line has this student's {new.kind}. Keep one.")
            own.append(new)
        except CourseError as problem:
            problems.append(f"Line {row.line} of {path}: {problem}")
    if problems:
        raise CourseError("\n".join(problems))
    return found


def _person(people: list[Person], text: str) -> Person:
    found = [p for p in people if text in p.students] or find(people, [user_id(text)], text)
    if not found:
        raise CourseError(
            f"{text!r} matches nobody. Fix the spelling or, for a student who has handed in "
            f"nothing yet, list the class in {ROSTER_FILE} in the course folder."
        )
    if found[1:]:
        who = ", ".join("/".join(person.students) or person.name for person in found)
        raise CourseError(f"{text!r} matches several students ({who}). Write an id or a login.")
    return found[0]


def _adjustment(cells: Mapping[str, str]) -> Adjustment:
    kind = " ".join(cells["kind"].lower().replace("_", " ").split())
    value, reason = cells["value"], cells["reason"]
    amount = parse_number(value.removeprefix("+").replace("−", "-"))
    if kind not in KINDS:
        raise CourseError(f"{kind!r} is no kind of adjustment. Write one of: {', '.join(KINDS)}.")
    if not reason:
        raise CourseError("Give a reason. The student will see it.")
    if kind == EXCUSED:
        if value:
            raise CourseError("Leave the value of an excusal empty, or remove the line to undo it.")
        return Adjustment(kind, 0, None, reason)
    if kind == EXTENSION and amount is None:
        return Adjustment(kind, 0, parse_deadline(value), reason)
    if amount is None or (kind != POINTS and not 0 <= amount <= 366):
        wanted = "points, like 2 or -1.5" if kind == POINTS else "days, from 0 to 366"
        raise CourseError(f"{value!r} does not fit. Write a number of {wanted}.")
    return Adjustment(kind, amount, None, reason)
