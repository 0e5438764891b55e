"""The autograder's zip, and its runner called directly."""

import json
import sys
import time
import zipfile
from types import SimpleNamespace

import pytest

from support.courses import (
    BPE,
    FULL,
    by_student,
    edit_cell,
    hand_in,
    needs_sandbox,
    run,
    small_course,
    total,
)
from tokencourse.errors import CourseError
from tokengrader.course.release import release
from tokengrader.errors import GraderFault
from tokengrader.exercises.bpe import COUNT_PAIRS
from tokengrader.gradescope import budget
from tokengrader.gradescope.archive import write_autograder
from tokengrader.gradescope.points import read_lateness
from tokengrader.gradescope.runner import results
from tokengrader.judge.limits import Limits
from tokengrader.notebooks.draft import Draft
from tokengrader.policy.settings import read_policy

pytestmark = [needs_sandbox, pytest.mark.xdist_group("gradescope-runner")]
ROOMY = {"hidden": "after_published", "minutes": 10, "megabytes": 8192}  # pytest itself is large
LOOP = "def count_pairs(words):\n    while True:\n        pass"
SPY = "seen = set()\ndef count_pairs(words):\n    seen.add(repr(words))"
TELL = """
def merge_pair(word, pair):
    print(sorted(seen))
    raise ValueError(f"seen {hash(tuple(sorted(seen)))}")
"""


def unpack(course, folder, **settings):
    write_autograder(course, BPE, folder / "autograder.zip", **ROOMY | settings)
    zipfile.ZipFile(folder / "autograder.zip").extractall(folder / "source")
    return folder / "source"


def upload(folder, files):
    (folder / "submission").mkdir()
    for name, content in files.items():
        (folder / "submission" / name).write_bytes(bytes(content))
    return folder / "submission"


def by_name(found, field):
    return {test["name"]: test[field] for test in found["tests"]}


def seen_at_once(found):
    shown = (test["output"] for test in found["tests"] if test["visibility"] == "visible")
    return "\n".join([found["output"], *shown])


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    course = small_course(folder, "c.Limits.call_seconds = 2", others=["01-text"])
    (folder / "course-secret.txt").write_text("the secret of this course\n")
    release(course, [BPE], verified=True)  # with the practice cases
    return course


@pytest.fixture(scope="module")
def source(course, tmp_path_factory):
    return unpack(course, tmp_path_factory.mktemp("autograder"))


@pytest.fixture
def draft(course):
    return Draft(course.master(BPE)).solve()


def test_scores_and_hidden_verdicts_are_those_of_grade(course, source, draft, tmp_path):
    mistake = COUNT_PAIRS.mistakes[0]
    helper = draft.cell("merge_pair").source.replace("Word", "tuple").replace("Pair", "tuple")
    draft.paste("count_pairs", mistake).write("merge_pair", "from helpers import merge_pair")
    files = {"renamed (1).ipynb": bytes(draft), "helpers.py": helper.encode()}
    for name, content in files.items():
        hand_in(course, "one-mistake", content, name)
    run(course.root, "tokengrader", "grade", BPE)
    marks = by_student(course)["one-mistake"].record.marks

    found = results(source, upload(tmp_path, files))
    assert by_name(found, "score") == {mark.grade_id: mark.earned for mark in marks}
    assert 20 <= sum(by_name(found, "score").values()) < FULL
    assert sum(by_name(found, "max_score").values()) == FULL  # no written answer among them
    assert by_name(found, "output")["count_pairs-hidden"] == marks[1].text
    assert "merge_pair: all 3 examples passed" in seen_at_once(found)
    assert "practice cases passed" in by_name(found, "output")["encode_word-visible"]
    assert f"Likely cause ({mistake.__name__.replace('_', '-')})" in seen_at_once(found)
    for name, visibility in by_name(found, "visibility").items():
        assert visibility == ("visible" if name.endswith("-visible") else "after_published")


