"""The reference of 10-prediction agrees with its oracles, and the solutions deliver the payoffs."""

import contextlib
import io
import json
import math
import os
import subprocess
import sys
from itertools import product
from random import Random

import numpy as np
import outlines_core
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from support.chapters import COURSE, solutions
from tokencourse import load_tokenizer
from tokencourse.data import fetch
from tokencourse.models import gpt2 as model
from tokengrader.exercises.prediction import oracles, reference
from tokengrader.exercises.prediction.shared import early_gpt2, random_pieces

pytestmark = pytest.mark.xdist_group("whole-gpt2")

CHAPTER = "10-prediction"
CELLS = {cell.id: cell.source for cell in COURSE.master(CHAPTER).notebook.cells}
PAYOFFS = ["gpt2", "measure", "heal", "template", "format"]
ids_below_5 = st.lists(st.integers(0, 4), max_size=12)


@given(ids_below_5, st.integers(1, 5))
def test_windows_predict_each_token_once_from_the_one_before(ids, length):
    windows = reference.prediction_windows(ids, length, 9)
    assert [id_ for _, targets in windows for id_ in targets] == ids
    assert [id_ for inputs, _ in windows for id_ in inputs] == [9, *ids][:-1]
    assert len(windows) == math.ceil(len(ids) / length)


@pytest.mark.parametrize("sample", oracles.SAMPLES)
def test_log_softmax_and_bits_per_byte_are_pytorchs(sample):
    logits = np.array(sample.logits)
    assert np.allclose(reference.log_softmax(logits), sample.log_softmax, rtol=0, atol=1e-5)
    bits = reference.bits_per_byte(logits, sample.targets, sample.vocabulary)
    assert bits == pytest.approx(sample.bits_per_byte, abs=1e-6)


@given(ids_below_5)
def test_the_bigram_probabilities_of_all_texts_of_one_length_add_up_to_one(training):
    texts = map(list, product(range(5), repeat=2))
    total = sum(math.exp(sum(reference.bigram_log_probs(training, ids, 5))) for ids in texts)
    assert total == pytest.approx(1)


def test_healing_leaves_the_start_of_the_whole_texts_tokens():
    vocabulary, tokenizer = early_gpt2()
    text = "The government of the people will have a new school"
    whole, unhealed = tokenizer.encode(text), 0
    for end in range(len("The "), len(text)):
        ids = tokenizer.encode(text[:end])
        kept, tail = reference.heal_prompt(ids, vocabulary)
        assert reference.spelled(kept, vocabulary) + tail == text[:end].encode()
        assert kept == whole[: len(kept)]
        assert whole[len(kept)] in reference.continuations(vocabulary, tail)
        unhealed += ids != whole[: len(ids)]
    assert unhealed > 30


def chain(*steps):
    moves = dict(enumerate({bytes([b]): end for b in step} for step, end in steps))
    return moves | {end: {} for _, end in steps if end not in moves}


DIGITS = b"0123456789"
FORMATS = {
    " [0-9]{4}": (chain((b" ", 1), *((DIGITS, n) for n in range(2, 6))), {5}),
    "( the)+": (chain((b" ", 1), (b"t", 2), (b"h", 3), (b"e", 4), (b" ", 1)), {4}),
    "[a-m]*": (chain((b"abcdefghijklm", 0)), {0}),
    "(a|é)+": ({0: {b"a": 2, b"\xc3": 1}, 1: {b"\xa9": 2}, 2: {b"a": 2, b"\xc3": 1}}, {2}),
}


@pytest.mark.parametrize("pattern", FORMATS)
def test_masks_are_those_of_outlines_in_every_state(pattern):
    (moves, finals), (vocabulary, _) = FORMATS[pattern], early_gpt2()
    end = vocabulary.index(b"")
    known = outlines_core.Vocabulary(end, {piece: [i] for i, piece in enumerate(vocabulary[:end])})
    index = outlines_core.Index(pattern, known)
    waiting, seen = {(0, index.get_initial_state())}, set()
    while waiting:
        seen.add(pair := waiting.pop())
        ours, theirs = pair
        allowed = reference.allowed_tokens(vocabulary, moves, finals, ours)
        expected = set(index.get_allowed_tokens(theirs))
        # outlines-core leaves out a single byte that goes from a final state to one that is not,
        # such as the space after " the". The next test shows that those belong.
        leaving = {i for i, to in allowed.items() if len(vocabulary[i]) == 1 and to not in finals}
        assert expected <= set(allowed) <= expected | (leaving if ours in finals else set())
        waiting |= {(allowed[i], index.get_next_state(theirs, i)) for i in expected - {end}} - seen


