"""Temperature and top-k."""

from itertools import pairwise
from random import Random

import numpy as np

from tokengrader.exercises.own_model.reference import kept_ids, log_probabilities
from tokengrader.questions import (
    Draw,
    Kind,
    Slip,
    code,
    require,
    table,
    wrong_answers,
)

KIND = Kind.COMPUTE
TEXT = """A model gives five pieces these probabilities.{table}We sample with top-k, where k is 3,
and with a temperature of 0.5, which divides the logits. What is the probability of drawing
{piece}?"""
PIECES = ["red", "sun", "map", "cup", "oak", "ink", "fog", "jam"]


def chance(weights: list[float], at: int, power: float, kept: int, rescales: bool) -> float:
    """Return the chance of token `at` in per cent, among the `kept` likeliest.

    `power` is 1 over the temperature.
    """
    total = sum(weight**power for weight in sorted(weights)[-kept:])
    return float(100 * weights[at] ** power / (total if rescales else 1))


def draw(random: Random) -> Draw:
    marks = [0, *sorted(random.sample(range(5, 100, 5), 4)), 100]
    weights = [(end - start) / 100 for start, end in pairwise(marks)]
    require(len(set(weights)) == 5)
    kept, pieces = kept_ids(np.log(weights), 3), random.sample(PIECES, 5)
    at = random.choice(kept)
    key = 100 * float(np.exp(log_probabilities(np.log(weights)[kept] / 0.5))[kept.index(at)])
    wrong = wrong_answers(
        chance,
        {"weights": weights, "at": at, "power": 2, "kept": 3, "rescales": True},
        Slip("Dividing the logits by 0.5 squares the probabilities.", power=0.5),
        Slip("The temperature changes the probabilities too.", power=1),
        Slip("Only the three likeliest pieces share the probability.", kept=5),
        Slip("Three pieces are kept, not two.", kept=2),
        Slip("The kept probabilities are scaled to add up to 1.", rescales=False),
        *(Slip("That is another piece's probability.", at=other) for other in kept if other != at),
    )
    squares = " + ".join(f"{weights[each]:g}²" for each in kept)
    return Draw(
        TEXT.format(
            table=table(["Piece", *map(code, pieces)], [["Probability", *weights]]),
            piece=code(pieces[at]),
        ),
        key,
        [each for each in wrong if 1 < each.answer < 100 and abs(each.answer - key) > 1],
        f"Doubling the logits squares the probabilities: {weights[at]:g}² / ({squares}).",
        lambda value: f"{value:.1f}%",
        {"weights": weights, "at": at},
    )
