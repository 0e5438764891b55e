"""What several exercises of this chapter use."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from math import prod
from random import Random
from typing import Any

import numpy as np

from tokengrader.exercises import Tolerance
from tokengrader.exercises.embeddings.oracles import gpt2_ids, table_slice
from tokengrader.exercises.embeddings.reference import Array, ranked
from tokengrader.exercises.samples import english_passage

MARGIN = 1e-3  # between cosines; float32 is a thousand times finer

# Wide enough for float32 in any order of summation.
ROUNDING = Tolerance(relative=1e-4, absolute=1e-5)

GPT2 = "GPT-2's table"
NUDGING = "finite differences"

# Each word is one token. In a family, word 0 is to 1 as 2 is to 3, and so on.
FAMILIES = (
    " man woman king queen boy girl father mother uncle aunt",
    " France Paris Japan Tokyo Italy Rome Spain Madrid Egypt Cairo",
    " walk walked play played go went see saw take took",
    " big bigger small smaller good better fast faster old older",
)


def rows(*values: Sequence[float]) -> Array:
    """Return a table of floats with these rows."""
    return np.array(values, dtype=float)


def random_table(random: Random, size: int, width: int) -> Array:
    """Return a random table whose rows differ much in length.

    Its numbers are quarters, so that feedback is easy to read.
    """
    quarters = [number / 4 for number in range(-8, 9) if number]
    values = np.reshape(random.choices(quarters, k=size * width), (size, width))
    table: Array = values * np.reshape(random.choices([1, 2, 4], k=size), (size, 1))
    return table


def random_ids(random: Random, vocab_size: int, *shape: int) -> Array:
    return np.array(random.choices(range(vocab_size), k=prod(shape)), dtype=np.int64).reshape(shape)


def take(
    count: int, draw: Callable[[], tuple[Any, ...]], is_fair: Callable[..., bool]
) -> Iterator[tuple[Any, ...]]:
    """The first `count` fair draws."""
    drawn = (draw() for _ in range(100 * count))
    return islice((args for args in drawn if is_fair(*args)), count)


def is_clear(scores: Array, left_out: list[int], places: int) -> bool:
    """Tell whether each of the first `places` scores leads the next by more than `MARGIN`."""
    leaders = scores[ranked(scores, left_out)[: places + 1]]
    return all(higher - lower > MARGIN for higher, lower in pairwise(leaders))


def real_ids(random: Random, count: int) -> list[int]:
    """Return GPT-2's ids for a random English passage, at most `count` of them."""
    return gpt2_ids(english_passage(random, 12 * count + 60))[:count]


def family_table(random: Random, family: str) -> tuple[Array, list[int]]:
    """A family's rows among some from real text, and where in that table its words are."""
    words = gpt2_ids(family)
    table, renumbered = table_slice(words + real_ids(random, 12))
    return table, renumbered[: len(words)].tolist()
