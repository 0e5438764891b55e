"""What several exercises of this chapter use."""

from random import Random

import numpy as np

from tokencourse import gpt2_tensor
from tokengrader.exercises import Tolerance
from tokengrader.exercises.positions.reference import Array
from tokengrader.exercises.samples import english_passage
from tokengrader.oracles.tiktoken_bytes import published

# Each accepts an answer that was worked in float32 throughout. There an angle of 1,000 radians
# is out by a few parts in 10,000, and so is its sine; a score adds up 32 such errors.
RATES = Tolerance(relative=1e-4, absolute=0)
SUMS = Tolerance(relative=1e-5, absolute=1e-5)
TURNS = Tolerance(relative=0, absolute=2e-3)
SCORES = Tolerance(relative=0, absolute=5e-3)

BASE = 10_000.0
LIMIT = 1024  # the rows of GPT-2's position table


def numbers(random: Random, *shape: int) -> Array:
    """Return an array of random tenths from -0.9 to 0.9, which read well in feedback.

    It has no zero, which could hide a wrong rotation.
    """
    tenths = [tenth / 10 for tenth in range(-9, 10) if tenth]
    return np.array(random.choices(tenths, k=int(np.prod(shape)))).reshape(shape)


def real_rows(random: Random, count: int, width: int) -> Array:
    """Some columns of GPT-2's token table, for `count` tokens of real text."""
    ids = published("gpt2").encode_ordinary(english_passage(random, 100 + 10 * count))[:count]
    start = random.randrange(768 - width)
    return gpt2_tensor("wte.weight")[ids, start : start + width].clip(-1, 1)


def busiest_columns(random: Random, count: int) -> list[int]:
    """Choose some of the columns of GPT-2's position table that vary most.

    Most of its columns hardly change, and would let a wrong row pass.
    """
    spread = gpt2_tensor("wpe.weight").std(axis=0)
    return random.sample(sorted(np.argsort(-spread)[:32].tolist()), count)