def test_what_is_visible_comes_from_a_worker_that_met_no_hidden_case(course, draft, tmp_path):
    """So it is the same under any secret, whatever the code remembers, prints or raises."""
    draft.write("count_pairs", SPY).write("merge_pair", TELL).add("seen", after="example")
    submission = upload(tmp_path, {"bpe.ipynb": draft})
    source = unpack(course, tmp_path, hidden="after_due_date")
    first = results(source, submission)
    (source / "course/course-secret.txt").write_text("another secret")
    second = results(source, submission)
    hidden = [by_name(found, "output")["merge_pair-hidden"] for found in (first, second)]
    assert hidden[0] != hidden[1]
    assert by_name(first, "visibility")["merge_pair-hidden"] == "after_due_date"
    assert "ValueError: seen" in seen_at_once(first)
    assert seen_at_once(first) == seen_at_once(second)


def test_an_error_in_a_cell_is_shown_at_once_as_text(source, draft, tmp_path):
    draft.add("raise ValueError('<script>\\ud800')", after="setup")
    found = results(source, upload(tmp_path, {"bpe.ipynb": draft}))
    assert "ValueError: <script>" in found["output"]
    assert found["output_format"] == found["test_output_format"] == "text"
    assert json.dumps(found, ensure_ascii=False).encode()
    assert sum(by_name(found, "score").values()) == FULL


def test_a_loop_costs_only_its_own_points(source, draft, tmp_path):
    found = results(source, upload(tmp_path, {"bpe.ipynb": draft.write("count_pairs", LOOP)}))
    assert sum(by_name(found, "score").values()) == FULL - 10
    assert "endless loop" in by_name(found, "output")["count_pairs-visible"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No file was handed in."),
        ({"bpe.pdf": b"%PDF-1.7"}, "bpe.pdf is a PDF, not a notebook."),
        ({"bpe.py": b"def merge_pair(): ..."}, "bpe.py is cut short, or is not a notebook's JSON."),
        (None, "text.ipynb is the notebook of 01-text."),
    ],
)
def test_an_unreadable_upload_is_told_what_to_upload(course, source, tmp_path, files, cause):
    files = {"text.ipynb": Draft(course.master("01-text"))} if files is None else files
    found = results(source, upload(tmp_path, files))
    assert found["score"] == 0
    assert found["output"].splitlines() == [
        f"Nothing was graded. {cause}",
        "Save your notebook of 02-bpe, and upload the file bpe.ipynb.",
    ]


def test_a_fault_of_the_grader_gives_no_score(course, draft, tmp_path):
    source = unpack(course, tmp_path)
    master = source / "course/source" / BPE / "bpe.ipynb"
    edit_cell(master, "merge_pair-hidden", lambda code: code.replace("MERGE_PAIR", "GONE"))
    with pytest.raises(GraderFault, match="merge_pair-hidden"):
        results(source, upload(tmp_path, {"bpe.ipynb": draft}))


def test_limits_fall_with_the_time_left_and_never_pass_the_courses_own(monkeypatch):
    now = [0]
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: now[0]))
    with budget.shrinking(Limits(memory_mb=300), 520, 8192, stops=16) as limits:
        assert (limits.call_seconds, limits.cell_seconds, limits.memory_mb) == (10, 20, 300)
        for now[0], expected in [(360, (5, 10, 260)), (521, (1, 2, 1))]:
            for _ in range(600):  # a thread sets them
                found = limits.call_seconds, limits.cell_seconds, limits.submission_seconds
                if found == expected:
                    break
                time.sleep(0.05)
            assert found == expected


def test_the_zip_holds_this_course_and_none_of_its_students(course, source):
    assert (source / "course/course-secret.txt").read_text() == "the secret of this course"
    assert "c.Limits.call_seconds = 2" in (source / "course/nbgrader_config.py").read_text()
    assert (source / "course/source" / BPE / "bpe.ipynb").read_bytes() == course.master(
        BPE
    ).path.read_bytes()
    assert {path.name for path in (source / "course").iterdir()} == {
        "course-secret.txt",
        "nbgrader_config.py",
        "source",
    }
    assert [path.name for path in (source / "public").iterdir()] == ["tokencourse"]
    with zipfile.ZipFile(source.with_name("autograder.zip")) as zipped:
        executable = [entry.filename for entry in zipped.filelist if entry.external_attr >> 16 & 1]
    assert executable == ["run_autograder", "setup.sh"]
    assert "jupyterlab" not in (source / "requirements.txt").read_text()
    assert "\nnbgrader==0.9." in (source / "constraints.txt").read_text()


