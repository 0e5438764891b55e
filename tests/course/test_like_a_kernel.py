"""Shuffle and wrap right answers at random. The judge never gives less than a real kernel does."""

import ast
import copy
import textwrap
from random import Random

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from nbgrader.utils import determine_grade

from support.chapters import COURSE
from support.courses import SANDBOXED
from tokengrader.learner.checking import check
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Role, exercise_of, grade_id, role_of

CHAPTERS = ["01-text", "02-bpe", "04-subword-models", "07-positions"]
SEEDS = range(4)
MAGICS = ["%matplotlib inline", "here = !pwd", "str.split?", "%time 1", "!true", "%precision 3"]
FAILING = ["import absent", "1 / 0", "from google.colab import drive", "print(never_set)"]


class Mess:
    """Each method changes one answer as a student might."""

    def __init__(self, master, random):
        self.draft, self.random, self.files = Draft(master).solve(), random, {}
        self.setup = master.cells(Role.SETUP)[0].source
        # The demonstration cells earn nothing, and take most of a kernel's time.
        self.cells = [c for c in self.draft.notebook.cells if c.cell_type == "code" and grade_id(c)]
        self.draft.notebook.cells = self.cells

    def insert(self, source, at):
        self.cells.insert(at, new_code_cell(source, id=f"new-{len(self.cells)}"))

    def anywhere_above(self, cell):
        return self.random.randint(1, max(1, self.cells.index(cell)))

    def move_up(self, cell, name):
        at = self.anywhere_above(cell)
        self.cells.remove(cell)
        self.cells.insert(at, cell)

    def move_down_with_its_tests(self, cell, name):
        own = [c for c in self.cells if exercise_of(grade_id(c)) == name]
        self.insert(f"import functools as tools_{name}", len(self.cells))
        cell.source += f"\n{name} = tools_{name}.partial({name})"
        self.cells[:] = [c for c in self.cells if c not in own] + own

    def split(self, cell, name):
        self.insert(f"{cell.source}\nkept_{name} = {name}", self.anywhere_above(cell))
        cell.source = f"{name} = kept_{name}"

    def wrap_in_a_helper(self, cell, name):
        self.insert(f"def call_{name}(args):\n    return TABLE['{name}'](*args)", 1)
        self.insert("TABLE = globals().get('TABLE', {})", self.anywhere_above(cell))
        cell.source += f"\nTABLE['{name}'] = {name}\n{name} = lambda *args: call_{name}(args)"

    def wrap_in_a_class(self, cell, name):
        body = textwrap.indent(ast.unparse(ast.parse(cell.source)), "    ")
        if len(ast.parse(cell.source).body) == 1:
            cell.source = f"class Mine:\n{body}\n{name} = Mine.{name}"

    def move_to_a_module(self, cell, name):
        others = [other for other in self.draft.master.functions if other != name]
        lookups = [f"def {f}(*a, **k): return __main__.{f}(*a, **k)" for f in others]
        module = "\n".join([self.setup, "import __main__", *lookups, cell.source])
        if self.random.random() < 0.5:
            self.files[f"my_{name}.py"] = module
        else:
            self.insert(f"%%writefile my_{name}.py\n{module}", self.anywhere_above(cell))
        cell.source = f"from my_{name} import {self.random.choice([name, f'{name} as {name}'])}"

    def add_a_magic(self, cell, name):
        first = self.random.choice([*MAGICS, "%%time", "%%capture"])
        cell.source = f"{first}\n{cell.source}"

    def add_a_failing_line(self, cell, name):
        cell.source += f"\n{self.random.choice(FAILING)}"


SHAPES = ["split", "wrap_in_a_helper", "wrap_in_a_class", "move_to_a_module"]
EXTRAS = ["move_up", "move_down_with_its_tests", "add_a_magic", "add_a_failing_line"]


def messed_up(master, seed):
    mess = Mess(master, Random(f"{master.assignment}/{seed}"))
    for cell in [cell for cell in mess.cells if role_of(cell) is Role.SOLUTION]:
        for change in [mess.random.choice(SHAPES), *mess.random.sample(EXTRAS, seed % 3)]:
            getattr(mess, change)(cell, grade_id(cell))
    return mess


def kernel_scores(mess, folder):
    """Run All, with the hidden tests in the places that the student's notebook has for them."""
    notebook = copy.deepcopy(mess.draft.notebook)
    tests = {grade_id(cell): cell.source for cell in mess.draft.master.cells(Role.TEST)}
    for cell in notebook.cells:
        cell.source = tests.get(grade_id(cell), cell.source)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return {grade_id(c): determine_grade(c)[0] for c in notebook.cells if grade_id(c) in tests}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "chapter", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in CHAPTERS]
)
def test_the_judge_gives_at_least_what_a_kernel_gives(chapter, seed, tmp_path):
    mess = messed_up(COURSE.master(chapter), seed)
    for name, text in mess.files.items():
        (tmp_path / name).write_text(text, "utf-8")
    path = tmp_path / mess.draft.master.path.name
    path.write_bytes(bytes(mess.draft))
    judged = check(path, COURSE, SANDBOXED)
    in_a_kernel = kernel_scores(mess, tmp_path)
    assert sum(in_a_kernel.values()) > 30, "so little ran that the comparison shows nothing"
    assert [mark.text for mark in judged.marks if mark.earned < in_a_kernel[mark.grade_id]] == []
    assert judged.is_complete, str(judged)  # every answer is right, wherever it stands
