"""An upgrade takes our corrections, and keeps the instructor's edits and grades."""

import json
import re

import pytest

from support.courses import BPE, SANDBOXED, configure, edit_cell, edit_notebook, hand_in, mark, run
from support.first_release import EarlierRelease, needs_first_release
from tokencourse.errors import CourseError
from tokengrader.course import upgrade as upgrading
from tokengrader.course.parts import RECORD, hashes, merge, record
from tokengrader.course.release import stale
from tokengrader.course.template import init, shipped_files
from tokengrader.judge.carry import carries_marks
from tokengrader.notebooks.draft import Draft
from tokengrader.results.assignments import read_results
from tokengrader.stores.folder import Course


def notebook(**sources):
    cells = [
        {"id": key, "cell_type": "markdown", "metadata": {}, "source": source}
        for key, source in sources.items()
    ]
    return json.dumps({"cells": cells}).encode()


def contents(root):
    files = (p for p in root.rglob("*") if p.is_file() and p.suffix != ".lock")
    return {path: path.read_bytes() for path in files}


def test_an_edited_cell_does_not_block_other_corrections():
    base = hashes("a.ipynb", notebook(a="old", b="old", dropped="old", deleted="old"))
    mine = notebook(a="mine", own="mine", b=["o", "ld"], dropped="old")
    merged, kept = merge("a.ipynb", base, mine, notebook(a="new", b="new", c="new", deleted="old"))
    assert json.loads(merged) == json.loads(notebook(a="mine", own="mine", b="new", c="new"))
    assert kept == ["cell a (our correction is not applied)", "cell own", "cell deleted"]


def test_a_new_chapter_comes_whole_or_not_at_all(tmp_path, monkeypatch):
    course = init(tmp_path, [BPE])
    assert upgrading.upgrade(course) == ([], []) and carries_marks(Course.open(tmp_path).config)
    known = json.loads((tmp_path / RECORD).read_text())
    (tmp_path / RECORD).write_text(json.dumps({k: known[k] for k in known if "01-text/" not in k}))
    before = contents(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(upgrading, "register", lambda *_: 1 / 0)
        upgrading.upgrade(course)
    assert contents(tmp_path) == before
    upgrading.upgrade(course)
    assert course.assignments() == ["01-text", BPE]


@needs_first_release
def test_a_course_of_the_first_release_keeps_its_grades(tmp_path_factory):
    old, root = EarlierRelease(tmp_path_factory.mktemp("code")), tmp_path_factory.mktemp("course")
    old.init(root, [BPE])
    course = configure(root, f"c.Judge.sandbox = {SANDBOXED}")
    work = Draft(course.master(BPE)).solve("merge_pair").write("written-evidence", "An answer.")
    hand_in(course, "marked", work)
    old.tokengrader(root, "grade", BPE)
    mark(course, "marked", 7)
    before = contents(root)
    assert "Would write nbgrader_config.py" in run(root, "tokengrader", "upgrade", "--dry-run")
    assert contents(root) == before
    assert upgrading.upgrade(course)[1] == ["nbgrader_config.py: added settings"]
    assert upgrading.upgrade(course)[0] == []
    assert "/*" in (root / ".gitignore").read_text().splitlines()
    config = (root / "nbgrader_config.py").read_bytes()
    assert config.startswith(shipped_files()["nbgrader_config.py"])
    assert f"\nc.Judge.sandbox = {SANDBOXED}".encode() in config
    assert not carries_marks(Course.open(root).config)
    assert "c.Judge.carry_marks = True" in run(root, "tokengrader", "upgrade")
    assert read_results(Course.open(root), BPE).listed[0].total == 17
    run(root, "tokengrader", "grade", BPE)
    assert read_results(Course.open(root), BPE).listed[0].total == 17


KILLED = """
import os, pathlib, tokengrader.course.upgrade as u
write = u.write_atomically
def write_until_killed(path, content):
    if path == pathlib.Path({name!r}).resolve():
        path.parent.mkdir(exist_ok=True)
        path.with_name(f".{{path.name}}.1.partial").write_bytes(content)
        os._exit(9)
    write(path, content)
u.write_atomically = write_until_killed
u.upgrade(u.Course.open(pathlib.Path()))
"""
POLICY = "c.Policy.late_percent = 12"
LESSON = "course/lessons/02-bpe.ipynb"


def outdated_course(root):
    """A course that lacks a chapter, a cell of a lesson and our last setting."""
    course = init(root, [BPE])
    config = root / "nbgrader_config.py"
    config.write_text(re.sub(r"c.GenerateFeedback.*", "", config.read_text()))
    edit_notebook(root / LESSON, lambda notebook: notebook.cells.pop())
    files = {name: root / name for name in shipped_files() if (root / name).exists()}
    known = {name: path.read_bytes() for name, path in files.items()}
    others = {name: new for name, new in shipped_files().items() if "01-text/" not in name}
    (root / RECORD).write_bytes(record(others | known))
    return course


def add_a_policy(root):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"{POLICY}\n")


def assert_upgraded_with_the_policy(root):
    config = (root / "nbgrader_config.py").read_text()
    assert config.count(POLICY) == 1 and "c.GenerateFeedback" in config
    assert Course.open(root).assignments() == ["01-text", BPE]
    assert not stale(Course.open(root), ["01-text", BPE])


@pytest.mark.parametrize("name", ["source/01-text/text.ipynb", "release/01-text/text.ipynb"])
def test_edits_after_a_killed_upgrade_stay(tmp_path, name):
    course = outdated_course(tmp_path)
    run(tmp_path, "python", "-c", KILLED.format(name=name), expect=9)
    for command in (["bundle"], ["grade", BPE], ["answer", BPE], ["upgrade", "--dry-run"]):
        assert "Run `tokengrader upgrade`" in run(tmp_path, "tokengrader", *command, expect=1)
    add_a_policy(tmp_path)
    edit_cell(course.master(BPE).path, "title", lambda text: text + " Mine.")
    edit_notebook(tmp_path / LESSON, lambda notebook: notebook.cells.pop(3))
    run(tmp_path, "tokengrader", "upgrade")
    assert_upgraded_with_the_policy(tmp_path)
    assert course.master(BPE).notebook.cells[0].source.endswith(" Mine.")
    assert len(hashes(LESSON, (tmp_path / LESSON).read_bytes())) + 1 == len(
        hashes(LESSON, shipped_files()[LESSON])
    )
    assert not list(tmp_path.rglob("*.partial"))


def test_an_undo_file_does_not_undo_later_edits(tmp_path):
    course, config = outdated_course(tmp_path), tmp_path / "nbgrader_config.py"
    undo = {config.name: config.read_bytes().hex(), "source/01-text/text.ipynb": None}
    (tmp_path / ".upgrade-undo.json").write_text(json.dumps(undo))
    config.write_bytes(shipped_files()[config.name])
    add_a_policy(tmp_path)
    with pytest.raises(CourseError, match="has not finished"):
        Course.open(tmp_path)
    assert upgrading.upgrade(course)[1] == ["nbgrader_config.py: added settings"]
    assert_upgraded_with_the_policy(tmp_path)
