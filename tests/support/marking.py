"""What the tests of marking share."""

import json

from bs4 import BeautifulSoup
from typer.testing import CliRunner

from support.courses import BPE
from tokencourse.errors import CourseError
from tokengrader.cli import app
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.gradebook import read_marks

WRITTEN = "written-evidence"


def answering(course, text):
    return Draft(course.master(BPE)).solve().write(WRITTEN, text)


def tokengrader(*arguments, expect=0):
    """What the command printed, and its error if it has one. It runs in this process."""
    result = CliRunner().invoke(app, list(map(str, arguments)))
    if not isinstance(result.exception, CourseError | SystemExit | None):
        raise result.exception
    assert result.exit_code == expect, result.output
    return result.output + str(result.exception or "")


def page_data(path):
    return json.loads(BeautifulSoup(path.read_bytes(), "html.parser").find(id="data").string)


def stored(course):
    """The mark and comment of each written answer that has either."""
    entries = read_marks(course, BPE).items()
    marks = {s: (e.cells[WRITTEN].manual, e.comments.get(WRITTEN, "")) for s, e in entries}
    return {student: mark for student, mark in marks.items() if mark != (None, "")}
