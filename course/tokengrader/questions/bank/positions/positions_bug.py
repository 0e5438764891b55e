"""A bug in position ids."""

from random import Random

import numpy as np

from tokengrader.exercises.positions import POSITION_IDS
from tokengrader.exercises.positions.position_ids import counts_the_padding
from tokengrader.questions import Draw, Kind, debugging

KIND = Kind.DEBUG


def positions(mask: list[int]) -> list[int]:
    """For each real token (1), the number of real tokens before it. For padding (0), 0."""
    result, first = [], mask.index(1)
    for column, is_real in enumerate(mask):
        result.append(column - first if is_real else 0)
    return result


def draw(random: Random) -> Draw:
    def new_input() -> tuple[list[int]]:
        before, after = random.sample(range(4), 2)
        text = [1] * random.randint(3, 6)
        if random.random() < 0.3:
            text.insert(random.randrange(1, len(text)), 0)
        return ([0] * before + text + [0] * after,)

    def right(mask: list[int]) -> list[int]:
        return [int(each) for each in POSITION_IDS.reference(np.array([mask]))[0]]

    return debugging(positions, right, new_input, counts_the_padding)
