"""The hidden cases and known mistakes of `alibi_slopes`."""

from random import Random

import numpy as np

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.positions import reference
from tokengrader.exercises.positions.shared import RATES

ALIBI_SLOPES = Exercise("alibi_slopes", reference.alibi_slopes, tolerance=RATES)


@ALIBI_SLOPES.group("a few heads, a power of two")
def few_heads(random: Random) -> Inputs:
    yield from [(1,), (2,), (4,), (8,)]


@ALIBI_SLOPES.group("many heads, a power of two")
def many_heads(random: Random) -> Inputs:
    yield from [(16,), (32,), (64,), (128,)]


@ALIBI_SLOPES.group("other numbers of heads", weight=2)
def other_heads(random: Random) -> Inputs:
    for heads in (3, 5, 6, 7, 12, 15, 112, random.randint(17, 31), random.randint(33, 63)):
        yield (heads,)


@ALIBI_SLOPES.mistake
def first_slope_is_one(heads: int) -> np.ndarray:
    """Your slopes start at 1, a step too early. The formula counts heads from 1, so that for a
    power of two the last slope is 1/256."""
    n = 2 ** int(np.log2(heads))
    steps = np.concatenate([np.arange(n), np.arange(heads - n)])
    return np.asarray(2 ** (-8 * steps / n))


@ALIBI_SLOPES.mistake
def slopes_always_halve(heads: int) -> np.ndarray:
    """Halving is right for 8 heads only. With more heads the steps are finer, and with fewer they
    are coarser."""
    return 0.5 ** np.arange(1, heads + 1)


@ALIBI_SLOPES.mistake
def one_rule_for_any_count(heads: int) -> np.ndarray:
    """The formula for powers of two is used for every number of heads. For other numbers, start
    from the power of two below, and take the rest from the list for the power above."""
    return 2 ** (-8 * np.arange(1, heads + 1) / heads)


@ALIBI_SLOPES.mistake
def repeats_slopes(heads: int) -> np.ndarray:
    """Your extra heads repeat slopes that are already in use. From the longer list take the 1st,
    3rd, 5th, ..., whose Python indices are even."""
    n = 2 ** int(np.log2(heads))
    return np.resize(2 ** (-8 * np.arange(1, n + 1) / n), heads)


@ALIBI_SLOPES.mistake
def sorts_the_slopes(heads: int) -> np.ndarray:
    """The slopes are right, but each belongs to one head, so their order matters. The extra ones
    go at the end."""
    n = 2 ** int(np.log2(heads))
    steps = np.concatenate([np.arange(1, n + 1), np.arange(heads - n) + 0.5])
    return np.asarray(2 ** (-8 * np.sort(steps) / n))


@ALIBI_SLOPES.mistake
def takes_consecutive_extra_slopes(heads: int) -> np.ndarray:
    """The extra heads get the first slopes of the longer series, so some repeat a slope that is
    already in use. Take every other one."""
    n = 2 ** int(np.log2(heads))
    steps = np.concatenate([np.arange(1, n + 1), np.arange(1, heads - n + 1) / 2])
    return np.asarray(2 ** (-8 * steps / n))
