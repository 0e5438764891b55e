"""A course that the first release made, graded and had marked keeps every mark."""

import json
import shutil

import pytest

from support.courses import BPE, SANDBOXED, configure, hand_in, mark, run
from support.first_release import EarlierRelease, needs_first_release
from tokengrader.notebooks.draft import Draft
from tokengrader.results.assignments import read_results
from tokengrader.stores.folder import Course
from tokengrader_tests.lms.downloads import write_zip

pytestmark = [needs_first_release, pytest.mark.xdist_group("first-release")]
WRITTEN = "written-evidence"
STUDENTS = ["marked", "overridden", "same-answer-again", "new-answer", "broken-later"]


def work(course, answer="Totals hide the ids."):
    return Draft(course.master(BPE)).solve("merge_pair").write(WRITTEN, answer)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    old, root = EarlierRelease(tmp_path_factory.mktemp("code")), tmp_path_factory.mktemp("course")
    old.init(root, [BPE])
    course = configure(root, f"c.Judge.sandbox = {SANDBOXED}")

    def collect_and_grade(attachment, drafts):
        files = {
            f"{name}_{STUDENTS.index(name) + 1}_{attachment}_bpe.ipynb": bytes(draft)
            for name, draft in drafts.items()
        }
        old.tokengrader(root, "collect", BPE, write_zip(root / "download.zip", files))
        old.tokengrader(root, "grade", BPE)

    collect_and_grade(1, dict.fromkeys(STUDENTS, work(course)))
    for number, name in enumerate(STUDENTS, start=1):
        mark(course, f"{name}-{number}", 7, comment="Give a figure.")
    mark(course, "overridden-2", 3, "decode-hidden", extra=1)
    later = [work(course).solve("decode"), work(course, "Another answer."), b"{"]
    collect_and_grade(2, dict(zip(STUDENTS[2:], later, strict=True)))
    assert json.loads((root / f"autograded/marked-1/{BPE}/grading.json").read_text())["format"] == 1
    return course


@pytest.fixture
def course(stored, tmp_path):
    shutil.copytree(stored.root, tmp_path / "course")
    return Course.open(tmp_path / "course")


def totals(course):
    return {result.label: result.total for result in read_results(course, BPE).listed}


def test_marks_count_before_and_after_the_regrade(course):
    expected = {"marked-1": 17, "overridden-2": 21, "same-answer-again-3": 24}
    expected |= {"new-answer-4": None, "broken-later-5": None}
    assert totals(course) == expected
    assert "New or changed: 5" in run(course.root, "tokengrader", "grade", BPE)
    assert totals(course) == expected
    page = (course.path("autograded", BPE, "new-answer-4") / "bpe.ipynb").read_text("utf-8")
    assert "No longer counts: 7 of 10" in page and "Give a figure." in page

    hand_in(course, "broken-later-5", work(course))
    run(course.root, "tokengrader", "grade", BPE)
    assert totals(course)["broken-later-5"] == 17


def test_nbgraders_own_route_sees_that_an_answer_changed_across_the_upgrade(course):
    hand_in(course, "marked-1", work(course, "Changed."))
    hand_in(course, "overridden-2", work(course).solve("split_words"))
    for student in ("marked-1", "overridden-2"):
        run(course.root, "nbgrader", "autograde", BPE, "--force", f"--student={student}")
    run(course.root, "nbgrader", "generate_feedback", BPE, "--force", "--student=overridden-2")
    assert (totals(course)["marked-1"], totals(course)["overridden-2"]) == (None, 29)
    feedback = course.path("feedback", BPE, "overridden-2") / "bpe.html"
    assert "29 of 100 points" in feedback.read_text("utf-8")
