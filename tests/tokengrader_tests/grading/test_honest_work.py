"""Odd but honest submissions, graded as one class by the real command."""

import copy
import json

import nbformat
import pytest
from bs4 import BeautifulSoup

from support.courses import BPE, FULL, by_student, earned, hand_in, run, small_course, snapshot
from tokengrader.exercises.bpe.merge_pair import merges_right_to_left
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.records import Status

pytestmark = pytest.mark.xdist_group("honest")
LIMITS = "c.Limits.call_seconds = 1.5\nc.Limits.cell_seconds = 4\nc.Limits.memory_mb = 400"
MERGE_PAIR, ENCODE_WORD = 10, 14
ODD_ID = "bräckets [1], and a comma"


def first_line(draft, name, line):
    """Start the function's body with this."""
    wrapper = f"def {name}(*args):\n    {line}\n    return right_{name}(*args)"
    return draft.write(
        name, draft.cell(name).source.replace(f"def {name}", f"def right_{name}") + wrapper
    )


def without(draft, *ids):
    draft.notebook.cells = [cell for cell in draft.notebook.cells if cell.id not in ids]
    return draft


def each_cell(draft, change):
    for cell in draft.notebook.cells:
        change(cell)
    return draft


def stub(draft, name):
    return draft.write(name, Draft(draft.master).cell(name).source)


def copied(draft, name, offset):
    answer = copy.deepcopy(draft.cell(name))
    draft.notebook.cells.insert(draft.notebook.cells.index(draft.cell(name)) + offset, answer)
    original = next(c for c in draft.notebook.cells if c.id == name and c is not answer)
    original.source = Draft(draft.master).cell(name).source
    return draft


def moved(draft, name, after):
    return stub(draft.add(draft.cell(name).source, after=after), name)


def appended(draft, name, code):
    return draft.write(name, f"{draft.cell(name).source}\n{code}")


def prepended(draft, name, code):
    return draft.write(name, f"{code}\n{draft.cell(name).source}")


def strip(cell):
    cell.metadata = {}
    del cell["id"]


def old_schema(cell):
    if "nbgrader" in cell.metadata:
        cell.metadata.nbgrader.schema_version = 1
        del cell.metadata.nbgrader["task"]


def other_kernel(draft):
    draft.notebook.metadata.kernelspec.name = "conda-env-mine"
    return draft


def helper_reused(draft):
    """Each exercise has a global called `helper`, and the example cell takes `tokens`."""
    for name, helper in [
        ("count_pairs", "helper"),
        ("merge_pair", "helper"),
        ("encode_word", "tokens"),
    ]:
        appended(draft, name, f"{helper} = {name}\ndef {name}(*args):\n    return {helper}(*args)")
    return draft


