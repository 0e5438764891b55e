"""Nothing is lost: not to a kill, a regrade, a late penalty or a fault of the grader."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from support.courses import (
    BIN,
    BPE,
    ENVIRONMENT,
    FULL,
    by_student,
    configure,
    earned,
    edit_cell,
    hand_in,
    run,
    small_course,
    total,
)
from tokencourse.errors import CourseError
from tokengrader.exercises.bpe.count_pairs import skips_overlaps
from tokengrader.grading.batch import grade
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.records import Status

WRITTEN = "written-evidence"


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = small_course(tmp_path)
    monkeypatch.chdir(tmp_path)
    hand_in(course, "right", solved(course))
    hand_in(course, "wrong", solved(course).paste("count_pairs", skips_overlaps))
    return course


def solved(course):
    return Draft(course.master(BPE)).solve()


def mark_by_hand(course, student, score, extra=None):
    with course.gradebook() as gradebook:
        written = gradebook.find_grade(WRITTEN, "bpe", BPE, student)
        written.manual_score, written.extra_credit = score, extra
        gradebook.find_comment(WRITTEN, "bpe", BPE, student).manual_comment = "Quote a <figure>."
        gradebook.db.commit()


def test_only_what_changed_is_regraded_and_manual_marks_stay(course):
    assert grade(course, BPE).graded_now == ["right", "wrong"]
    assert "not marked yet" in by_student(course)["wrong"].feedback.read_text("utf-8")
    mark_by_hand(course, "wrong", 7, extra=1)
    master = course.master(BPE).path
    edit_cell(master, "title", lambda text: text + " A typing error, mended.")
    assert grade(course, BPE).graded_now == []
    page = by_student(course)["wrong"].feedback.read_text("utf-8")
    assert "8 of 10" in page and "Quote a &lt;figure&gt;." in page and "not marked" not in page

    hand_in(course, "wrong", solved(course))
    assert by_student(course)["wrong"].record.status is Status.NOT_GRADED
    assert grade(course, BPE).graded_now == ["wrong"]
    assert total(course, "wrong") == FULL + 8

    edit_cell(master, "count_pairs-hidden", lambda s: s.replace("bpe.COUNT", "5.5  # bpe.COUNT"))
    assert by_student(course)["right"].is_outdated
    assert grade(course, BPE).graded_now == ["right", "wrong"]
    assert total(course, "wrong") == FULL - 2.5 + 8
    assert by_student(course)["wrong"].marks.comments == {WRITTEN: "Quote a <figure>."}


def test_a_new_secret_or_a_lost_file_regrades(course):
    grade(course, BPE)
    (course.path("autograded", BPE, "right") / "bpe.ipynb").unlink()
    assert grade(course, BPE).graded_now == ["right"]
    (course.root / "course-secret.txt").write_text("new")
    assert all(state.is_outdated for state in by_student(course).values())


def test_a_broken_resubmission_withdraws_the_old_score_but_no_manual_mark(course):
    grade(course, BPE)
    mark_by_hand(course, "right", 9)
    hand_in(course, "right", b"{")
    grade(course, BPE)
    assert not by_student(course)["right"].feedback.exists()
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(BPE, "right").score == 9
    hand_in(course, "right", solved(course))
    grade(course, BPE)
    assert total(course, "right") == FULL + 9


def test_a_late_penalty_follows_marks_and_extensions(course):
    course = configure(course.root, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    run(
        course.root, "nbgrader", "db", "assignment", "add", BPE, "--duedate=2026-03-01 17:00:00 UTC"
    )
    stamp = hand_in(course, "right", b"2026-03-01 18:30:00 Europe/Paris", "timestamp.txt")
    hand_in(course, "wrong", b"2026-03-01 17:30:00 Europe/Paris", "timestamp.txt")
    grade(course, BPE)
    mark_by_hand(course, "right", 10)
    late, punctual = grade(course, BPE).results.listed
    assert (late.total, punctual.late_penalty) == (0, 0)
    assert f"late penalty of {FULL + 10}" in late.submission.state.feedback.read_text("utf-8")
    with course.gradebook() as gradebook:
        gradebook.grant_extension(BPE, "right", hours=1)
    batch = grade(course, BPE)
    assert (batch.results.listed[0].total, batch.graded_now) == (FULL + 10, [])
    with course.gradebook() as gradebook:
        gradebook.grant_extension(BPE, "right")
    stamp.unlink()
    assert grade(course, BPE).results.listed[0].total == FULL + 10


def states_of(batch):
    return [submission.state for submission in batch.results.submissions]


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition):
    deadline = time.monotonic() + 300  # only so that a failure ends
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def is_worker(process):
    """A fork has its server's command line, but only a worker has a thread that listens."""
    return bool(re.search(r"(worker|forkserver)\.py", str(process.cmdline()))) and (
        process.num_threads() > 1
    )


