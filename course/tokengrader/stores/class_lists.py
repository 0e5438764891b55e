"""The LMS's list of people that `collect` keeps for an assignment, as no download holds one."""

from contextlib import suppress
from pathlib import Path

from tokengrader.lms.grades import canvas, moodle
from tokengrader.lms.grades.layout import ClassList
from tokengrader.sheets.reading import NoHeaderRow, TextFile, parse_sheet, read_text
from tokengrader.stores.folder import Course


def class_list_file(course: Course, assignment: str) -> Path:
    """Return where an assignment's group set or grading worksheet is kept. It may not exist."""
    return course.path("submitted", ".") / f".{assignment}.groups.csv"


def read_class_lists(course: Course) -> dict[str, ClassList]:
    """Return the list of each assignment that has one."""
    files = {name: class_list_file(course, name) for name in course.assignments()}
    return {name: read_class_list(file) for name, file in files.items() if file.exists()}


def read_class_list(path: Path) -> ClassList:
    return parse_class_list(read_text(path, "Canvas's group set, or Moodle's grading worksheet"))


def parse_class_list(file: TextFile) -> ClassList:
    """Read a file as Moodle's grading worksheet, or else as Canvas's group set."""
    with suppress(NoHeaderRow):
        return moodle.layout(parse_sheet(file, moodle.kind())).people
    return canvas.group_set(parse_sheet(file, canvas.GROUP_SET))
