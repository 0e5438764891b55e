"""Positions after padding and a cache."""

from random import Random

import numpy as np

from tokengrader.exercises.positions import POSITION_IDS
from tokengrader.questions import Draw, Kind, Slip, numbers, wrong_answers

KIND = Kind.TRACE
TEXT = """Two texts are padded on the left. Their attention masks are {0} and {1}, where 1 marks a
real token. Each text's positions count its real tokens, from 0. The model then writes {written}
more tokens for each text. What are the positions of the last token of each?"""


def last_positions(lengths: list[int], written: int, first: int) -> list[int]:
    """Return each row's last position id after `written` more tokens, counting from `first`."""
    return [length + written - 1 + first for length in lengths]


def draw(random: Random) -> Draw:
    width, written = random.randint(7, 9), random.randint(2, 12)
    lengths = random.sample(range(2, width), 2)
    masks = [[0] * (width - length) + [1] * length for length in lengths]
    grown = np.array([mask + [1] * written for mask in masks])
    wrong = wrong_answers(
        last_positions,
        {"lengths": lengths, "written": written, "first": 0},
        Slip("Padding takes up no positions.", lengths=[width, width]),
        Slip("The first token has position 0, not 1.", first=1),
        Slip("The written tokens have positions too.", written=0),
        Slip("The tokens are counted once.", written=2 * written),
        Slip("The first written token has the next position, not the last one again.", first=-1),
    )
    return Draw(
        TEXT.format(*map(numbers, masks), written=written),
        POSITION_IDS.reference(grown)[:, -1].tolist(),
        wrong,
        f"The texts now have {lengths[0]} + {written} and {lengths[1]} + {written} real tokens. "
        "The last position is one less.",
        lambda positions: "{} and {}".format(*positions),
        {"masks": masks, "written": written},
    )
