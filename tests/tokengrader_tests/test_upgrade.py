"""An upgrade takes our corrections, and keeps the instructor's edits and grades."""

import json

import pytest

from support.courses import BPE, SANDBOXED, configure, hand_in, mark, run
from support.first_release import EarlierRelease, needs_first_release
from tokengrader.course import upgrade as upgrading
from tokengrader.course.parts import RECORD, hashes, merge
from tokengrader.course.template import init, shipped_files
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
    assert kept == ["cell a (our correction is not taken)", "cell own", "cell deleted"]


def test_a_new_chapter_comes_whole_or_not_at_all(tmp_path, monkeypatch):
    course = init(tmp_path, [BPE])
    assert upgrading.upgrade(course) == ([], [])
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
    assert "/adjustments.csv" in (root / ".gitignore").read_text()
    config = (root / "nbgrader_config.py").read_bytes()
    assert config.startswith(shipped_files()["nbgrader_config.py"])
    assert f"\nc.Judge.sandbox = {SANDBOXED}".encode() in config
    assert read_results(Course.open(root), BPE).listed[0].total == 17
    run(root, "tokengrader", "grade", BPE)
    assert read_results(Course.open(root), BPE).listed[0].total == 17


def test_a_killed_upgrade_is_undone_by_the_next(tmp_path):
    course = init(tmp_path, [BPE])
    known = json.loads((tmp_path / RECORD).read_text())
    (tmp_path / RECORD).write_text(json.dumps({k: known[k] for k in known if "01-text/" not in k}))
    killed = (
        "import os, pathlib, tokengrader.course.upgrade as u\nu.register = lambda *_: os._exit(9)"
    )
    run(tmp_path, "python", "-c", f"{killed}\nu.upgrade(u.Course.open(pathlib.Path()))", expect=9)
    assert "source/01-text/text.ipynb" in upgrading.upgrade(course)[0]
    assert not (tmp_path / upgrading.UNDO).exists()