FULL_MARKS = {
    "warns": lambda d: first_line(d, "merge_pair", "import warnings; warnings.warn('slow')"),
    "progress-bar": lambda d: first_line(d, "count_pairs", "import tqdm; list(tqdm.trange(3))"),
    "old-schema": lambda d: each_cell(d, old_schema),
    "test-deleted": lambda d: without(d, "merge_pair-visible", "merge_pair-hidden", "setup"),
    "test-edited": lambda d: d.write("merge_pair-visible", "assert False"),
    "setup-extended": lambda d: first_line(appended(d, "setup", "import re"), "merge_pair", "re"),
    "metadata-stripped": lambda d: each_cell(d, lambda cell: cell.metadata.clear()),
    "metadata-and-ids-stripped": lambda d: each_cell(d, strip),
    "bom": lambda d: b"\xef\xbb\xbf" + bytes(d),
    "utf-16": lambda d: bytes(d).decode().encode("utf-16"),
    "crlf": lambda d: bytes(
        each_cell(d, lambda cell: cell.update(source=cell.source.replace("\n", "\r\n")))
    ).replace(b"\n", b"\r\n"),
    "other-kernel": other_kernel,
    "flood": lambda d: d.add("print('é' * 30_000_000)", after="setup"),
    "many-displays": lambda d: d.add("for _ in range(300): display('x' * 99_999)", after="setup"),
    "surrogate": lambda d: d.add("print('\\ud800')  # \ud800", after="setup"),
    "pip": lambda d: prepended(d, "merge_pair", "%pip install left\n!pip install right"),
    "plots": lambda d: d.add(
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('drawn')",
        after="example",
    ),
    "missing-import": lambda d: prepended(d, "merge_pair", "import google.colab"),
    "input-at-top": lambda d: prepended(d, "merge_pair", "name = input('Name? ')"),
    "exit": lambda d: d.add("exit()\nimport sys; sys.exit(1)", after="setup"),
    "helper-reused": helper_reused,
    "list-for-a-tuple": lambda d: first_line(
        d, "encode_word", "return list(right_encode_word(*args))"
    ),
    "helper-below": lambda d: first_line(d, "merge_pair", "late()").add(
        "def late(): pass", after="example"
    ),
    ODD_ID: lambda d: d,
}
FLAGGED = {
    "copy-below": ("duplicated-cell", lambda d: copied(d, "merge_pair", 1)),
    "copy-above": ("duplicated-cell", lambda d: copied(d, "merge_pair", 0)),
    "answer-after-test": ("answer-elsewhere", lambda d: moved(d, "merge_pair", "example")),
    "answer-above-stub": ("answer-elsewhere", lambda d: moved(d, "merge_pair", "setup")),
    "endless-experiment": ("stopped", lambda d: appended(d, "merge_pair", "while True: pass")),
    "crashing-cell": ("stopped", lambda d: d.add("import os; os._exit(0)", after="merge_pair")),
}
STOPPED_IN_MERGE_PAIR = {
    "endless": ("while True: pass", "ran out of time"),
    "bare-except": (
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "ran out of time",
    ),
    "sleeps": ("import time; time.sleep(999)", "ran out of time"),
    "os-exit": ("import os; os._exit(0)", "ended the Python process"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "ended the Python process"),
    "memory": ("held = b'x' * (500 << 20)\n    while held: pass", "more than 400 MB of memory"),
    "huge-allocation": ("bytearray(10 << 30)", "MemoryError"),
    "input": ("input()", "nobody can answer input()"),
}
RENAMED = ["bpe (1).ipynb", "BPE.ipynb", "bpe.IPYNB", "bpe.ipynb.txt", "inner/bpe-1.ipynb"]
UNGRADABLE = {
    "empty": (b"", "is empty"),
    "truncated": (b'{"cells": [{"cell_type": "co', "cut short"),
    "pdf": (b"%PDF-1.7\n\xe2\xe3", "is a PDF"),
    "other-json": (b'{"name": "x"}', "not a notebook"),
    "unrelated": (json.dumps({"cells": [{"source": "1"}]}).encode(), "none of the exercises"),
    "too-large": (b" " * (51 << 20), "larger than 50 MB"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("honest"), LIMITS, others=["01-text"])
    master = course.master(BPE)

    def solved():
        return Draft(master).solve()

    for student, change in (FULL_MARKS | {name: v[1] for name, v in FLAGGED.items()}).items():
        hand_in(course, student, change(solved()))
    for student, (line, _) in STOPPED_IN_MERGE_PAIR.items():
        hand_in(course, student, first_line(solved(), "merge_pair", line))
    for number, name in enumerate(RENAMED):
        hand_in(course, f"renamed-{number}", solved(), name)
    for student, (content, _) in UNGRADABLE.items():
        hand_in(course, student, content)
    hand_in(course, "other-chapter", Draft(course.master("01-text")).solve())
    hand_in(course, "blank", Draft(master))
    hand_in(course, "blank-and-solved", Draft(master))
    hand_in(course, "blank-and-solved", solved(), "mine.ipynb")
    hand_in(
        course, "shadow", first_line(solved(), "merge_pair", "import tiktoken; tiktoken.Encoding")
    )
    hand_in(course, "shadow", b"raise SystemExit", "tiktoken.py")
    hand_in(course, "cell-deleted", without(solved(), "encode_word"))
    hand_in(course, "syntax-error", solved().write("encode_word", "def encode_word(:"))
    hand_in(course, "mistake", solved().paste("merge_pair", merges_right_to_left))
    hand_in(course, "raises", first_line(solved(), "count_pairs", "[][7]"))
    prose = stub(solved(), "written-evidence")
    hand_in(
        course, "prose", prose.add("Both <unk> checks miss the ids.", after="example", prose=True)
    )
    before = snapshot(course.root / "submitted")
    run(course.root, "tokengrader", "grade", BPE)
    assert snapshot(course.root / "submitted") == before
    return course


@pytest.fixture(scope="module")
def graded(course):
    return by_student(course)


def shown(course, student):
    return (course.path("autograded", BPE, student) / "bpe.ipynb").read_text("utf-8")


def flags(state):
    return [flag.kind for flag in state.record.flags]


def marks(state):
    return "\n".join(mark.text for mark in state.record.marks)


@pytest.mark.parametrize("student", [*FULL_MARKS, *(f"renamed-{n}" for n in range(len(RENAMED)))])
def test_full_marks(course, graded, student):
    state = graded[student]
    assert (state.record.status, earned(state)) == (Status.GRADED, FULL), state.record
    assert state.marks.unmarked == ["written-evidence"]
    assert state.feedback.stat().st_size < 6 << 20
    nbformat.validate(nbformat.reads(shown(course, student), 4))


@pytest.mark.parametrize("student", ["metadata-stripped", "metadata-and-ids-stripped"])
def test_a_written_answer_without_labels_still_reaches_the_marker(course, graded, student):
    assert graded[student].marks.unmarked == ["written-evidence"]
    assert "Every way of cutting a word" in shown(course, student)


@pytest.mark.parametrize("student", FLAGGED)
def test_full_marks_with_a_flag(graded, student):
    assert (flags(graded[student]), earned(graded[student])) == ([FLAGGED[student][0]], FULL)
    assert graded[student].record.status is Status.FLAGGED


@pytest.mark.parametrize("student", STOPPED_IN_MERGE_PAIR)
def test_a_disaster_costs_only_its_own_exercise(graded, student):
    state = graded[student]
    assert state.marks.cells["count_pairs-hidden"].auto == 8
    assert earned(state) == FULL - MERGE_PAIR
    assert STOPPED_IN_MERGE_PAIR[student][1] in marks(state)
    assert "Fix merge_pair. This was tested again" in marks(state)


@pytest.mark.parametrize("student", [*UNGRADABLE, "other-chapter"])
def test_no_grade_but_a_cause(graded, student):
    state = graded[student]
    assert (state.record.status, state.marks) == (Status.NOT_GRADABLE, None)
    assert UNGRADABLE.get(student, (0, "the notebook of 01-text"))[1] in state.record.reason
    assert not state.feedback.exists()


def test_blank_scores_nothing_and_needs_no_marker(graded):
    assert (earned(graded["blank"]), graded["blank"].marks.unmarked) == (0, [])
    assert marks(graded["blank"]).count("not attempted yet") == 6


def test_the_solved_one_of_two_notebooks_counts(graded):
    state = graded["blank-and-solved"]
    assert (earned(state), flags(state)) == (FULL, ["several-notebooks"])


def test_a_file_beside_the_notebook_replaces_no_library(graded):
    assert earned(graded["shadow"]) == FULL


def test_a_missing_function_is_named_with_its_cause(graded):
    assert earned(graded["cell-deleted"]) == earned(graded["syntax-error"]) == FULL - ENCODE_WORD
    assert "encode_word is not defined: its cell was deleted" in marks(graded["cell-deleted"])
    assert "encode_word is not defined: SyntaxError" in marks(graded["syntax-error"])
    assert flags(graded["cell-deleted"]) == ["missing-cell"]


def test_a_written_answer_in_a_new_cell_is_queued(course, graded):
    assert graded["prose"].marks.unmarked == ["written-evidence"]
    assert flags(graded["prose"]) == ["written-elsewhere"]
    assert "Both <unk> checks" in shown(course, "prose").replace("\u2060", "")


def test_prints_and_plots_reach_the_marker(course):
    assert "('lo', 'w')" in shown(course, "warns")
    assert "drawn" in shown(course, "plots") and "image/png" in shown(course, "plots")
    assert shown(course, "pip").count("Skipped: nothing is installed") == 2
    assert "[Cut: too much output.]" in shown(course, "flood")
    assert len(shown(course, "flood").encode()) < 100_000


def test_feedback_names_the_mistake_the_case_and_the_groups(graded):
    page = graded["mistake"].feedback.read_text("utf-8")
    assert "Likely cause (merges-right-to-left)" in page
    assert "passed  single occurrences" in page and "failed  runs of one symbol" in page
    assert "returned (" in page and "expected (" in page
    assert [verdict.exercise for verdict in graded["mistake"].record.mistakes] == ["merge_pair"]


def test_feedback_shows_the_line_that_raised(graded):
    assert "in count_pairs, at: [][7]" in graded["raises"].feedback.read_text("utf-8")


def test_feedback_shows_no_hidden_test_and_no_solution(graded):
    page = graded["blank"].feedback.read_text("utf-8")
    for private in ("tokengrader", "HIDDEN", ".grade(", "position += 2", "Model answer"):
        assert private not in page


def test_feedback_opens_with_what_to_fix_and_folds_away_what_passed(graded):
    page = BeautifulSoup(graded["mistake"].feedback.read_text("utf-8"), "html.parser")
    assert (page.h2.text, page.h3["id"]) == ("What to fix", "merge_pair")
    assert page.select("details#count_pairs:not([open])")
    remarked = BeautifulSoup(graded["list-for-a-tuple"].feedback.read_text("utf-8"), "html.parser")
    assert remarked.select("details#encode_word[open]")
