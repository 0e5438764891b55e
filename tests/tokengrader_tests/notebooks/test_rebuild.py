"""However a notebook is damaged, what comes out has the master's tests and the student's words."""

import json
from contextlib import suppress

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import ComputeChecksums

from support.chapters import COURSE
from support.values import any_text, as_bytes, json_with
from tokengrader.errors import NotGradable
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Role, grade_id, points_of, role_of
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild

MASTER = COURSE.master("02-bpe")
SOLVED = json.loads(bytes(Draft(MASTER).solve()))["cells"]
FIELDS = ["cell_type", "source", "id", "metadata", "attachments", "outputs"]
WORDS = [*FIELDS, "cells", "nbgrader", "grade_id", "grade", "code", "decode", "decode-hidden"]
junk = json_with(WORDS)
places = st.integers(0, len(SOLVED) - 1)


def rebuilt(cells):
    return rebuild(parse_cells(as_bytes({"cells": cells})), MASTER)[0]


def roles(notebook):
    return [(grade_id(c), role_of(c), points_of(c)) for c in notebook.cells if grade_id(c)]


def assert_sound(notebook):
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert nbformat.writes(notebook).encode()
    assert roles(notebook) == roles(MASTER.notebook)
    trusted = [c.source for c in notebook.cells if role_of(c) in (Role.SETUP, Role.TEST)]
    assert trusted == [cell.source for cell in MASTER.cells(Role.SETUP, Role.TEST)]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(places, st.sampled_from(FIELDS), junk), max_size=6),
    st.lists(junk, max_size=3),
)
def test_damaged_cells(changes, added):
    cells = [dict(cell) for cell in SOLVED]
    for place, field, value in changes:
        cells[place][field] = value
    assert_sound(rebuilt(cells + added))


@settings(max_examples=40)
@given(st.lists(st.tuples(places, any_text), max_size=30))
def test_no_edit_is_lost_when_cells_are_moved_copied_and_deleted(edits):
    cells = [
        SOLVED[place] | {"source": f"edit_{number}_ = 0 #{text}"}
        for number, (place, text) in enumerate(edits)
    ]
    notebook = rebuilt(cells)
    assert_sound(notebook)
    text = "".join(cell.source for cell in notebook.cells)
    assert all(text.count(f"edit_{number}_") == 1 for number in range(len(edits)))


@given(junk.map(as_bytes) | st.binary() | st.integers(0, 900).map(lambda n: as_bytes(SOLVED)[:n]))
def test_any_file_is_read_or_refused(content):
    with suppress(NotGradable):
        assert_sound(rebuild(parse_cells(content), MASTER)[0])


@pytest.mark.parametrize("source", ["x = " + "1+" * 9000 + "1", "(" * 9000, "\0", "%" * 9000])
def test_code_that_python_cannot_parse(source):
    assert_sound(rebuilt([{"cell_type": "code", "source": source}, *SOLVED]))


def test_an_earlier_release_is_not_taken_for_the_students_writing():
    old = Draft(MASTER).write("decode-visible", "check(decode)  # as it was last week")
    ComputeChecksums().preprocess(old.notebook, {})
    assert len(rebuilt(old.notebook.cells).cells) == len(SOLVED)


def test_a_pasted_picture_stays_in_its_answer():
    draft = Draft(MASTER).write("written-evidence", "See ![plot](attachment:a.png)")
    draft.cell("written-evidence").attachments = {"a.png": {"image/png": "AAAA\n"}}
    [answer] = [c for c in rebuilt(draft.notebook.cells).cells if role_of(c) is Role.WRITTEN]
    assert answer.source == "See ![plot](data:image/png;base64,AAAA)"