@pytest.mark.parametrize("pattern", FORMATS)
def test_masks_are_the_partial_matches_of_regex(pattern):
    (moves, finals), (vocabulary, _) = FORMATS[pattern], early_gpt2()
    compiled, texts = regex.compile(pattern.encode()), {0: b""}
    for state in moves:
        text, allowed = texts[state], reference.allowed_tokens(vocabulary, moves, finals, state)
        fits = [compiled.fullmatch(text + piece, partial=bool(piece)) for piece in vocabulary]
        assert list(allowed) == [id_ for id_, fit in enumerate(fits) if fit]
        texts |= {to: text + vocabulary[id_] for id_, to in allowed.items()}


@pytest.mark.parametrize("seed", range(20))
def test_decoding_finishes_exactly_when_the_budget_allows(seed):
    random = Random(seed)
    vocabulary, word = random_pieces(random, "ab", 6), bytes(random.choices(b"ab", k=7))
    moves = chain(*((word[at : at + 1], at + 1) for at in range(7)))
    index = {state: reference.allowed_tokens(vocabulary, moves, {7}, state) for state in moves}
    needed = reference.tokens_to_finish(index, {7})

    def fewest(rest):
        after = [rest[len(piece) :] for piece in vocabulary if rest.startswith(piece)]
        return 1 + min(map(fewest, after)) if rest else 0

    def decode(budget):
        state, text = 0, b""
        for left in range(budget, 0, -1):
            logits = np.array([random.random() for _ in vocabulary])
            id_ = reference.choose_token(logits, index[state], needed, left)
            state, text = index[state][id_], text + vocabulary[id_]
        return text

    assert decode(fewest(word)) == word
    with pytest.raises(ValueError, match="budget"):
        decode(fewest(word) - 1)


@pytest.fixture(scope="module")
def notebook():
    """The names and the printed text of the solved notebook, after its cells that run GPT-2."""
    fetch("gpt2-rest")
    names, printed = dict(solutions(CHAPTER)), io.StringIO()
    with contextlib.redirect_stdout(printed):
        for cell in PAYOFFS:
            exec(CELLS[cell], names)
    return names, printed.getvalue()


def test_the_numpy_model_gives_pytorchs_logits():
    ids = load_tokenizer("gpt2").encode(oracles.PROMPT)
    for logits in (model.next_logits(ids), model.logits(ids)[-1]):
        best = {int(id_): logits[id_] for id_ in np.argsort(-logits)[:5]}
        assert best == pytest.approx(oracles.BEST_LOGITS, abs=1e-3)


def test_bits_per_byte_are_pytorchs_for_the_real_model(notebook):
    names, _ = notebook
    assert names["PYTORCH"] == oracles.PASSAGE_BITS_PER_BYTE
    assert names["yours"] == pytest.approx(oracles.PASSAGE_BITS_PER_BYTE, abs=1e-5)


def test_a_log_softmax_by_logaddexp_gives_pytorchs_figure_too(notebook):
    # The reference uses `np.logaddexp.reduce`, whose running total drifts in float32.
    names, _ = notebook
    targets = [id_ for _, targets in names["windows"] for id_ in targets]
    figure = reference.bits_per_byte(names["logits"], targets, names["vocabulary"])
    assert figure == pytest.approx(oracles.PASSAGE_BITS_PER_BYTE, abs=1e-5)


def test_healing_repairs_a_prompt_that_ends_in_a_space(notebook):
    rows = [line for line in notebook[1].splitlines() if line.startswith(("as typed", "healed"))]
    endings = ["[␣United][␣States]", "[␣http][://]", "[␣new][␣government]"]
    for typed, healed, ending in zip(rows[::2], rows[1::2], endings, strict=True):
        assert healed.endswith(ending)
        assert not typed.endswith(ending)


def test_the_mask_forces_the_real_model_to_write_json(notebook):
    free, masked, short = (line.partition(":")[2] for line in notebook[1].splitlines()[-3:])
    assert json.loads(masked.strip(" '")) == {"country": "France", "capital": "Paris"}
    assert list(json.loads(short.strip(" '"))) == ["country", "capital"]
    assert "country" not in free


@pytest.mark.parametrize(
    ("variables", "words"),
    [({}, "`tokencourse data gpt2-wte"), ({"NBGRADER_EXECUTION": "autograde"}, "leaves it out")],
)
def test_the_payoff_cells_fetch_no_weights(variables, words, tmp_path):
    (tmp_path / "tiktoken").symlink_to(fetch("gpt2").parent)
    (tmp_path / "sotu").symlink_to(fetch("sotu").parent)
    script = "\n".join(CELLS[cell] for cell in ["setup", *PAYOFFS])
    environment = os.environ | variables | {"TOKENCOURSE_DATA": str(tmp_path)}
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (result.returncode, result.stderr, result.stdout.count(words)) == (0, "", 3)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["sotu", "tiktoken"]
