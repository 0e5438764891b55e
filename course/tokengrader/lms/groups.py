"""The members of an assignment's groups, whom no LMS's download names."""

from collections import Counter
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.lms.downloads.attempt import Attempt
from tokengrader.lms.grades import moodle
from tokengrader.lms.grades.canvas import file_spelling, user_id
from tokengrader.lms.origin import Lms, Origin
from tokengrader.sheets.reading import Kind, Sheet, read_sheet
from tokengrader.stores.folder import Course

_TITLES = ("canvas_user_id", "group_name")


def _is_canvas(cells: list[str]) -> bool:
    return set(_TITLES) <= set(map(str.lower, cells))


_KIND = Kind(
    lambda cells: _is_canvas(cells) or moodle.kind(None).is_header(cells),
    "a Canvas group list: no row has the titles canvas_user_id and group_name. Download the "
    "group set's CSV from Canvas's People page. For Moodle, name the grading worksheet.",
)


def groups_file(course: Course, assignment: str) -> Path:
    return course.path("submitted", ".") / f".{assignment}.groups.csv"


def read_groups(path: Path) -> dict[str, str]:
    """Return each member's group, keyed by Canvas user id, or for Moodle by the spelled name."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Name the CSV that lists the groups.")
    sheet = read_sheet(str(path), path.read_bytes(), _KIND)
    if not _is_canvas(sheet.header):
        return _moodle_groups(sheet)
    users, names = map([title.lower() for title in sheet.header].index, _TITLES)
    groups: dict[str, str] = {}
    for row in sheet.body:
        user, group = user_id(row[users]), row[names]
        if user and group and groups.setdefault(user, group) != group:
            raise CourseError(
                f"Line {row.line} of {path} puts user {user} in a second group. Download "
                "the CSV of this assignment's group set alone."
            )
    return groups


def _moodle_groups(sheet: Sheet) -> dict[str, str]:
    """Only a name leads from Moodle's worksheet to a roster, so namesakes get no group."""
    members = [(file_spelling(e.name), e.group) for e in moodle.layout(sheet, None).entries]
    uses = Counter(name for name, _ in members)
    return {name: group for name, group in members if group and uses[name] == 1}


def group_of(origin: Origin, groups: dict[str, str]) -> str | None:
    """Return the group of whoever handed this in: Moodle names the group, and Canvas a member."""
    if origin.lms is not Lms.MOODLE:
        return groups.get(origin.id)
    named = {name for name in groups.values() if file_spelling(name) == file_spelling(origin.name)}
    return named.pop() if len(named) == 1 else None


def save_groups(source: Path, target: Path, attempts: list[Attempt]) -> None:
    """Keep a copy of the list for `export`, if it describes these attempts."""
    groups = read_groups(source)
    found = ((group_of(attempt.origin, groups), attempt.origin.name) for attempt in attempts)
    if not any(group and file_spelling(group) == file_spelling(name) for group, name in found):
        raise CourseError(
            f"No submission is named after its group in {source}. Name the CSV of this "
            "assignment's groups. If the members are graded individually, leave out --groups."
        )
    write_atomically(target, source.read_bytes())
