"""Cosine similarity."""

import math
from random import Random

import numpy as np

from tokengrader.exercises.embeddings import (
    COSINE_SIMILARITIES,
)
from tokengrader.questions import (
    Draw,
    Kind,
    Slip,
    Wrong,
    decimal,
    numbers,
    require,
    wrong_answers,
)

KIND = Kind.COMPUTE
TEXT = "What is the cosine similarity of the rows {} and {}?"
ROWS = [(1, 2, 2), (2, 3, 6), (0, 3, 4), (1, 4, 8), (4, 4, 7), (2, 4, 4)]  # whole lengths


def similarity(dot: float, first: float, second: float, scale: float) -> float:
    """Return the cosine from a dot product and two lengths, times `scale`."""
    return scale * dot / (first * second)


def draw(random: Random) -> Draw:
    one, other = (
        np.array([value * random.choice([1, 1, -1]) for value in random.sample(row, 3)])
        for row in random.sample(ROWS, 2)
    )
    dot, first, second = int(one @ other), math.hypot(*one), math.hypot(*other)
    require(dot)
    products = one * other
    wrong = wrong_answers(
        similarity,
        {"dot": dot, "first": first, "second": second, "scale": 1},
        Slip("A negative product is taken away from the sum.", dot=int(abs(products).sum())),
        Slip("The last product belongs in the sum too.", dot=int(products[:2].sum())),
        Slip("The first product belongs in the sum too.", dot=int(products[1:].sum())),
        Slip(
            "A length is the root of the sum of squares.",
            first=abs(one).sum(),
            second=abs(other).sum(),
        ),
        Slip("Check the sign of the dot product.", scale=-1),
    )
    return Draw(
        TEXT.format(numbers(one), numbers(other)),
        float(COSINE_SIMILARITIES.reference(np.array([one]), other)[0]),
        [Wrong(float(a), why) for a, why in wrong if abs(a - dot / (first * second)) > 0.03],
        f"The dot product is {dot}, and the lengths are {first:g} and {second:g}. Divide by both.",
        decimal,
        {"one": one, "other": other},
    )
