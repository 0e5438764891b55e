"""Lost files, odd names and full disks: the work stops with one message, or goes on."""

import shutil
import subprocess
from pathlib import Path

import pytest

import tokencourse
from support.courses import (
    BIN,
    BPE,
    ENVIRONMENT,
    FULL,
    SANDBOXED,
    by_student,
    configure,
    earned,
    edit_cell,
    hand_in,
    mark,
    run,
    small_course,
    snapshot,
    total,
)
from tokengrader.course.release import release
from tokengrader.course.template import init
from tokengrader.grading import job
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.folder import Course
from tokengrader.stores.records import Status
from tokengrader_tests.lms.downloads import write_zip

pytestmark = pytest.mark.xdist_group("safeguards")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("safeguards"))
    (course.root / "course-secret.txt").write_text("hush")
    release(course, [BPE])
    hand_in(course, "one", Draft(course.master(BPE)).solve())
    job.autograde(course, BPE, "one")
    mark(course, "one", 8)
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    return Course.open(tmp_path / "course")


def results_on_disk(course):
    return {path: content for path, content in snapshot(course.root).items() if path.name[0] != "."}


DAMAGE = {
    "no-gradebook": ("gradebook.db", None, "gradebook.db is missing"),
    "cut-gradebook": ("gradebook.db", 9000, "the gradebook cannot be used"),
    "no-secret": ("course-secret.txt", None, "secret is missing"),
    "empty-secret": ("course-secret.txt", 0, "secret is missing"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_lost_gradebook_or_secret_stops_everything(course, damage):
    name, size, message = DAMAGE[damage]
    path = course.root / name
    path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    before = results_on_disk(course)
    for command in (["grade", BPE, "--force"], ["export", BPE, "-o", "out.csv"]):
        output = run(course.root, "tokengrader", *command, expect=1)
        assert message in output and "your backup" in output and output.count("\n") == 1
    if size is None:
        assert message in run(course.root, "nbgrader", "autograde", BPE, "--force", expect=1)
    assert results_on_disk(course) == before


def test_an_empty_gradebook_in_its_place_is_noticed(course):
    (course.root / "gradebook.db").write_bytes(b"")  # opening the Formgrader makes a new one
    assert "holds none of the grades" in run(course.root, "tokengrader", "grade", BPE, expect=1)


def test_a_secret_that_is_lost_before_the_first_grading_is_noticed(tmp_path):
    course = init(tmp_path, [BPE])
    (tmp_path / "course-secret.txt").unlink()
    hand_in(course, "one", Draft(course.master(BPE)))
    assert "secret is missing" in run(tmp_path, "tokengrader", "grade", BPE, expect=1)


def test_a_full_disk_gives_one_message_and_loses_no_mark(course):
    limited = ["sh", "-c", 'ulimit -f 16; exec "$0" "$@"', BIN / "tokengrader"]
    result = subprocess.run(
        [*limited, "grade", BPE, "--force"], cwd=course.root, env=ENVIRONMENT, capture_output=True
    )
    assert result.returncode == 1 and b"disk space" in result.stderr
    assert b"Traceback" not in result.stderr
    run(course.root, "tokengrader", "grade", BPE)
    assert total(course, "one") == FULL + 8


@pytest.mark.parametrize("name", ["NLP [2027]", "NLP 100% #2?", "a%41"])
def test_any_name_for_the_course_folder(tmp_path, name):
    init(tmp_path / name, [BPE])
    course = configure(tmp_path / name, f"c.Judge.sandbox = {SANDBOXED}")
    hand_in(course, "one", Draft(course.master(BPE)).solve("merge_pair"))
    run(course.root / "source", "tokengrader", "grade", BPE)
    if "[" not in name:
        run(course.root, "nbgrader", "autograde", BPE, "--force")
    assert earned(by_student(course)["one"]) == 10
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_folder_name_that_is_not_utf_8_stops_nobody_else(course):
    hand_in(course, "jos\udce9", Draft(course.master(BPE)))
    assert "is not UTF-8. Rename it" in run(course.root, "tokengrader", "grade", BPE, expect=1)
    assert [s.record.status for s in by_student(course).values()] == [Status.FAULT, Status.GRADED]
    run(course.root, "tokengrader", "report", BPE)
    assert "1 of 2" in run(course.root, "tokengrader", "export", BPE, "-o", "out.csv")


def test_any_name_under_a_locale_that_is_not_utf_8(course):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    write_zip(course.root / "d.zip", {"李伟.ipynb": bytes(Draft(course.master(BPE)).solve())})
    run(course.root, "tokengrader", "collect", BPE, "d.zip", **ascii_only)
    run(course.root, "tokengrader", "grade", BPE, **ascii_only)
    assert earned(by_student(course)["李伟"]) == FULL


def test_a_regrade_follows_what_is_tested_and_no_comment(course, tmp_path):
    packages = tmp_path / "packages"
    shutil.copytree(Path(tokencourse.__file__).parents[1], packages, ignore=lambda *_: ["lessons"])
    (packages / "mine").mkdir()
    (packages / "mine/__init__.py").write_text("from .points import POINTS")
    (packages / "mine/points.py").write_text("POINTS = 3")
    edit_cell(course.master(BPE).path, "merge_pair-hidden", lambda _: "import mine\nmine.POINTS")

    def regraded_after(additions):
        for name, line in additions.items():
            with (packages / name).open("a") as file:
                file.write(f"\n{line}\n")
        output = run(course.root, "tokengrader", "grade", BPE, PYTHONPATH=str(packages))
        return "New or changed: 1" in output

    assert regraded_after({})
    harmless = ["mine/points.py", "tokengrader/judge/trial.py", "tokencourse/checks/compare.py"]
    assert not regraded_after(
        dict.fromkeys(harmless, "# a comment") | {"tokencourse/display/merges.py": "WIDTH = 3"}
    )
    assert regraded_after({"mine/points.py": "POINTS = 4"})
    assert earned(by_student(course)["one"]) == FULL - 4
    assert regraded_after({"tokengrader/exercises/bpe/count_pairs.py": "CHANGED = 1"})
