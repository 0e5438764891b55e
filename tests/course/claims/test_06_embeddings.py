"""The general claims of lesson 6."""

import numpy as np
import pytest

from support.claims import lesson_names
from tokencourse import gpt2_tensor, load_tokenizer
from tokencourse.models.gpt2 import run_blocks


def encode(text):
    return load_tokenizer("gpt2").encode(text)


def directions(ids):
    rows = gpt2_tensor("wte.weight")[ids]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def cosine(first, second):
    left, right = directions(encode(first) + encode(second))
    return left @ right


def test_a_lookup_equals_a_product_with_a_one_hot_vector():
    table, ids = gpt2_tensor("wte.weight")[:100], [7, 0, 7, 99]
    assert np.array_equal(np.eye(100)[ids] @ table, table[ids])


def test_neighbouring_ids_are_hardly_more_alike_than_any_two_and_neither_score_0():
    ids, others = np.random.RandomState(0).randint(0, 50_000, (2, 1_000))
    unrelated = np.vecdot(directions(ids), directions(others)).mean()
    adjacent = np.vecdot(directions(ids), directions(ids + 1)).mean()
    assert unrelated > 0.2
    assert adjacent == pytest.approx(unrelated, abs=0.02)


@pytest.mark.parametrize(
    "pair", [(" good", " bad"), (" cheap", " expensive"), (" hot", " cold"), (" up", " down")]
)
def test_opposites_are_near(pair):
    assert cosine(*pair) > 0.55


def test_pieces_that_training_hardly_saw_are_near_each_other_too():
    assert cosine(" SolidGoldMagikarp", " RandomRedditorWithNo") > cosine(" cat", " dog")


@pytest.mark.parametrize(("rate", "falls"), [(0.05, True), (0.25, False)])
def test_the_loss_falls_only_if_the_learning_rate_is_small_enough(rate, falls):
    lesson = lesson_names("06-embeddings", "slopes")
    start = np.zeros(2)
    after = start - rate * lesson["slopes"](start)
    assert (lesson["loss"](after) < lesson["loss"](start)) == falls


def test_a_vector_depends_on_the_earlier_tokens_and_not_on_the_later_ones():
    texts = ["The bank was muddy", "The bank was bankrupt", "A bank was muddy"]
    muddy, bankrupt, other = (run_blocks(encode(text)).vectors[:, 1] for text in texts)
    assert np.allclose(muddy, bankrupt, atol=1e-4)
    assert np.array_equal(muddy[0], other[0])
    assert not np.allclose(muddy[2], other[2], atol=0.1)
