"""Attention scores under ALiBi."""

from random import Random

import numpy as np

from tokengrader.exercises.positions import ALIBI_BIAS
from tokengrader.questions import Draw, Kind, Slip, decimal, numbers, wrong_answers
from tokengrader.questions.bank._inputs import some_ids

KIND = Kind.TRACE
TEXT = """A head uses ALiBi with the slope {slope:g}: each score loses the slope times the distance
from the key to the query. The query is at position 3. Its scores for the keys at positions 0 to 3
are {scores}. What are they after ALiBi?"""


def biased(
    scores: list[int], slope: float, distances: list[int], extra: int, sign: int
) -> list[float]:
    """Return the scores after ALiBi's penalty. `extra` and `sign` are for slips."""
    return [s - sign * slope * (d + extra) for s, d in zip(scores, distances, strict=True)]


def draw(random: Random) -> Draw:
    scores, slope = some_ids(random, 4), random.choice([0.5, 0.25])
    wrong = wrong_answers(
        biased,
        {"scores": scores, "slope": slope, "distances": [3, 2, 1, 0], "extra": 0, "sign": 1},
        Slip("The bias is a penalty, not a reward.", sign=-1),
        Slip(
            "The distance is measured from the query, not from position 0.", distances=[0, 1, 2, 3]
        ),
        Slip("A token is at distance 0 from itself.", extra=1),
        Slip("The distance is multiplied by the slope.", slope=1),
    )
    bias = ALIBI_BIAS.reference(np.array([slope]), 1, 3)[0, 0]
    return Draw(
        TEXT.format(slope=slope, scores=numbers(scores)),
        (np.array(scores) + bias).tolist(),
        wrong,
        f"The distances are 3, 2, 1 and 0, so add {numbers(bias)}.",
        lambda found: f"`[{', '.join(map(decimal, found))}]`",
        {"scores": scores, "slope": slope},
    )
