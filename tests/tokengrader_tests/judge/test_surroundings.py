"""Right answers in messy notebooks, and what is said when the grader's machine costs points."""

import sys

import nbformat
import pytest

from support.courses import BPE, FULL, SANDBOXED, small_course
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement
from tokengrader.judge.trial import judge
from tokengrader.learner.checking import check
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild

pytestmark = pytest.mark.xdist_group("surroundings")
NEWER = f"3.{sys.version_info.minor + 1}"
FUTURE_SYNTAX = 'print(f"{1 +* 2}")'  # stands for what only a newer Python parses
HELPERS = b"def glue():\n    return ''\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("surroundings"))


def needing(course, glue, above="", below=""):
    """A solved notebook whose merge_pair is right only if the expression `glue` gives ''."""
    draft = Draft(course.master(BPE)).solve()
    source = draft.cell("merge_pair").source.replace('"".join', f"({glue}).join")
    return draft.write("merge_pair", f"{above}\n{source}\n{below}".strip())


def moved(draft, name, after):
    cells, cell = draft.notebook.cells, draft.cell(name)
    cells.remove(cell)
    cells.insert(cells.index(draft.cell(after)) + 1, cell)
    return draft


def checked(course, folder, draft, files={}):  # noqa: B006
    for name, content in (files | {"bpe.ipynb": bytes(draft)}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return check(folder / "bpe.ipynb", course, SANDBOXED)


def total(result):
    return sum(mark.earned for mark in result.marks)


RIGHT = {
    "moved-below-its-import": lambda c: moved(
        needing(c, "EMPTY.pattern", 'EMPTY = re.compile("")').add("import re", after="example"),
        "merge_pair",
        after="written-evidence",
    ),
    "writes-a-module": lambda c: needing(c, "glue()", "from helpers import glue").add(
        f"%%writefile helpers.py\n{HELPERS.decode()}", after="setup"
    ),
    "decorator-imported-later": lambda c: needing(c, "''", "@lru_cache").add(
        "from functools import lru_cache", after="example"
    ),
    "filled-later": lambda c: needing(c, "CFG['glue']", "CFG = {}").add(
        "CFG['glue'] = ''", after="example"
    ),
    "filled-later-by-a-call": lambda c: needing(
        c, "CFG['glue']", "CFG = {}\ndef load():\n    CFG['glue'] = ''"
    ).add("load()", after="example"),
    "a-chain-in-reverse": lambda c: (
        needing(c, "A", "A = B").add("C = ''", after="example").add("B = C", after="example")
    ),
    "colab-then-a-guarded-import": lambda c: needing(
        c,
        "same('')",
        "from google.colab import drive\ntry:\n    from absent import same\n"
        "except ImportError:\n    same = lambda x: x",
    ),
    "unused-import-then-a-call": lambda c: needing(
        c, "GLUE", "import absent\ndef glue(): return ''\nGLUE = glue()"
    ),
    "one-import-line": lambda c: needing(c, "re.escape(G)", "import absent, re; 1 / 0; G = ''"),
    "shell-writes-a-file": lambda c: needing(c, "G", "n = 'g'\n!touch {n}\nG = open(n).read()"),
    "help-and-shell": lambda c: needing(c, "''", "str.split?\nx = !ls\n1 / 0"),
    "newer-syntax-beside-it": lambda c: needing(c, "G", "if x:\nG = ''", FUTURE_SYNTAX),
    "timed-cell": lambda c: needing(c, "''", "%%time\nimport absent"),
    "awaits": lambda c: needing(c, "G", "import asyncio\nG = await asyncio.sleep(0, '')"),
    "own-seed": lambda c: needing(
        c, "'' * (X == 0.6229016948897019)", "import random\nrandom.seed(5)\nX = random.random()"
    ),
    "first-to-import-numpy": lambda c: needing(
        c, "{548: ''}[X]", "import numpy as np\nX = int(1000 * np.random.rand())"
    ),
    "old-draft-that-fails": lambda c: (
        needing(c, "''")
        .add("@late\ndef merge_pair(word, pair): return ()", after="setup")
        .add("late = lambda f: f", after="example")
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_earn_every_point(course, tmp_path, name):
    result = checked(course, tmp_path, RIGHT[name](course))
    assert (total(result), result.flags) == (FULL, []), str(result)


def test_side_files_are_there_and_replace_no_library(course, tmp_path):
    above = "from helpers import glue\nfrom utils.text import EMPTY\nimport tiktoken"
    above += "\n%run notes.ipynb"
    notes = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("NOTED = ''")])
    draft = needing(course, "NOTED + glue() + EMPTY + open('data/glue.txt').read()", above)
    files = {
        "helpers.py": HELPERS,
        "notes.ipynb": nbformat.writes(notes).encode(),
        "utils/text.py": b"EMPTY = ''",
        "data/glue.txt": b"",
        "tiktoken.py": b"import os; os._exit(1)",
    }
    result = checked(course, tmp_path, draft, files)
    assert (total(result), result.flags) == (FULL, [])


LOST = {
    "package": ("absent.GLUE", "import absent", {}, "No module named 'absent'"),
    "package-two-steps-back": ("G", "import absent\nG = absent.GLUE", {}, "named 'absent'"),
    "package-star": ("GLUE", "from absent import *", {}, "No module named 'absent'"),
    "package-in-the-function": ("__import__('absent').GLUE", "", {}, "named 'absent'"),
    "package-for-a-decorator": ("''", "from absent import jit\n@jit", {}, "named 'absent'"),
    "package-for-a-table": ("T[0]", "import absent\nT = {}\nT[0] = absent.G", {}, "named 'absent'"),
    "file": ("G", "G = open('/content/drive/glue').read()", {}, "FileNotFoundError"),
    "large-file": (
        "G",
        "G = open('big.txt').read().strip()",
        {"big.txt": b" " * (3 << 20)},
        "big.txt was ignored: it is larger than 2 MB",
    ),
    "module-named-like-a-library": (
        "glue()",
        "from tokenize import glue",
        {"tokenize.py": HELPERS},
        "tokenize.py was ignored: an installed library has the same name",
    ),
    "newer-syntax": ('f"{1 +* 2}"', "", {}, f"written on Python {NEWER}, and graded on Python 3."),
    "newer-library": ("itertools.future", "import itertools", {}, f"written on Python {NEWER}"),
}


@pytest.mark.parametrize("name", LOST)
def test_points_lost_to_the_surroundings_are_flagged_with_the_first_error(course, tmp_path, name):
    glue, above, files, cause = LOST[name]
    draft = needing(course, glue, above)
    draft.notebook.metadata.language_info.version = f"{NEWER}.1"
    result = checked(course, tmp_path, draft, files)
    [flag] = result.flags
    [verdict] = [mark.text for mark in result.marks if mark.grade_id == "merge_pair-hidden"]
    assert flag.kind == "surroundings" and cause in flag.detail and cause in verdict
    assert "NameError" not in "".join(mark.text for mark in result.marks)


def test_an_ordinary_mistake_is_not_blamed_on_the_surroundings(course, tmp_path):
    result = checked(course, tmp_path, needing(course, "typo", "import absent"), {"a.py": b""})
    assert result.flags == [] and "NameError: name 'typo'" in str(result)


@pytest.mark.parametrize(
    ("above", "name", "files", "used"),
    [
        ("from tokencourse.display import merges", "merges", {}, "tokencourse.display"),
        ("import tokencourse.play.stepper as s", "s", {}, "tokencourse.play"),
        ("import tokencourse", "tokencourse.display.merges", {}, "tokencourse.display"),
        (
            "from tokencourse.display.merges import *",
            "show_merge_steps and Sequence",
            {},
            "display",
        ),
        ("from tokengrader.reference import bpe", "bpe", {}, "tokengrader"),
        ("from mine import t", "t", {"mine.py": b"import tiktoken as t"}, "tiktoken"),
        ("", "show_merge_steps", {}, None),  # the set-up cell provides it
    ],
)
def test_an_answer_that_borrows_the_algorithm_is_flagged(
    course, tmp_path, above, name, files, used
):
    result = checked(course, tmp_path, needing(course, f"'' if True else {name}", above), files)
    flags = [flag for flag in result.flags if flag.detail.startswith("merge_pair uses")]
    assert [flag.kind for flag in flags] == ["library-call"] * bool(used)
    assert all(used in flag.detail for flag in flags)


def test_a_figure_made_by_several_statements_is_one_figure(course):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1])\n1 / 0\nplt.title('t');\nprint('end')"
    master = course.master(BPE)
    notebook, _ = rebuild(parse_cells(bytes(Draft(master).add(plot, after="setup"))), master)
    judge(notebook, master, Confinement(Limits(), SANDBOXED, course.root))
    [cell] = [cell for cell in notebook.cells if cell.source == plot]
    assert [output.output_type for output in cell.outputs] == ["error", "stream", "display_data"]
    assert "line 3" in "".join(cell.outputs[0].traceback)
