"""A mark belongs to its answer, and every page and file shows the same result."""

import csv
import logging
import re
import shutil
from contextlib import chdir

import pytest
from nbgrader.apps.api import NbGraderAPI
from typer.testing import CliRunner

from support.courses import (
    BPE,
    FULL,
    configure,
    edit_cell,
    edit_notebook,
    hand_in,
    mark,
    small_course,
    text_of,
)
from tokengrader.cli import app
from tokengrader.course.release import release
from tokengrader.grading import job
from tokengrader.notebooks.draft import Draft
from tokengrader.results.assignments import read_results
from tokengrader.stores.folder import Course
from tokengrader_tests.lms.classes import collect_and_grade

pytestmark = pytest.mark.xdist_group("manual-marks")
WRITTEN, STUDENT = "written-evidence", "one"
BROKEN = "def merge_pair(word, pair):\n    return helper(word)"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("marked"))
    release(course, [BPE])
    collect_and_grade(course, {f"{STUDENT}.ipynb": solved(course)})
    mark(course, STUDENT, 8, comment="Say **why**, about <unk>.")
    return course


@pytest.fixture
def course(marked, tmp_path):
    shutil.copytree(marked.root, tmp_path / "course")
    with chdir(tmp_path / "course"):
        yield Course.open(tmp_path / "course")


def solved(course):
    return Draft(course.master(BPE)).solve()


def formgrader(course):
    return NbGraderAPI(course.directory(), config=course.config, log=logging.getLogger("api"))


def by_hand(course, draft):
    hand_in(course, STUDENT, draft, f"{STUDENT}.ipynb")
    job.autograde(course, BPE, STUDENT)


def by_collect(course, draft):
    collect_and_grade(course, {f"{STUDENT}.ipynb": draft})


def by_formgrader(course, draft):
    hand_in(course, STUDENT, draft, f"{STUDENT}.ipynb")
    assert formgrader(course).autograde(BPE, STUDENT)["success"]


def by_exchange(course, draft, day=2):
    folder = course.inbound / f"{STUDENT}+{BPE}+2027-03-0{day} 12:00:00.000000 UTC+x"
    folder.mkdir(parents=True)
    (folder / "bpe.ipynb").write_bytes(bytes(draft))
    (folder / "timestamp.txt").write_text(f"2027-03-0{day} 12:00:00.000000 UTC")
    (folder / "submission_secret.txt").write_text(f"secret-{day}")
    assert formgrader(course).collect(BPE)["success"]
    formgrader(course).autograde(BPE, STUDENT)


every_route = pytest.mark.parametrize("resubmit", [by_hand, by_collect, by_formgrader, by_exchange])


def result(course):
    return read_results(course, BPE).listed[0]


def state(course):
    return result(course).status, result(course).total


def markers_page(course):
    return result(course).submission.state.autograded.read_text("utf-8").replace("\u2060", "")


def tokengrader(command):
    return CliRunner().invoke(app, command, catch_exceptions=False).output