def test_the_instructors_own_modules_and_libraries_are_carried(tmp_path, monkeypatch):
    own = {
        "extra_tests/__init__.py": "from . import cases",
        "extra_tests/cases.py": "import cloudpickle\nimport extra_words",
        "extra_tests/words.txt": "low",
        "extra_words.py": "WORDS = []",
    }
    for name, text in (own | {"unrelated.py": ""}).items():
        (tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "own" / name).write_text(text)
    monkeypatch.setattr(sys, "path", [str(tmp_path / "own"), *sys.path])
    course = small_course(tmp_path / "course")
    edit_cell(
        course.master(BPE).path,
        "merge_pair-hidden",
        lambda code: code.replace("from tokengrader", "import extra_tests\nfrom tokengrader"),
    )
    source = unpack(course, tmp_path)
    assert {name: (source / "private" / name).read_text() for name in own} == own
    assert not (source / "private/unrelated.py").exists()
    assert "cloudpickle" in (source / "requirements.txt").read_text().split()


def test_only_an_earlier_autograder_is_overwritten(course, tmp_path):
    for _ in range(2):
        write_autograder(course, BPE, tmp_path / "autograder.zip", **ROOMY)
    (tmp_path / "notes.zip").write_text("notes")
    with pytest.raises(CourseError, match="is not an autograder"):
        write_autograder(course, BPE, tmp_path / "notes.zip", **ROOMY)
    assert (tmp_path / "notes.zip").read_text() == "notes"


def test_a_lost_secret_stops_the_command(tmp_path):
    course = small_course(tmp_path)
    (tmp_path / ".gitignore").write_text("/course-secret.txt\n")
    assert "secret is missing" in run(course.root, "tokengrader", "gradescope", BPE, expect=1)
    assert not (tmp_path / "autograder.zip").exists()


def test_the_policy_gives_the_points_of_grade_and_takes_a_late_penalty(tmp_path):
    rules = {"written-evidence": "drop", "merge_pair": "drop", "count_pairs": 17}
    settings = f"""
c.Policy.exercises = { ({BPE: rules}) }
c.Policy.late_percent = 10
c.Policy.grace_minutes = 15
c.Policy.free_days = 1
"""
    course = small_course(tmp_path / "course", settings)
    draft = Draft(course.master(BPE)).solve().paste("count_pairs", COUNT_PAIRS.mistakes[0])
    hand_in(course, "one", draft)
    run(course.root, "tokengrader", "grade", BPE)
    assert "cannot apply c.Policy.free_days" in run(course.root, "tokengrader", "gradescope", BPE)
    source, submission = unpack(course, tmp_path), upload(tmp_path, {"bpe.ipynb": draft})
    metadata = {
        "created_at": "2027-03-03T17:10:00.365935-07:00",
        "assignment": {"due_date": "2027-03-01T17:00:00.000000-07:00"},
        "users": [{"email": "s1@example.edu"}],
    }
    (tmp_path / "submission_metadata.json").write_text(json.dumps(metadata))
    found = results(source, submission)
    scores = by_name(found, "score")
    assert scores.pop("late penalty") == pytest.approx(-6.2)  # two days of a tenth of 31
    assert sum(scores.values()) == pytest.approx(total(course, "one"), abs=0.005)
    assert sum(by_name(found, "max_score").values()) == pytest.approx(31)
    assert "2 d 11 min late" in found["output"]

    metadata["users"][0]["assignment"] = {"due_date": "2027-03-03T17:00:00.000000-07:00"}
    (tmp_path / "submission_metadata.json").write_text(json.dumps(metadata))
    policy = read_policy(course)
    assert read_lateness(tmp_path / "submission_metadata.json", policy, BPE).days == 0
