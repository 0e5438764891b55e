"""Practice prints, and never decides whether a cell passes."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from support.cells import output_of, run_cell
from support.chapters import COURSE
from tokengrader.notebooks import solved
from tokengrader.notebooks.master import Role, grade_id

MASTER = COURSE.master("02-bpe")
TESTS = {grade_id(cell): cell.source for cell in MASTER.released.cells}
# It passes the examples.
STRIPS = """
def decode(ids, vocabulary):
    pieces = {number: piece for piece, number in vocabulary.items()}
    if not set(ids) <= set(pieces):
        raise ValueError
    return "".join(pieces[i] for i in ids).replace("▁", " ").removeprefix(" ").rstrip()
"""
AS_LIST = "right = merge_pair\ndef merge_pair(word, pair):\n    return list(right(word, pair))"


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / shutil.copy(COURSE.path("release", "02-bpe") / "practice.json", tmp_path)


def shown(name, source=""):
    namespace = solved.solutions(MASTER)
    for code in [*(cell.source for cell in MASTER.cells(Role.SOLUTION)), source]:
        run_cell(code, namespace)
    return output_of(TESTS[f"{name}-visible"], namespace)


def test_a_right_answer_is_told_what_that_covers():
    assert shown("decode").splitlines()[1].endswith("practice cases passed.")
    assert "nbgrader's Validate skips them" in shown("decode")


def test_a_failure_in_practice_raises_nothing_and_writes_no_stderr(capsys):
    run_cell(TESTS["decode-visible"], run_cell(STRIPS, solved.solutions(MASTER)))
    printed = capsys.readouterr()
    assert "practice cases failed" in printed.out and not printed.err


def test_a_known_mistake_is_named():
    source = "def best_pair(counts):\n    return max(counts, key=counts.get)"
    assert "Likely cause (first-seen-wins-ties)" in shown("best_pair", source)


@pytest.mark.parametrize("execution", ["autograde", "validate"])
def test_it_does_not_run_under_nbgrader(execution, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", execution)
    assert "practice" not in shown("decode", STRIPS)


def test_only_the_first_function_at_fault_is_blamed():
    source = "def merge_pair(word, pair):\n    return word"
    advice = shown("train_bpe", source).partition("train_bpe: example")[0].splitlines()[1:]
    assert len(advice) == 1 and advice[0].startswith("  Fix merge_pair first")


def test_a_list_for_a_tuple_is_named_where_it_is():
    assert "passes, but it returns a list" in shown("merge_pair", AS_LIST)
    assert "Fix merge_pair first: it returns a list" in shown("train_bpe", AS_LIST)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:500],
        lambda text: "[]",
        lambda text: text.replace('"format": 2', '"format": 3'),
        lambda text: text.replace('"returns":"', '"returns":"?'),
    ],
)
def test_a_damaged_file_is_named_and_the_examples_still_pass(file, damage):
    file.write_text(damage(file.read_text("utf-8")), "utf-8")
    first, second, _ = shown("decode").splitlines()
    assert first.endswith("examples passed.") and "practice.json cannot be read" in second


def test_no_file_and_another_chapters_file_are_passed_over(file):
    shutil.copy(COURSE.path("release", "01-text") / file.name, file)
    with_another = shown("decode")
    file.unlink()
    assert with_another == shown("decode") and "practice" not in with_another


def test_a_real_kernel_survives_an_endless_loop_and_numbers_lines_as_the_cell_does():
    endless = "\n\ndef encode_word(word, merges):\n    i = 0\n    while i < len(merges):\n"
    endless += "        word = merge_pair(word, merges[i])\n    return word"
    sources = ["from tokencourse.checks import check, example\nWord = Pair = tuple"]
    sources += [c.source for c in MASTER.notebook.cells if grade_id(c) == "merge_pair"]
    cells = map(nbformat.v4.new_code_cell, [*sources, endless, TESTS["encode_word-visible"]])
    notebook = nbformat.v4.new_notebook(cells=list(cells))
    NotebookClient(notebook, timeout=120, allow_errors=True).execute()
    *printed, error = notebook.cells[-1].outputs
    assert "endless loop, at line 5: while i < len(merges):" in error.evalue
    assert "line 6: word = merge_pair" in "".join(output.text for output in printed)
    assert {output.name for output in printed} == {"stdout"}