def shown_everywhere(course):
    """Return the status and points, once the table, export, report and feedback agree on them."""
    table = tokengrader(f"grade {BPE} --jobs 1")
    points, status = re.search(rf"{STUDENT} +([\d.]+(?: so far)?) +(\w+(?: \w+)*)", table).groups()
    tokengrader(f"export {BPE} -o out.csv")
    with (course.root / "out.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["status"], row["total"]) == (status, "" if "so far" in points else points)
    tokengrader(f"report {BPE}")
    assert f"{STUDENT}{status} {points}" in text_of(course.root / f"autograded/{BPE}-report.html")
    feedback = result(course).submission.state.feedback
    ours = feedback.read_bytes()
    assert formgrader(course).generate_feedback(BPE, STUDENT)["success"]
    assert feedback.read_bytes() == ours
    assert (
        f"{points.split()[0]} of {row['out_of']} points{points.partition(points.split()[0])[2]}"
        in text_of(feedback)
    )
    return status, points


def set_points(course, cell_id, points):
    def change(notebook):
        [cell] = [cell for cell in notebook.cells if cell.id == cell_id]
        cell.metadata.nbgrader.points = points

    edit_notebook(course.master(BPE).path, change)
    release(course, [BPE])


@every_route
def test_a_mark_stands_while_its_answer_does(course, resubmit):
    draft = solved(course).write("count_pairs", "def count_pairs(words): return {}")
    resubmit(course, draft.write(WRITTEN, draft.cell(WRITTEN).source + " \n"))
    assert state(course) == ("graded", FULL - 10 + 8)
    assert not formgrader(course).get_submission(BPE, STUDENT)["needs_manual_grade"]


@every_route
def test_a_new_answer_waits_for_a_marker_who_sees_the_old_mark(course, resubmit):
    resubmit(course, solved(course).write(WRITTEN, "A better answer."))
    assert state(course) == ("needs marking", None)
    assert result(course).submission.state.marks.comments == {}
    assert formgrader(course).get_submission(BPE, STUDENT)["needs_manual_grade"]
    for words in ("8 of 10, given for an earlier answer", "Say **why**", "Every way of cutting"):
        assert words in markers_page(course)
    mark(course, STUDENT, 10)
    assert state(course) == ("graded", FULL + 10)


def test_an_answer_that_comes_back_brings_its_mark(course):
    by_hand(course, solved(course).write(WRITTEN, Draft(course.master(BPE)).cell(WRITTEN).source))
    assert shown_everywhere(course) == ("needs marking", f"{FULL} so far")
    assert "Say" not in text_of(result(course).submission.state.feedback)
    mark(course, STUDENT, 0, comment="Blank.")
    by_hand(course, solved(course))
    assert shown_everywhere(course) == ("graded", str(FULL + 8))
    assert "Say why, about <unk>." in text_of(result(course).submission.state.feedback)
    assert "<strong>why</strong>" in result(course).submission.state.feedback.read_text("utf-8")


@pytest.mark.parametrize("fixed_in", ["its cell", "a helper", "a side file"])
def test_an_override_waits_for_review_when_the_code_behind_it_changes(course, fixed_in):
    def broken(helper):
        return solved(course).write("merge_pair", BROKEN).add(helper, after="setup")

    hand_in(course, STUDENT, b"def helper(word): return 1", "mine.py")
    first = broken("from mine import helper")
    by_hand(course, first)
    mark(course, STUDENT, 4, "merge_pair-hidden", extra=1)
    by_hand(course, first.add("print('an experiment', helper)", after="example"))
    assert result(course).submission.by_exercise["merge_pair"] == 5

    if fixed_in == "a side file":
        hand_in(course, STUDENT, b"def helper(word): return 2", "mine.py")
    drafts = {"its cell": solved(course), "a helper": broken("helper = tuple")}
    by_hand(course, drafts.get(fixed_in, first))
    job.autograde(course, BPE, STUDENT)  # one more regrade does not end the wait
    assert state(course) == ("needs marking", None)
    assert "merge_pair-hidden again (it had 4 of 8 and 1 extra" in result(course).why_not_final
    mark(course, STUDENT, 2, "merge_pair-hidden")
    job.autograde(course, BPE, STUDENT)
    assert result(course).total is not None


def test_the_feedback_says_what_a_marker_changed(course):
    by_hand(course, solved(course).write("merge_pair", BROKEN))
    mark(course, STUDENT, 4, "merge_pair-hidden", extra=0.5)
    assert shown_everywhere(course) == ("graded", "36.5")
    page = text_of(result(course).submission.state.feedback)
    assert "The tests gave 0. A marker changed that to 4. A marker added 0.5 of extra" in page


def test_a_new_maximum_needs_a_new_mark(course):
    set_points(course, WRITTEN, 5)
    assert state(course) == ("needs marking", None)
    assert shown_everywhere(course) == ("needs marking", f"{FULL} so far")
    assert "8 of 10, given for this answer" in markers_page(course)
    mark(course, STUDENT, 8)
    assert "8 is not from 0 to 5" in result(course).why_not_final
    mark(course, STUDENT, 4)
    assert state(course) == ("graded", FULL + 4)


@pytest.mark.parametrize("points", [0, 20])
def test_old_points_never_meet_a_new_maximum(course, points):
    set_points(course, "merge_pair-hidden", points)
    assert state(course) == ("not graded yet", None)
    assert f"merge_pair-hidden is now worth {points}, not 8" in tokengrader(
        f"export {BPE} -o o.csv"
    )
    assert shown_everywhere(course) == ("graded", str(FULL + points))


def test_the_metadata_decides_the_points_of_a_test_that_also_names_them(course):
    path = course.master(BPE).path
    edit_cell(
        path, "count_pairs-hidden", lambda s: s.replace("(count_pairs", "(count_pairs, points=3")
    )
    job.autograde(course, BPE, STUDENT)
    assert state(course) == ("graded", FULL + 8)


def test_a_late_penalty_covers_a_later_mark_on_every_page(course):
    course = configure(course.root, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(BPE, duedate="2027-03-01 12:00:00 UTC")
    by_exchange(course, solved(course).write(WRITTEN, "Late."))
    mark(course, STUDENT, 4)
    assert formgrader(course).generate_feedback(BPE, STUDENT)["success"]
    assert ": 0 of 44 points, after a late penalty of 38" in text_of(
        result(course).submission.state.feedback
    )
    assert shown_everywhere(course) == ("graded", "0")
    assert "1 d late, with a penalty of 38" in tokengrader(f"grade {BPE}")


@pytest.mark.parametrize("later", [b"{", None], ids=["broken", "whole"])
def test_a_displaced_attempt_is_listed_and_the_way_back_works(course, later):
    by_exchange(course, solved(course), day=1)
    by_exchange(course, later or solved(course).write(WRITTEN, "Worse."), day=2)
    assert "replaced-attempt" in tokengrader(f"export {BPE} -o out.csv")
    kept, current = re.search(
        r"of (.+) in place of those in (.+),", result(course).submission.state.restore_hint
    ).groups()
    shutil.rmtree(current)
    shutil.copytree(kept, current)
    job.autograde(course, BPE, STUDENT)
    assert (
        state(course) == ("graded", FULL + 8)
        and kept not in result(course).submission.state.restore_hint
    )


def test_release_feedback_goes_past_a_student_who_came_through_collect(course):
    by_exchange(course, solved(course))
    collect_and_grade(course, {"a.ipynb": solved(course), "z.ipynb": solved(course)})
    assert formgrader(course).generate_feedback(BPE)["success"]
    assert formgrader(course).release_feedback(BPE)["success"]
    assert len(list(course.inbound.with_name("feedback").glob("*.html"))) == 3
