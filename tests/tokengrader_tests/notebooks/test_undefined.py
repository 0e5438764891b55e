import pytest
from nbformat.v4 import new_code_cell, new_notebook

from support.chapters import CHAPTERS, COURSE
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.undefined import undefined_names


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["print(gone(1))"], ["gone"]),
        (["def show(words):\n    return [gone(word) for word in words]"], ["gone"]),
        (["print(late)", "late = 1"], ["late"]),
        (["[n for n in range(3)]", "n"], ["n"]),
        (["def early():\n    return late", "late = 1"], []),
        (["def fill():\n    global table\n    table = {}", "display(table)"], []),
        (["import os.path as p, re\nfor n in p, re: pass", "n"], []),
        (["from math import *", "pi"], []),
        (["%time x = 1", "%%capture out\ny = x", "out, y"], []),
        (["try:\n    maybe\nexcept NameError:\n    pass"], []),
    ],
)
def test_names_that_nothing_defines(cells, expected):
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    assert [name for *_, names in undefined_names(notebook) for name in names] == expected


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_our_masters_have_none(chapter):
    assert not list(undefined_names(Draft(COURSE.master(chapter)).solve().notebook))
