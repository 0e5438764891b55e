"""Practice prints, and never decides whether a cell passes."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from support.cells import output_of, run_cell
from support.chapters import COURSE
from tokencourse.checks import page
from tokencourse.checks.cases import Case
from tokengrader.exercises.bpe import TRAIN_BPE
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


def test_the_working_at_the_first_wrong_step_is_shown():
    source = "right = train_bpe\ndef train_bpe(words, n):\n    return right(words, n)[::-1]"
    case = Case(({tuple("low"): 5, tuple("lo"): 2}, 2), [("l", "o"), ("lo", "w")])
    [first_line, *_] = TRAIN_BPE.working(case, case.expected[::-1])
    assert first_line in shown("train_bpe", source)


@pytest.mark.parametrize("execution", ["autograde", "validate"])
def test_it_does_not_run_under_nbgrader(execution, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", execution)
    assert "practice" not in shown("decode", STRIPS)


def test_only_the_first_function_at_fault_is_blamed():
    source = "def merge_pair(word, pair):\n    return word"
    heading, advice = shown("train_bpe", source).splitlines()
    assert heading.startswith("train_bpe: example") and advice.startswith("  Fix merge_pair first")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def merge_pair(word, pair):\n    return word[99]", "a fault of its own"),
        ("def merge_pair(word, pair):\n    raise NotImplementedError()", "not attempted yet"),
        ("del merge_pair", "has not been run"),
    ],
)
def test_a_right_caller_gets_no_hint_and_no_line(source, reason):
    _, advice = shown("encode_word", source).splitlines()
    assert advice.startswith("  Fix merge_pair first") and reason in advice


def test_a_caller_that_fails_only_in_practice_is_shown_no_call():
    source = "right = merge_pair\ndef merge_pair(word, pair):\n"
    source += "    return word if len(word) > 9 else right(word, pair)"
    _, count, advice, _ = shown("encode_word", source).splitlines()
    assert count.endswith("practice cases failed.") and advice.startswith("  Fix merge_pair first")


def test_a_known_mistake_is_named_beside_a_second_fault():
    source = """
def longest_match(word, vocabulary):
    tokens, current = [], ""
    for character in word:
        if current and current + character not in vocabulary:
            tokens.append(current)
            current = ""
        current += character
    return (*tokens, current)
"""
    text = shown("longest_match", source)
    assert "Likely cause (stops-at-first-gap)" in text and "there is more to fix" in text


def test_a_mistake_that_only_looks_the_same_on_few_cases_is_not_named():
    source = """
def encode_word(word, merges):
    word = list(word)
    while found := [i for i, pair in enumerate(zip(word, word[1:])) if pair in merges]:
        word[found[0] : found[0] + 2] = [word[found[0]] + word[found[0] + 1]]
    return tuple(word)
"""
    text = shown("encode_word", source)
    assert "failed" in text and "longest piece" not in text


def test_the_site_learns_pass_or_fail_from_the_report_and_not_from_what_is_printed(file):
    def verdict(answer):
        said = []
        setup = "from tokencourse.checks import check, example"
        cells = [("setup", "setup", setup), ("answer", "decode", answer)]
        return page.run([*cells, ("test", "test", TESTS["decode-visible"])], said.append), said

    assert verdict(STRIPS)[0] == "failed"
    right = STRIPS.replace(".rstrip()", "") + "print('decode: 1 of 2 practice cases failed')"
    assert verdict(right)[0] == "passed"
    file.unlink()  # as on a site that has only the examples
    state, said = verdict(STRIPS)
    assert state == "passed" and "missing" not in "".join(said)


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


def test_a_notebook_away_from_its_practice_file_says_so_and_where_to_get_it(file):
    shutil.copy(COURSE.path("release", "01-text") / file.name, file)
    with_another = shown("decode")
    file.unlink()
    assert "has no cases for decode" in with_another
    for text in (with_another, shown("decode")):
        assert "Practice is missing" in text and "copy practice.json from the folder" in text
        assert "practice cases passed" not in text


def test_a_real_kernel_survives_an_endless_loop_and_numbers_lines_as_the_cell_does():
    endless = "\n\ndef encode_word(word, merges):\n    i = 0\n    while i < len(merges):\n"
    endless += "        word = merge_pair(word, merges[i])\n    return word"
    sources = ["from tokencourse.checks import check, example\nWord = Pair = tuple"]
    sources += [c.source for c in MASTER.notebook.cells if grade_id(c) == "merge_pair"]
    cells = map(nbformat.v4.new_code_cell, [*sources, endless, TESTS["encode_word-visible"]])
    notebook = nbformat.v4.new_notebook(cells=list(cells))
    NotebookClient(notebook, timeout=120, allow_errors=True).execute()
    [error] = notebook.cells[-1].outputs
    assert "endless loop, at line 5: while i < len(merges):" in error.evalue
    assert "line 6: word = merge_pair" in error.evalue
