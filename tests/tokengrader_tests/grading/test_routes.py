"""tokengrader, plain nbgrader and the Formgrader's API give the same grades."""

import logging
import zipfile

import pytest
from nbgrader.apps.api import NbGraderAPI

from support.courses import (
    BIN,
    BPE,
    FULL,
    by_student,
    configure,
    earned,
    edit_cell,
    hand_in,
    needs_sandbox,
    run,
    small_course,
)
from tokengrader.course.release import release
from tokengrader.demo.samples import EQUALS_EVERYTHING
from tokengrader.exercises.bpe.count_pairs import skips_overlaps
from tokengrader.gradescope.archive import write_autograder
from tokengrader.gradescope.runner import results
from tokengrader.grading.batch import grade
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.records import Status

EXPECTED = {"cheat": FULL - 14, "mistake": FULL - 4, "renamed": FULL, "carried": FULL - 10}
NO_MERGE = "def merge_pair(word, pair):\n    return None"  # encode_word calls it


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = small_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    release(course, [BPE])

    def solved():
        return Draft(course.master(BPE)).solve()

    hand_in(course, "renamed", b"\xef\xbb\xbf" + bytes(solved()), "bpe (1).ipynb")
    hand_in(course, "mistake", solved().paste("count_pairs", skips_overlaps))
    hand_in(course, "carried", solved().write("merge_pair", NO_MERGE))
    cheat = EQUALS_EVERYTHING.format(name="encode_word")
    hand_in(course, "cheat", solved().write("encode_word", cheat))
    return course


def scores(course):
    return {name: earned(s) for name, s in by_student(course).items() if s.record.has_grade}


def test_plain_nbgrader(course):
    hand_in(course, "broken", b"")
    nbgrader = BIN / "nbgrader"  # the program itself, which has to load our plugins
    assert "is empty" in run(course.root, nbgrader, "autograde", BPE, expect=1)
    assert scores(course) == EXPECTED
    assert by_student(course)["broken"].record.status is Status.NOT_GRADED
    run(course.root, nbgrader, "generate_feedback", BPE)
    page = by_student(course)["mistake"].feedback.read_text("utf-8")
    assert "skips-overlaps" in page and "tokengrader" not in page
    by_nbgrader = by_student(course)["mistake"].record
    assert grade(course, BPE).graded_now == ["broken"]
    grade(course, BPE, force=True)
    assert by_student(course)["mistake"].record == by_nbgrader


@needs_sandbox
def test_check_and_gradescope_carry_marks_too(course, tmp_path_factory):
    path = course.path("submitted", BPE, "carried") / "bpe.ipynb"
    said = " ".join(run(course.root, "tokengrader", "check", path, expect=1).split())
    assert f"{FULL - 10} of {FULL}" in said and "costs you nothing here" in said
    folder = tmp_path_factory.mktemp("gradescope")
    write_autograder(
        course, BPE, folder / "a.zip", hidden="after_published", minutes=10, megabytes=8192
    )
    zipfile.ZipFile(folder / "a.zip").extractall(folder / "source")
    found = results(folder / "source", path.parent)
    assert sum(test.get("score", 0) for test in found["tests"]) == FULL - 10


def test_turning_carried_marks_on_grades_again(course):
    off = configure(course.root, "c.Judge.carry_marks = False")
    grade(off, BPE)
    assert scores(off)["carried"] == FULL - 24
    on = configure(course.root, "c.Judge.carry_marks = True")
    grade(on, BPE)
    assert scores(on) == EXPECTED


def test_the_formgrader_sees_a_mended_master_without_a_restart(course):
    api = NbGraderAPI(course.directory(), config=course.config, log=logging.getLogger("api"))
    for student in EXPECTED:
        assert api.autograde(BPE, student)["success"]
    assert scores(course) == EXPECTED
    plain_test = 'assert merge_pair(("a", "b"), ("a", "b")) == (), "not empty"'
    edit_cell(course.master(BPE).path, "merge_pair-hidden", lambda _: plain_test)
    assert api.autograde(BPE, "renamed")["success"]
    assert scores(course)["renamed"] == FULL - 8

    hand_in(course, "renamed", b"", "bpe (1).ipynb")
    assert not api.autograde(BPE, "renamed")["success"]
    assert api.get_submission(BPE, "renamed")["score"] == 0
    assert "renamed" not in scores(course)
