"""The course as others get it: a bundle, a wheel and a git URL, in a clean environment."""

import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from support.chapters import CHAPTERS, COURSE, ROOT
from support.courses import BPE, SANDBOXED, hand_in, needs, run
from support.environments import new_environment
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.folder import Course

pytestmark = pytest.mark.xdist_group("installs")
DEMO_ROWS = [
    r"all-right +90 so far +needs marking",
    r"equals-everything +0 +graded",
    r"wrong-tie-rule +[\d.]+ so far +needs marking +best_pair: wrong-tie-rule",
    r"wrong-tie-rule +98 +graded",
    r"skips-overlaps +90 so far +needs marking +Mark written-evidence again \(it had 8\s+of 10",
    r"cut-short +not gradable",
    r"member-late +78 +78 +final",
    r"member-with-extension +98 +98 +final",
    r"member-excused +excused +final",
]
SEARCH = """
import glob, sys
found = glob.glob(sys.prefix + "/lib/*/site-packages/token*r*/**/*.*", recursive=True)
own, staff = (sum(name in path for path in found) for name in ("tokencourse/", "tokengrader/"))
print("own", own, "staff", staff)
"""


class Environment:
    def __init__(self, folder):
        self.bin = new_environment(folder)

    def run(self, folder, program, *arguments):
        # Compile only what gets imported, and only once.
        variables = {"PATH": f"{self.bin}:/usr/bin:/bin", "PYTHONDONTWRITEBYTECODE": ""}
        return run(folder, self.bin / program, *arguments, **variables)

    def install(self, *what):
        """In place of whichever form of the course was there. The libraries stay."""
        self.run(self.bin, "pip", "uninstall", "--yes", "tokencourse")
        self.run(self.bin, "pip", "install", "--no-compile", "-c", ROOT / "constraints.txt", *what)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("environment"))


def outputs(path, cell_id):
    [cell] = [cell for cell in nbformat.read(path, 4).cells if cell.id == cell_id]
    return str(cell.outputs)


def test_a_student_with_the_bundle(clean, tmp_path):
    run(ROOT, "tokengrader", "bundle", BPE, "-o", tmp_path / "students.zip")
    zipfile.ZipFile(tmp_path / "students.zip").extractall(tmp_path)
    home = tmp_path / "tokencourse"
    clean.install("-e", home)
    assert not (clean.bin / "tokengrader").exists()
    assert "Nothing needs fixing" in clean.run(home, "tokencourse", "doctor")
    assert "New: work/02-bpe/bpe.ipynb" in clean.run(home, "tokencourse", "lab", "--version")
    clean.run(home, "jupyter", "execute", "course/lessons/02-bpe.ipynb")

    work = home / "work/02-bpe/bpe.ipynb"
    notebook = nbformat.read(work, 4)
    [cell] = [cell for cell in notebook.cells if cell.id == "merge_pair"]
    cell.source = Draft(COURSE.master(BPE)).solve().cell("merge_pair").source
    nbformat.write(notebook, work)
    clean.run(home, "jupyter", "execute", "--allow-errors", "--inplace", work)
    assert "all 3 examples passed" in outputs(work, "merge_pair-visible")
    assert "not attempted yet" in outputs(work, "decode-visible")
    assert "hidden tests are with your instructor" in outputs(work, "verdict")


def test_an_instructor_with_the_wheel(clean, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "-w", "-o", tmp_path, ROOT], check=True)
    clean.install(*tmp_path.glob("*.whl"))
    demo = clean.run(tmp_path, "tokengrader", "demo", "demo")
    for row in DEMO_ROWS:
        assert re.search(row, demo), demo
    assert (tmp_path / "demo/grades.csv").is_file()

    clean.run(tmp_path, "tokengrader", "init", "course")
    course = Course.open(tmp_path / "course")
    assert course.assignments() == CHAPTERS
    clean.run(course.root, "tokengrader", "bundle")
    clean.run(course.root, "tokengrader", "slides", BPE)
    assert "<math" in (course.root / "slides" / f"{BPE}.html").read_text("utf-8")
    if SANDBOXED:  # tokengrader and its copy of source/ now lie among the worker's libraries
        hand_in(course, "searcher", Draft(course.master(BPE)).add(SEARCH, after="setup"))
        clean.run(course.root, "tokengrader", "grade", BPE)
        page = (course.path("feedback", BPE, "searcher") / "bpe.html").read_text("utf-8")
        assert " staff 0<" in page and "own 0" not in page


@needs(shutil.which("git") and (ROOT / ".git").exists(), "needs git, and a clone")
def test_an_instructor_with_a_git_url(clean, tmp_path):
    clean.install(f"git+{ROOT.as_uri()}")
    clean.run(tmp_path, "tokengrader", "init", "course")
    assert "up to date" in clean.run(tmp_path / "course", "tokengrader", "release", "--check")
