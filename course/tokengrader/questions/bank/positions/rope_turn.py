"""Turning a vector."""

import math
from random import Random

import numpy as np

from tokengrader.exercises.positions import (
    ROPE,
)
from tokengrader.questions import (
    Draw,
    Kind,
    Slip,
    numbers,
    wrong_answers,
)

KIND = Kind.TRACE
TEXT = """RoPE turns columns 0 and 1 of a vector together, and columns 2 and 3 together. It turns
anticlockwise, so a quarter turn takes (x, y) to (-y, x). In this toy model, the first pair makes a
half turn for each position, and the second pair makes a quarter turn. What does {vector} become at
position {position}?"""


def turned(
    vector: list[int], quarters: tuple[int, int], position: int, order: list[int]
) -> list[int]:
    """Turn each pair of columns by its quarter turns for each position. `order` pairs them up."""
    result = list(vector)
    for pair, speed in enumerate(quarters):
        x, y = order[2 * pair : 2 * pair + 2]
        for _ in range(speed * position % 4):
            result[x], result[y] = -result[y], result[x]
    return result


def draw(random: Random) -> Draw:
    vector, position = (
        [n * random.choice([1, -1]) for n in random.sample(range(1, 10), 4)],
        random.randrange(3, 20, 2),
    )
    wrong = wrong_answers(
        turned,
        {"vector": vector, "quarters": (2, 1), "position": position, "order": [0, 1, 2, 3]},
        Slip("The pairs turn anticlockwise.", quarters=(-2, -1)),
        Slip("The first pair is the faster one.", quarters=(1, 2)),
        Slip("The two pairs turn at different speeds.", quarters=(2, 2)),
        Slip("The second pair turns too.", quarters=(2, 0)),
        Slip("This layout pairs neighbours, not the two halves of the vector.", order=[0, 2, 1, 3]),
        Slip(
            f"Position {position} has made {position} steps, as position 0 has made none.",
            position=position - 1,
        ),
    )
    # With a base of 4, the second pair turns half as fast. Each position is then π radians.
    key = ROPE.reference(np.array([vector], dtype=float), np.array([position * math.pi]), 4)[0]
    return Draw(
        TEXT.format(vector=numbers(vector), position=position),
        [round(value) for value in key],
        wrong,
        f"Whole turns change nothing. What remains is a half turn of the first pair, which flips "
        f"both signs, and {position % 4} × a quarter turn of the second.",
        numbers,
        {"vector": vector, "position": position},
    )