def start_and_wait_for_a_worker(course, *options):
    """Returns the command and its descendants, once one student is done and another is running."""
    command = subprocess.Popen(
        [BIN / "tokengrader", "grade", BPE, *options],
        env=ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def family():
        with suppress(psutil.Error):
            found = psutil.Process(command.pid).children(recursive=True)
            if any(map(is_worker, found)):
                return found
        return None

    wait_until(lambda: list(course.root.glob("autograded/*/*/grading.json")))
    return command, wait_until(family)


@pytest.mark.parametrize(
    ("stop", "options"),
    [
        (lambda command: command.kill(), []),
        (lambda command: command.kill(), ["--no-sandbox"]),
        (lambda command: os.killpg(command.pid, signal.SIGINT), []),
    ],
    ids=["sigkill", "sigkill-unsandboxed", "ctrl-c"],
)
def test_a_stopped_run_leaves_no_process_and_can_be_finished(course, stop, options):
    hand_in(course, "slow", solved(course).add("import time; time.sleep(2)", after="setup"))
    command, family = start_and_wait_for_a_worker(course, "--jobs=1", *options)
    stop(command)
    assert command.wait() != 0
    wait_until(lambda: not any(map(is_alive, family)))
    batch = grade(course, BPE, jobs=2)
    assert "wrong" in batch.graded_now
    assert [earned(state) for state in states_of(batch)] == [FULL, FULL, FULL - 4]
    assert all(state.feedback.is_file() for state in states_of(batch))


def test_a_killed_job_does_not_stop_the_class(course):
    hand_in(course, "slow", solved(course).add("import time; time.sleep(2)", after="setup"))
    command, _ = start_and_wait_for_a_worker(course, "--jobs=1")
    with pytest.raises(CourseError, match="is running in this course folder"):
        grade(course, BPE)
    [job] = [
        child for child in psutil.Process(command.pid).children() if "grade" in child.cmdline()
    ]
    job.kill()
    assert command.wait() == 0
    assert [earned(state) for state in by_student(course).values()] == [FULL, FULL, FULL - 4]


def test_the_number_of_jobs_changes_no_mark_even_of_random_code(course):
    shuffled = (
        "import random\ndef count_pairs(words):\n    return {(str(hash('a')), ''): random.random()}"
    )
    hand_in(course, "random", solved(course).write("count_pairs", shuffled))
    first, second = (states_of(grade(course, BPE, jobs=jobs, force=True)) for jobs in (1, 3))
    assert [state.record.marks for state in first] == [s.record.marks for s in second]


@pytest.mark.parametrize(
    ("cell", "added", "message"),
    [
        ("merge_pair-hidden", "helper_of_the_solution", "NameError"),
        ("merge_pair-visible", "False", "is worth 2 points"),
        ("setup", "english_text(held_out=1 / 0)", "ZeroDivisionError"),
    ],
)
def test_a_broken_master_stops_the_run_and_changes_no_grade(course, cell, added, message):
    grade(course, BPE, jobs=1)
    if cell.endswith("visible"):
        edit_cell(course.master(BPE).path, cell, lambda _: added)
    else:
        edit_cell(course.master(BPE).path, cell, lambda source: f"{source}\n{added}")
    assert message in run(course.root, "tokengrader", "grade", BPE, "--jobs=1", expect=1)
    assert earned(by_student(course)["right"]) == FULL


def test_missing_data_is_nobodys_zero(course, tmp_path_factory):
    data = tmp_path_factory.mktemp("data") / "a-file"
    data.touch()
    output = run(course.root, "tokengrader", "grade", BPE, expect=1, TOKENCOURSE_DATA=str(data))
    assert "TOKENCOURSE_DATA" in output
    assert {s.record.status for s in by_student(course).values()} == {Status.NOT_GRADED}


def test_a_fault_with_one_student_is_reported_and_tried_again(course):
    stamp = hand_in(course, "right", b"soon", "timestamp.txt")
    assert "holds no time" in run(course.root, "tokengrader", "grade", BPE, expect=1)
    statuses = [state.record.status for state in by_student(course).values()]
    assert statuses == [Status.FAULT, Status.GRADED]
    stamp.unlink()
    assert grade(course, BPE).graded_now == ["right"]


def test_a_record_of_a_newer_format_is_not_overwritten(course):
    record = course.path("autograded", BPE, "right") / "grading.json"
    record.parent.mkdir(parents=True)
    record.write_text(json.dumps({"format": 99}))
    with pytest.raises(CourseError, match="newer tokengrader"):
        grade(course, BPE)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("c.Autograde.autograde_preprocessors = []", "judge is switched off"),
        ("import no_such_module", "does not load"),
        ("c.Policy.free_days = two", "'two' is not defined, in line "),
        ("c.Limits.memory_mb = 1", "a whole number that is at least 256"),
        ("c.Limits.call_seconds = 'long'", "call_seconds"),
    ],
)
def test_a_config_without_a_sound_judge_is_refused(course, setting, message):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(setting)
    assert message in run(course.root, "tokengrader", "grade", BPE, expect=1)
