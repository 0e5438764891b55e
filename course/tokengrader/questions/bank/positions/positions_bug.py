"""A bug in position ids."""

from random import Random

import numpy as np

from tokengrader.exercises.positions import POSITION_IDS
from tokengrader.exercises.positions.position_ids import counts_the_padding
from tokengrader.questions import Draw, Kind, debugging

KIND = Kind.DEBUG


def positions(mask: list[int]) -> list[int]:
    """For each real token (1), the number of real tokens before it. For padding (0), 0."""
    result = []
    for column, is_real in enumerate(mask):
        result.append(column if is_real else 0)
    return result


def draw(random: Random) -> Draw:
    def new_input() -> tuple[list[int]]:
        width = random.randint(5, 12)
        real = random.randint(1, width - 1)
        before = random.choice([0, 0, random.randint(1, width - real)])
        return ([0] * before + [1] * real + [0] * (width - real - before),)

    def right(mask: list[int]) -> list[int]:
        return [int(each) for each in POSITION_IDS.reference(np.array([mask]))[0]]

    return debugging(positions, right, new_input, counts_the_padding)
