"""The hidden cases and known mistakes of `cosine_similarities`."""

from random import Random
from typing import Any

import numpy as np

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.embeddings import reference
from tokengrader.exercises.embeddings.oracles import gpt2_rows
from tokengrader.exercises.embeddings.reference import Array, unit
from tokengrader.exercises.embeddings.shared import ROUNDING, random_table, real_ids, rows

COSINE_SIMILARITIES = Exercise(
    "cosine_similarities", reference.cosine_similarities, tolerance=ROUNDING
)


@COSINE_SIMILARITIES.group("rows of different lengths")
def different_lengths(random: Random) -> Inputs:
    yield rows([3, 4], [6, 8], [-4, 3], [-3, -4]), np.array([3.0, 4.0])
    for size, width in [(1, 3), (3, 3), (6, 2), (4, 7), (3, 1)]:
        yield random_table(random, size, width), random_table(random, 1, width)[0]
    yield rows([0.3, 0.4], [0.5, 0]), np.array([0, 0.5])


@COSINE_SIMILARITIES.group("zero vectors")
def zero_vectors(random: Random) -> Inputs:
    yield rows([0, 0], [1, 1], [1, -1]), np.array([2.0, 0.0])
    yield rows([3e-4, 4e-4], [0, 0], [4, 3]), np.array([1.0, 0.0])  # short is not zero
    yield random_table(random, 2, 3), np.zeros(3)
    table = random_table(random, 5, 3)
    table[random.randrange(5)] = 0
    yield table, random_table(random, 1, 3)[0]


@COSINE_SIMILARITIES.group("GPT-2's rows")
def real_cosines(random: Random) -> Inputs:
    for count in (4, 20):
        first, *others = real_ids(random, count)
        yield gpt2_rows(others), gpt2_rows([first])[0]


@COSINE_SIMILARITIES.for_practice
def more_practice(random: Random) -> Inputs:
    yield np.array([[1.0, 0.0], [0.0, 0.0], [0.3, -0.4]]), np.array([0.6, 0.8])


@COSINE_SIMILARITIES.mistake
def plain_dot_product(table: Array, vector: Array) -> Any:
    """These are dot products, which grow with the vectors' lengths. Divide by both lengths."""
    return table @ vector


@COSINE_SIMILARITIES.mistake
def forgets_the_vectors_length(table: Array, vector: Array) -> Any:
    """You divide by the length of each row, but not by the length of `vector`."""
    return unit(table) @ vector


@COSINE_SIMILARITIES.mistake
def one_length_for_the_table(table: Array, vector: Array) -> Any:
    """Every row is divided by one number, the length of the whole table. Divide each row by its own
    length."""
    return table @ unit(vector) / np.linalg.norm(table)


@COSINE_SIMILARITIES.mistake
def divides_by_zero(table: Array, vector: Array) -> Any:
    """A zero vector gives NaN, since its length is 0. Its similarity to anything should be 0."""
    with np.errstate(invalid="ignore"):
        return table @ vector / np.linalg.norm(table, axis=1) / np.linalg.norm(vector)


@COSINE_SIMILARITIES.mistake
def guards_only_the_rows(table: Array, vector: Array) -> Any:
    """A row of zeros is handled, but a `vector` of zeros gives nan. Its length is 0 too, and its
    similarities should all be 0."""
    with np.errstate(invalid="ignore"):
        return unit(table) @ vector / np.linalg.norm(vector)
