"""The hidden cases and known mistakes of `alibi_bias`."""

from random import Random

import numpy as np

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.positions import reference
from tokengrader.exercises.positions.reference import alibi_slopes
from tokengrader.exercises.positions.shared import LIMIT, SUMS

ALIBI_BIAS = Exercise("alibi_bias", reference.alibi_bias, tolerance=SUMS)


@ALIBI_BIAS.group("one head")
def bias_of_one_head(random: Random) -> Inputs:
    for slope, length in ((0.5, 1), (1.0, 2), (0.25, 3), (random.randint(1, 9) / 10, 6)):
        yield np.array([slope]), length, 0


@ALIBI_BIAS.group("several heads")
def bias_of_several_heads(random: Random) -> Inputs:
    for heads, length in ((2, 2), (3, 3), (4, 2), (12, random.randint(8, 20))):
        yield alibi_slopes(heads), length, 0


@ALIBI_BIAS.group("after cached tokens")
def bias_after_a_cache(random: Random) -> Inputs:
    yield from [(np.array([0.5]), 1, 1), (np.array([1.0]), 2, 1)]
    yield alibi_slopes(8), 1, random.randint(900, LIMIT - 1)
    for _ in range(4):
        yield alibi_slopes(random.randint(1, 6)), random.randint(2, 5), random.randint(1, 9)


@ALIBI_BIAS.mistake
def rewards_distance(slopes: np.ndarray, length: int, offset: int) -> np.ndarray:
    """Your bias grows with distance, so the oldest token would win. It is a penalty: 0 for the
    token itself, and negative further back."""
    back = np.arange(offset, offset + length)[:, None] - np.arange(offset + length)
    return np.where(back >= 0, slopes[:, None, None] * back, -np.inf)


@ALIBI_BIAS.mistake
def sees_the_future(slopes: np.ndarray, length: int, offset: int) -> np.ndarray:
    """Keys after the query get only a penalty, so the model could read the token that it has to
    predict. They need minus infinity."""
    back = np.arange(offset, offset + length)[:, None] - np.arange(offset + length)
    return np.asarray(-slopes[:, None, None] * abs(back))


@ALIBI_BIAS.mistake
def hides_a_token_from_itself(slopes: np.ndarray, length: int, offset: int) -> np.ndarray:
    """A token may look at itself, with a bias of 0. Otherwise the first token would have nothing
    to look at."""
    back = np.arange(offset, offset + length)[:, None] - np.arange(offset + length)
    return np.where(back > 0, -slopes[:, None, None] * back, -np.inf)


@ALIBI_BIAS.mistake
def distance_ignores_the_offset(slopes: np.ndarray, length: int, offset: int) -> np.ndarray:
    """Your mask allows for the cache, but your distances do not. Row `i` is the query at position
    `offset + i`: measure from there."""
    back = np.arange(length)[:, None] - np.arange(offset + length)
    return np.where(back + offset >= 0, -slopes[:, None, None] * back, -np.inf)


@ALIBI_BIAS.mistake
def queries_start_at_zero(slopes: np.ndarray, length: int, offset: int) -> np.ndarray:
    """The keys start at position 0, but the queries are the new tokens. The first of them stands
    at `offset`, and can see the whole cache."""
    back = np.arange(length)[:, None] - np.arange(offset + length)
    return np.where(back >= 0, -slopes[:, None, None] * back, -np.inf)


@ALIBI_BIAS.mistake
def mask_ignores_the_offset(slopes: np.ndarray, length: int, offset: int) -> np.ndarray:
    """Your distances use the offset, but your mask does not, so it hides tokens that came earlier.
    A query sees every key up to its own position."""
    back = np.arange(offset, offset + length)[:, None] - np.arange(offset + length)
    return np.where(back >= offset, -slopes[:, None, None] * back, -np.inf)
