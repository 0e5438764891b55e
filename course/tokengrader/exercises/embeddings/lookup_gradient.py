"""The hidden cases and known mistakes of `lookup_gradient`."""

from math import prod
from random import Random
from typing import Any

import numpy as np

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.embeddings import oracles
from tokengrader.exercises.embeddings.oracles import gpt2_rows, table_slice
from tokengrader.exercises.embeddings.reference import Array, lookup_gradient
from tokengrader.exercises.embeddings.shared import (
    NUDGING,
    ROUNDING,
    random_ids,
    random_table,
    real_ids,
    rows,
)

LOOKUP_GRADIENT = Exercise("lookup_gradient", lookup_gradient, tolerance=ROUNDING)


def gradient_case(ids: Array, upstream: Array, vocab_size: int) -> Case:
    """Return a case whose expected gradient is measured by finite differences."""
    args = ids, upstream, vocab_size
    return Case(args, oracles.lookup_gradient(*args), oracle=NUDGING)


def random_gradient(random: Random, ids: Array, vocab_size: int, width: int = 2) -> Case:
    """Return a `gradient_case` for these ids, with a random upstream gradient."""
    upstream = random_table(random, prod(ids.shape), width).reshape(*ids.shape, width)
    return gradient_case(ids, upstream, vocab_size)


@LOOKUP_GRADIENT.group("distinct ids")
def distinct_id_gradients(random: Random) -> Inputs:
    for ids in ([0], [2], [1, 0], [2, 0, 1]):
        yield random_gradient(random, np.array(ids), 3)
    yield random_gradient(random, np.array(random.sample(range(7), 4)), 7, width=3)


@LOOKUP_GRADIENT.group("repeated ids")
def repeated_id_gradients(random: Random) -> Inputs:
    yield gradient_case(np.array([1, 1]), rows([1, 2], [10, 20]), 2)
    for count in (4, 6, 12):
        yield random_gradient(random, random_ids(random, 3, count), 4)


@LOOKUP_GRADIENT.group("batches of any shape")
def batch_gradients(random: Random) -> Inputs:
    for shape in [(1, 1), (2, 2), (2, 5), (3, 1), (2, 2, 4), (0,), (2, 0)]:
        yield random_gradient(random, random_ids(random, 3, *shape), 3)


@LOOKUP_GRADIENT.group("tiktoken's ids for real text")
def real_gradients(random: Random) -> Inputs:
    for shape in [(30,), (4, 16)]:
        ids = real_ids(random, prod(shape))
        table, renumbered = table_slice(ids)
        upstream = gpt2_rows(ids[::-1])[:, :6].reshape(*shape, -1)
        yield gradient_case(renumbered.reshape(shape), upstream, len(table))


@LOOKUP_GRADIENT.mistake
def loses_repeated_ids(ids: Array, upstream: Array, vocab_size: int) -> Array:
    """Only the last use of a repeated id counts. Every use must add its share. (In NumPy, writing
    to an array of ids changes each row only once.)"""
    gradient = np.zeros((vocab_size, upstream.shape[-1]))
    gradient[ids] += upstream
    return gradient


@LOOKUP_GRADIENT.mistake
def averages_repeated_ids(ids: Array, upstream: Array, vocab_size: int) -> Any:
    """A row that is used twice affects the loss twice. Add its gradients; do not average them."""
    uses = np.bincount(ids.ravel(), minlength=vocab_size).clip(1)
    return lookup_gradient(ids, upstream, vocab_size) / uses[:, None]


@LOOKUP_GRADIENT.mistake
def adds_a_sequence_at_a_time(ids: Array, upstream: Array, vocab_size: int) -> Array:
    """In a batch, an id that repeats inside one sequence counts only once. Every token must add its
    share, whatever the shape."""
    gradient = np.zeros((vocab_size, upstream.shape[-1]))
    for token_id, share in zip(ids, upstream, strict=True):
        gradient[token_id] += share
    return gradient


@LOOKUP_GRADIENT.mistake
def stops_at_largest_id(ids: Array, upstream: Array, vocab_size: int) -> Array:
    """The gradient ends at the largest id. It has the shape of the whole table, including rows that
    the text never uses."""
    return lookup_gradient(ids, upstream, int(ids.max()) + 1)
