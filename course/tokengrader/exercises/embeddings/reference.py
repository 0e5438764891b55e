"""The embedding table: reading it, searching it and training it. All arithmetic is in float64."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def lookup(table: Array, ids: Array) -> Array:
    """Return the table's row for each id. Raise ValueError for an id outside the table."""
    strays = ids[ids != ids.astype(np.int64).clip(0, len(table) - 1)]
    if strays.size:
        raise ValueError(f"a table of {len(table)} rows has no id {strays[0]}")
    return np.take(table, ids, axis=0)


def one_hot_lookup(table: Array, ids: Array) -> tuple[Array, Array]:
    """Return the one-hot vectors of the ids, and the rows that they pick."""
    return np.equal.outer(ids, np.arange(len(table))).astype(float), lookup(table, ids)


def count_parameters(vocab_size: int, width: int, tied: bool, multiple: int) -> int:
    """Count the numbers in the input and output tables, with rows padded to a `multiple`."""
    return (vocab_size + -vocab_size % multiple) * width * (1 if tied else 2)


def add_token(table: Array, old_ids: Sequence[int]) -> tuple[Array, int]:
    """Return the table with one more row, and its id.

    The row is the mean of the rows of `old_ids`, or of all rows if there are none.
    """
    uses = np.bincount(old_ids, minlength=len(table)) if len(old_ids) else np.ones(len(table))
    return np.concatenate([table, [uses @ table / uses.sum()]]), len(table)


def cosine_similarities(table: Array, vector: Array) -> Array:
    cosines: Array = unit(table) @ unit(vector)
    return cosines


def unit(vectors: Array) -> Array:
    """Each vector scaled to length 1. A zero vector stays as it is."""
    wide = np.asarray(vectors, dtype=float)
    lengths = np.sqrt((wide * wide).sum(axis=-1, keepdims=True))
    scaled: Array = wide / np.where(lengths, lengths, 1)
    return scaled


def ranked(scores: Array, left_out: Sequence[int]) -> list[int]:
    """Ids from the highest score to the lowest."""
    order = np.argsort(-scores, kind="stable")
    return [int(token_id) for token_id in order[~np.isin(order, left_out)]]


def neighbours(table: Array, token_id: int, k: int) -> list[int]:
    """Return the ids of the `k` other rows with the highest cosine to this token's row."""
    return ranked(cosine_similarities(table, table[token_id]), [token_id])[:k]


def analogy_target(table: Array, a: int, b: int, c: int) -> Array:
    """Return row b minus row a plus row c."""
    target: Array = np.array([-1.0, 1.0, 1.0]) @ table[[a, b, c]]
    return target


def analogy(table: Array, a: int, b: int, c: int) -> int:
    """Return the id, other than a, b and c, whose row is nearest to `analogy_target`."""
    return ranked(cosine_similarities(table, analogy_target(table, a, b, c)), [a, b, c])[0]


def lookup_gradient(ids: Array, upstream: Array, vocab_size: int) -> Array:
    """Return the gradient for the table: each row sums the upstream vectors of its id."""
    width = upstream.shape[-1]
    cells = ids.reshape(-1, 1).astype(np.int64) * width + np.arange(width)
    totals = np.bincount(cells.ravel(), upstream.ravel(), minlength=vocab_size * width)
    return totals.reshape(vocab_size, width).astype(float)


def skipgram_loss(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: Sequence[int]
) -> float:
    """Return the negative-sampling loss of one pair of words and its negatives."""
    scores = outputs.astype(float) @ inputs[centre]
    return float(np.logaddexp(0, [-scores[context], *scores[list(negatives)]]).sum())


def skipgram_step(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: Sequence[int], rate: float
) -> tuple[Array, Array]:
    """Return new input and output tables, after one gradient step on `skipgram_loss`."""
    chances = (1 + np.tanh(outputs.astype(float) @ inputs[centre] / 2)) / 2
    slopes = chances * np.bincount([context, *negatives], minlength=len(outputs))
    slopes[context] -= 1
    moved = inputs.astype(float)
    moved[centre] -= rate * slopes @ outputs
    return moved, outputs - rate * np.outer(slopes, inputs[centre])
