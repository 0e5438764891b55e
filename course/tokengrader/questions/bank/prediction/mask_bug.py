"""A bug in constrained decoding."""

from random import Random

import numpy as np

from tokengrader.exercises.prediction import CHOOSE_TOKEN
from tokengrader.exercises.prediction.choose_token import masks_with_zero
from tokengrader.questions import Draw, Kind, debugging

KIND = Kind.DEBUG


def choose(logits: list[int], allowed: list[int]) -> int:
    """The id, among those that are allowed, that has the highest logit."""
    masked = []
    for id_, logit in enumerate(logits):
        masked.append(logit if id_ in allowed else 0)
    return masked.index(max(masked))


def draw(random: Random) -> Draw:
    def new_input() -> tuple[list[int], list[int]]:
        logits = [*random.sample(range(-9, 0), 3), *random.sample(range(1, 10), 2)]
        return random.sample(logits, 5), sorted(random.sample(range(5), 2))

    def right(logits: list[int], allowed: list[int]) -> int:
        return int(CHOOSE_TOKEN.reference(np.array(logits), dict.fromkeys(allowed, 0), {0: 0}, 1))

    return debugging(choose, right, new_input, masks_with_zero)
