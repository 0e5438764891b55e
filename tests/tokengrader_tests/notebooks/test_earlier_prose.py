"""Text from an earlier release is not taken for a student's, even where no record knows it."""

import json
import subprocess

import pytest

from support.chapters import CHAPTERS, COURSE, ROOT
from support.first_release import COMMIT, needs_first_release
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild

MASTER = COURSE.master("02-bpe")
ANSWER = "Both checks miss that the ids have changed."
RELEASED = [(COMMIT, name) for name in CHAPTERS[:8]] + [("f3e5fae", name) for name in CHAPTERS[:11]]


def flags_of(draft):
    return [flag.kind for flag in rebuild(parse_cells(bytes(draft)), MASTER)[1]]


@needs_first_release
@pytest.mark.parametrize(("commit", "chapter"), RELEASED)
def test_an_untouched_notebook_has_no_flag_and_no_cell_of_its_own(commit, chapter):
    master = COURSE.master(chapter)
    path = f"{commit}:release/{chapter}/{master.path.name}"
    old = subprocess.check_output(["git", "-C", ROOT, "show", path])
    notebook, flags = rebuild(parse_cells(old), master)
    assert not flags
    assert len(notebook.cells) == len(master.notebook.cells)
    without_ids = {"cells": [cell | {"id": ""} for cell in json.loads(old)["cells"]]}
    assert not rebuild(parse_cells(json.dumps(without_ids).encode()), master)[1]


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        ("written-text", lambda text: f"{text}\n\n{ANSWER}"),
        ("written-text", lambda text: text.replace("\n2.", f" {ANSWER}\n2.")),
        ("written-text", lambda text: f"{text[:-60]} {ANSWER}"),
        ("written-text", lambda text: f"{text} It overfits."),
        ("written-text", lambda _: ANSWER),
        ("verdict-text", lambda _: ANSWER),
        ("payoff-text", lambda text: f"{ANSWER}\n{text}"),
    ],
)
def test_an_answer_typed_into_our_text_is_queued(cell, typed):
    draft = Draft(MASTER)
    assert flags_of(draft.write(cell, typed(draft.cell(cell).source))) == ["written-elsewhere"]


def test_an_answer_in_a_new_cell_is_queued_even_with_a_copy_of_the_question():
    question = Draft(MASTER).cell("written-text").source
    for text in (ANSWER, f"{question}\n{ANSWER}"):
        assert flags_of(Draft(MASTER).add(text, after="title", prose=True)) == ["written-elsewhere"]


def test_other_wording_is_no_answer():
    draft = Draft(MASTER).write("decode-text", "An earlier text, with nothing in common.")
    draft.write("written-text", draft.cell("written-text").source.replace("Explain", "Say"))
    assert flags_of(draft) == []
