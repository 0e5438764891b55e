"""The reference of 13-own-model agrees with its oracles, and the solutions deliver the payoff."""

import contextlib
import io
import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.chapters import COURSE, solutions
from tokengrader.exercises.own_model import oracles, reference
from tokengrader.exercises.own_model.shared import as_model, numbers, slopes

pytestmark = pytest.mark.xdist_group("own-model")

CHAPTER = "13-own-model"
CELLS = {cell.id: cell.source for cell in COURSE.master(CHAPTER).notebook.cells}


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-6)


def test_both_passes_are_pytorchs_and_agree_with_finite_differences():
    model, contexts = as_model(oracles.MODEL), np.array(oracles.CONTEXTS)
    layers = reference.forward(model, contexts)
    loss, upstream = reference.loss_and_gradient(layers["logits"], oracles.TARGETS)
    gradients = reference.backward(model, contexts, layers, upstream)
    assert_close(loss, oracles.LOSS)
    assert_close(upstream, oracles.UPSTREAM)
    for name, values in oracles.LAYERS.items():
        assert_close(layers[name], values)
    for name, values in model.items():

        def loss_at(nudged, name=name):
            logits = reference.forward(model | {name: nudged}, contexts)["logits"]
            return reference.loss_and_gradient(logits, oracles.TARGETS)[0]

        assert_close(gradients[name], oracles.GRADIENTS[name])
        assert_close(gradients[name], slopes(loss_at, values))


def test_adam_follows_pytorch_from_step_to_step():
    values, mean, square = np.array(oracles.ADAM_STATES[0])
    for step, gradient in enumerate(np.array(oracles.ADAM_GRADIENTS), start=1):
        moved = reference.adam_step(values, gradient, mean, square, step, oracles.ADAM_RATE)
        assert_close(moved, oracles.ADAM_STATES[step])
        values, mean, square = moved


@given(st.integers(0, 999), st.sampled_from([0.5, 1, 2]), st.integers(1, 5))
def test_evenly_spread_draws_choose_each_piece_by_its_probability(seed, temperature, top_k):
    logits = numbers(Random(seed), 4)
    draws = (np.arange(50) + 0.5) / 50
    chosen = Counter(reference.sample_token(logits, temperature, top_k, draw) for draw in draws)
    weights = np.exp(logits / temperature)
    weights[np.argsort(-logits, kind="stable")[top_k:]] = 0
    assert [chosen[id_] for id_ in range(4)] == pytest.approx(50 * weights / weights.sum(), abs=1)


@pytest.fixture(scope="module")
def notebook():
    """The solved notebook's names, up to the cell that trains."""
    namespace = dict(solutions(CHAPTER))
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in ("nudge", "tokenizer", "loop"):
            exec(CELLS[cell], namespace)
    return namespace


def bigram_score(notebook, tokenizer):
    training, held_out = (ids.tolist() for ids in notebook["encode_both"](tokenizer))
    bigram_log_probs = solutions("10-prediction")["bigram_log_probs"]
    nats = -sum(bigram_log_probs(training, held_out, tokenizer.get_vocab_size()))
    return nats / math.log(2) / notebook["HELD_OUT_BYTES"]


def test_the_quoted_bigram_scores_are_those_of_assignment_10(notebook):
    assert f"BIGRAM = {bigram_score(notebook, notebook['tokenizer']):.2f}\n" in CELLS["train"]
    larger = bigram_score(notebook, notebook["train_tokenizer"](4096))
    assert f"scores {larger:.2f}." in CELLS["train-result"]


@pytest.mark.parametrize("seed", [0, 1])
def test_the_network_beats_the_bigram_model(notebook, seed):
    assert "seed=0" in CELLS["train"]
    exec(CELLS["train"].replace("seed=0", f"seed={seed}"), notebook)
    assert notebook["yours"] < notebook["BIGRAM"] - 0.03
    assert notebook["yours"] == pytest.approx(1.71, abs=0.03)
