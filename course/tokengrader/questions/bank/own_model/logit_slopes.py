"""The slopes at the logits."""

from itertools import pairwise
from random import Random

import numpy as np

from tokengrader.exercises.own_model import LOSS_AND_GRADIENT
from tokengrader.questions import Draw, Kind, Slip, decimal, numbers, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A model gives four pieces the probabilities {chances}. The target is the {which} piece,
and the loss is in nats. One step of plain gradient descent, with a learning rate of {rate}, is
applied directly to the four logits. By how much does each change?"""
ORDINALS = ["first", "second", "third", "fourth"]


def changes(chances: list[float], target: int, rate: int, sign: int) -> list[float]:
    """Return how one gradient step changes each logit. A `sign` of -1 is a slip."""
    return [-sign * rate * (p - (at == target)) for at, p in enumerate(chances)]


def draw(random: Random) -> Draw:
    marks = [0, *sorted(random.sample(range(5, 100, 5), 3)), 100]
    chances = [(end - start) / 100 for start, end in pairwise(marks)]
    target, rate = random.randrange(4), random.choice([2, 3, 4])
    slopes = LOSS_AND_GRADIENT.reference(np.log([chances]), np.array([target]))[1][0]
    wrong = wrong_answers(
        changes,
        {"chances": chances, "target": target, "rate": rate, "sign": 1},
        Slip("A step goes against the slope.", sign=-1),
        Slip("A step is the slope times the learning rate.", rate=1),
        *(Slip("Only the target's logit rises.", target=at) for at in range(4) if at != target),
    )
    return Draw(
        TEXT.format(chances=numbers(chances), which=ORDINALS[target], rate=rate),
        (-rate * slopes).tolist(),
        wrong,
        f"A slope is the probability, minus 1 at the target: {numbers(slopes.round(2))}. Multiply "
        f"by -{rate}.",
        lambda found: f"`[{', '.join(map(decimal, found))}]`",
        {"chances": chances, "target": target, "rate": rate},
    )
