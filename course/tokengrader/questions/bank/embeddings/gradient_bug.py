"""A bug in the gradient of a lookup."""

from random import Random

import numpy as np

from tokengrader.exercises.embeddings import LOOKUP_GRADIENT
from tokengrader.exercises.embeddings.lookup_gradient import loses_repeated_ids
from tokengrader.questions import Draw, Kind, debugging
from tokengrader.questions.bank._inputs import some_ids

KIND = Kind.DEBUG


def gradient(ids: list[int], values: list[int]) -> list[int]:
    """The gradient for each row of a table with 4 rows and 1 column.

    values[i] is the gradient for the vector of the token ids[i]."""
    rows = [0, 0, 0, 0]
    for row, value in zip(ids, values, strict=True):
        rows[row] = value
    return rows


def draw(random: Random) -> Draw:
    def new_input() -> tuple[list[int], list[int]]:
        # Every text repeats an id, so that a repeat alone does not point to the key.
        twice, *once = random.sample(range(4), 3)
        return random.sample([twice, twice, *once], 4), random.sample(
            [0, 0, *some_ids(random, 2)], 4
        )

    def right(ids: list[int], values: list[int]) -> list[int]:
        found = LOOKUP_GRADIENT.reference(np.array(ids), np.array(values)[:, None], 4)
        return [int(value) for value in found[:, 0]]

    return debugging(gradient, right, new_input, loses_repeated_ids)
