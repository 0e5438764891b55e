"""The hidden cases and known mistakes of `neighbours`."""

from random import Random

import numpy as np

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.embeddings import reference
from tokengrader.exercises.embeddings.reference import Array, cosine_similarities, ranked, unit
from tokengrader.exercises.embeddings.shared import (
    FAMILIES,
    family_table,
    is_clear,
    random_table,
    rows,
    take,
)

NEIGHBOURS = Exercise("neighbours", reference.neighbours)


def has_clear_neighbours(table: Array, token_id: int, k: int) -> bool:
    """Tell whether the order of the `k` nearest rows is safe from rounding."""
    return is_clear(cosine_similarities(table, table[token_id]), [token_id], k)


@NEIGHBOURS.group("rows of one length")
def neighbours_of_one_length(random: Random) -> Inputs:
    def draw() -> tuple[Array, int, int]:
        return unit(random_table(random, 6, 3)), random.randrange(6), random.randint(1, 4)

    yield rows([1, 0], [0, 1], [0.8, 0.6], [-1, 0]), 0, 2
    yield from take(6, draw, has_clear_neighbours)


@NEIGHBOURS.group("rows of different lengths")
def neighbours_of_any_length(random: Random) -> Inputs:
    def draw() -> tuple[Array, int, int]:
        return random_table(random, 9, 3), random.randrange(9), random.randint(1, 6)

    # Row 1 has the largest dot product, row 2 is closest, and row 3 has the smallest angle.
    yield rows([1, 0], [9, 9], [1, 0.5], [5, 1]), 0, 1
    yield from take(8, draw, has_clear_neighbours)


@NEIGHBOURS.group("twins, zero rows and extremes of k")
def unusual_neighbours(random: Random) -> Inputs:
    twins = rows([2, 0], [1, 1], [2, 0], [-1, 2])
    yield from [(twins, 0, 2), (twins, 2, 2), (rows([1, 2]), 0, 3)]
    yield rows([1, 0], [-1, 1], [0, 0], [1, 1]), 0, 3
    yield rows([1, 0], [-1, 0], [-1, 1]), 0, 2
    [(table, token_id, _)] = take(
        1, lambda: (random_table(random, 4, 2), random.randrange(4), 3), has_clear_neighbours
    )
    yield from [(table, token_id, k) for k in (0, 3, 4, 10)]


@NEIGHBOURS.group("GPT-2's rows")
def real_neighbours(random: Random) -> Inputs:
    def draw() -> tuple[Array, int, int]:
        table, words = family_table(random, random.choice(FAMILIES))
        return table, random.choice(words), random.randint(3, 6)

    yield from take(4, draw, has_clear_neighbours)


@NEIGHBOURS.mistake
def ranks_by_dot_product(table: Array, token_id: int, k: int) -> list[int]:
    """You rank by dot product, which favours long rows. Rank by cosine similarity."""
    return ranked(table @ table[token_id], [token_id])[:k]


@NEIGHBOURS.mistake
def ranks_by_distance(table: Array, token_id: int, k: int) -> list[int]:
    """You rank by distance, which depends on the rows' lengths. Only the angle should count."""
    return ranked(-np.linalg.norm(table - table[token_id], axis=1), [token_id])[:k]


@NEIGHBOURS.mistake
def own_neighbour(table: Array, token_id: int, k: int) -> list[int]:
    """Every row is most like itself. Leave `token_id` out, and still return `k` others."""
    return ranked(cosine_similarities(table, table[token_id]), [])[:k]


@NEIGHBOURS.mistake
def furthest_first(table: Array, token_id: int, k: int) -> list[int]:
    """The least similar rows come first. The nearest row has the largest cosine."""
    return ranked(-cosine_similarities(table, table[token_id]), [token_id])[:k]


@NEIGHBOURS.mistake
def drops_the_first_place(table: Array, token_id: int, k: int) -> list[int]:
    """When another row points the same way, the token itself may not come first. Leave it out by
    its id, not by its place."""
    return ranked(cosine_similarities(table, table[token_id]), [])[1 : k + 1]


@NEIGHBOURS.mistake
def slices_from_minus_zero(table: Array, token_id: int, k: int) -> list[int]:
    """When `k` is 0, every other row comes back. The answer should then be empty."""
    return ranked(cosine_similarities(table, table[token_id]), [token_id])[: k or None]
