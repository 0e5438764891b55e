"""Bits per byte."""

import math
from random import Random

import numpy as np

from tokengrader.exercises.prediction import (
    BITS_PER_BYTE,
)
from tokengrader.questions import (
    Draw,
    Kind,
    Slip,
    code,
    decimal,
    table,
    wrong_answers,
)

KIND = Kind.COMPUTE
TEXT = """A model reads a text of three tokens, in which every character is one byte. The table
gives the probability that it gave to each.{table}How many bits per byte is that?"""
WORDS = [" a", " of", " the", " some", " small", " little", " sea", " is", " river", " boat"]


def ratio(bits: float, units: float, scale: float) -> float:
    return scale * bits / units


def draw(random: Random) -> Draw:
    pieces, bits = random.sample(WORDS, 3), [random.randint(1, 6) for _ in range(3)]
    size = len("".join(pieces))
    # The rest of each row's probability goes to a fourth piece.
    chances = np.column_stack([np.diag([0.5**n for n in bits]), [1 - 0.5**n for n in bits]])
    vocabulary = [piece.encode() for piece in [*pieces, "x"]]
    key = BITS_PER_BYTE.reference(np.log(chances + 1e-300), [0, 1, 2], vocabulary)
    wrong = wrong_answers(
        ratio,
        {"bits": sum(bits), "units": size, "scale": 1},
        Slip("Divide by the bytes, not by the tokens.", units=3),
        Slip("A space is a byte too.", units=size - 3),
        Slip("Bits use the logarithm to base 2, not the natural one.", scale=math.log(2)),
        Slip("Add up the bits. Do not take their mean first.", scale=1 / 3),
        Slip("The first token costs bits too.", bits=sum(bits[1:])),
        Slip("A probability of 1/8 costs 3 bits, not 8.", bits=sum(2**n for n in bits)),
    )
    rows = [(code(piece), f"1/{2**n}") for piece, n in zip(pieces, bits, strict=True)]
    return Draw(
        TEXT.format(table=table(["Token", "Probability"], rows)),
        key,
        [each for each in wrong if abs(each.answer - key) > 0.04],
        f"The tokens cost {' + '.join(map(str, bits))} bits, and the text has {size} bytes.",
        decimal,
        {"pieces": pieces, "bits": bits},
    )
