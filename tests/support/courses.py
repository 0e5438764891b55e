"""Scratch courses, and the commands run in them."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from support import forked
from support.chapters import ROOT
from tokengrader.course.template import COPIED
from tokengrader.judge.sandbox import sandbox_problem
from tokengrader.notebooks.master import exercise_of
from tokengrader.results.assignments import read_results
from tokengrader.results.submissions import read_states
from tokengrader.stores.folder import Course

BPE = "02-bpe"
KEPT = ["title", "setup", "count_pairs", "merge_pair", "encode_word", "written", "written-evidence"]
FULL = 34  # the autograded points of the small course
SANDBOXED = not sandbox_problem()
BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}


def needs(available, reason):
    """Skip where the machine lacks something; in CI, which installs it all, fail instead."""
    return pytest.mark.skipif(not available and not os.environ.get("CI"), reason=reason)


needs_sandbox = needs(SANDBOXED, sandbox_problem())


@cache
def _empty_gradebook():
    """nbgrader takes seconds to make one."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "nbgrader_config.py", folder)
        Course.open(Path(folder)).gradebook().close()
        return Path(folder, "gradebook.db").read_bytes()


def copy_course(folder, chapters, settings=""):
    forked.start_server(ENVIRONMENT)  # before grading can start one that is not prepared
    for name in [*COPIED, *(f"source/{chapter}" for chapter in chapters)]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    (folder / "gradebook.db").write_bytes(_empty_gradebook())
    return configure(folder, f"c.Judge.sandbox = {SANDBOXED}\n{settings}")


def configure(folder, settings):
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(f"\n{settings}\n")
    return Course.open(folder)


def small_course(folder, settings="", others=()):
    """02-bpe cut down to three exercises, one example cell and the written answer."""
    course = copy_course(folder, [BPE, *others], settings)

    def cut_down(notebook):
        cells = notebook.cells
        cells[:] = [cell for cell in cells if exercise_of(cell.id.removesuffix("-text")) in KEPT]
        example = 'tokens = encode_word(tuple("low"), [("l", "o")])\nprint(tokens)'
        cells.insert(-2, nbformat.v4.new_code_cell(example, id="example"))

    edit_notebook(course.master(BPE).path, cut_down)
    return course


def edit_notebook(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)


def edit_cell(path, cell_id, change):
    def apply(notebook):
        [cell] = [cell for cell in notebook.cells if cell.id == cell_id]
        assert change(cell.source) != cell.source
        cell.source = change(cell.source)

    edit_notebook(path, apply)


def hand_in(course, student, content, name=None, assignment=BPE):
    path = course.path("submitted", assignment, student) / (
        name or course.master(assignment).path.name
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(content))
    return path


def run(folder, program, *arguments, expect=0, **variables):
    """What the command printed. It must end with the expected status, and no traceback of ours."""
    arguments = list(map(str, arguments))
    if forked.can_run(program) and not variables:
        status, output = forked.run(folder, [program, *arguments], ENVIRONMENT)
    else:
        options = {"cwd": folder, "env": ENVIRONMENT | variables, "text": True}
        result = subprocess.run([BIN / program, *arguments], capture_output=True, **options)
        status, output = result.returncode, result.stdout + result.stderr
    assert status == expect, output
    assert Path(program).name == "nbgrader" or "Traceback (most" not in output, output
    return output


def by_student(course, assignment=BPE):
    with chdir(course.root):
        return read_states(course, assignment)


def total(course, student):
    with chdir(course.root):
        return next(r.total for r in read_results(course, BPE).listed if r.label == student)


def earned(state):
    """By the gradebook, which is what counts."""
    return sum(grade.auto or 0 for grade in state.marks.cells.values())


def text_of(path):
    return " ".join(BeautifulSoup(path.read_text("utf-8"), "html.parser").text.split())


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def mark(course, student, score, cell="written-evidence", comment=None, extra=None):
    """Enter a mark as the Formgrader does."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(cell, "bpe", BPE, student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
        if comment:
            gradebook.find_comment(exercise_of(cell), "bpe", BPE, student).manual_comment = comment
        gradebook.db.commit()
