"""Lesson 7's general claims, on more cases than the lesson shows."""

import numpy as np
import pytest

from tokencourse import gpt2_tensor, load_tokenizer
from tokencourse.models.length_trial import hands, waves

TEXTS = [" dog bites man", "a a  b\n\n1234 a", "नमस्ते 😉"]


def outputs(vectors, causal=False):
    """All twelve heads of GPT-2's first block, as (head, token, width)."""
    projected = vectors.astype(float) @ gpt2_tensor("h.0.attn.c_attn.weight")
    queries, keys, values = projected.reshape(-1, 3, 12, 64).transpose(1, 2, 0, 3)
    weights = np.exp(queries @ keys.swapaxes(1, 2) / 8)
    if causal:
        weights *= np.tri(len(vectors))
    return weights / weights.sum(axis=2, keepdims=True) @ values


@pytest.fixture(params=TEXTS)
def rows(request):
    return gpt2_tensor("wte.weight")[load_tokenizer("gpt2").encode(request.param)]


def test_shuffling_the_inputs_only_shuffles_the_outputs(rows):
    assert np.allclose(outputs(rows[::-1]), outputs(rows)[:, ::-1])


def test_position_rows_break_that_symmetry(rows):
    places = gpt2_tensor("wpe.weight")[: len(rows)]
    assert not np.allclose(outputs(rows[::-1] + places), outputs(rows + places)[:, ::-1])


def test_a_causal_mask_leaks_order_but_not_that_of_the_earlier_tokens(rows):
    order = [*reversed(range(len(rows) - 1)), len(rows) - 1]
    plain, shuffled = outputs(rows, causal=True), outputs(rows[order], causal=True)
    assert not np.allclose(shuffled, plain[:, order])
    assert np.allclose(shuffled[:, -1], plain[:, -1])


def test_neighbours_have_similar_rows_except_at_the_two_ends():
    table = gpt2_tensor("wpe.weight")
    lengths = np.linalg.norm(table, axis=1)
    cosines = (table[1:] * table[:-1]).sum(axis=1) / lengths[1:] / lengths[:-1]
    assert np.flatnonzero(cosines < 0.9).tolist() == [0, 1022]
    assert lengths[0] > 2.5 * np.median(lengths)
    assert lengths[1023] < 0.05 * np.median(lengths)


@pytest.mark.parametrize("width", [4, 64, 768])
def test_the_dot_product_of_sinusoidal_rows_goes_by_distance_alone(width):
    table = waves(200, width).astype(float)
    products = table @ table.T
    assert np.allclose(products[50:, 50:], products[:-50, :-50], atol=1e-3)


def test_rope_scores_go_by_distance_and_direction_alone():
    query, key = np.random.default_rng(0).normal(size=(2, 64)).view(complex)
    turns = hands(5000, 64)

    def score(m, n):
        return np.vdot(key * turns[n], query * turns[m]).real

    assert score(2, 0) == pytest.approx(score(4002, 4000), abs=0.01)
    assert score(2, 0) != pytest.approx(score(0, 2), abs=0.01)


def test_nothing_turns_at_position_0():
    assert (hands(1, 64) == 1).all()


def test_keys_beyond_1024_steps_get_under_2_percent_of_the_gentlest_alibi_head():
    weights = np.exp(-np.arange(100_000) / 256)
    assert weights[1024:].sum() < 0.02 * weights.sum()
