"""The hidden cases and known mistakes of `make_batch`."""

from random import Random

import numpy as np

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.own_model.reference import Array, make_batch

MAKE_BATCH = Exercise("make_batch", make_batch)


def text(random: Random, size: int) -> Array:
    """Return `size` different ids, so that a wrong position shows in the answer."""
    return np.array(random.sample(range(10, 99), size))


@MAKE_BATCH.group("inside the text")
def inside(random: Random) -> Inputs:
    for length, count in [(1, 1), (2, 1), (2, 3), (3, 2), (4, 3)]:
        positions = sorted(random.sample(range(length, 9), count))
        yield text(random, 9), np.array(positions), length, 0


@MAKE_BATCH.group("positions in any order, and repeated")
def any_order(random: Random) -> Inputs:
    for positions in ([6, 3], [4, 4], [5, 2, 6, 2]):
        yield text(random, 7), np.array(positions), 2, 0


@MAKE_BATCH.group("near the start", weight=2)
def near_the_start(random: Random) -> Inputs:
    for size, positions, length in [(4, [0], 1), (5, [1, 4], 3), (6, [2, 0, 3], 3), (2, [1, 0], 5)]:
        yield text(random, size), np.array(positions), length, random.randint(1, 9)
    yield text(random, 1), np.array([0]), 2, 0
    yield np.array([0, 5, 0, 7]), np.array([1, 3]), 2, random.randint(100, 999)


@MAKE_BATCH.mistake
def context_holds_the_target(
    ids: Array, positions: Array, length: int, start_id: int
) -> tuple[Array, Array]:
    """Each context ends with its own target, so the model would only learn to copy. A context
    stops just before its position."""
    contexts, targets = make_batch(ids, positions, length, start_id)
    return np.column_stack([contexts[:, 1:], targets]), targets


@MAKE_BATCH.mistake
def wraps_round(ids: Array, positions: Array, length: int, start_id: int) -> tuple[Array, Array]:
    """Near the start, your contexts hold tokens from the end of the text. A negative index counts
    from the end: put `start_id` in those places."""
    return ids[positions[:, None] + np.arange(-length, 0)], ids[positions]


@MAKE_BATCH.mistake
def pads_with_zero(ids: Array, positions: Array, length: int, start_id: int) -> tuple[Array, Array]:
    """You fill the places before the text with 0. Fill them with `start_id`."""
    return make_batch(ids, positions, length, 0)


@MAKE_BATCH.mistake
def newest_first(ids: Array, positions: Array, length: int, start_id: int) -> tuple[Array, Array]:
    """Your contexts run backwards. Keep the order of the text, with the oldest token first."""
    contexts, targets = make_batch(ids, positions, length, start_id)
    return contexts[:, ::-1], targets
