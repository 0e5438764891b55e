"""The contexts of a batch."""

from random import Random

import numpy as np

from tokengrader.exercises.own_model import MAKE_BATCH
from tokengrader.questions import Draw, Kind, Slip, numbers, wrong_answers

KIND = Kind.TRACE
TEXT = """A text has the ids {ids}, at positions 0 to 7. A token's context is the 3 tokens before
it, the oldest first. Places before the text hold the id {start}. What are the contexts of the
targets at positions {} and {}?"""


def draw(random: Random) -> Draw:
    start, *ids = random.sample(range(1, 10), 9)
    positions = np.array([random.randint(1, 2), random.randint(4, 7)])
    given = {"ids": np.array(ids), "positions": positions, "length": 3, "start": start}
    wrong = wrong_answers(
        MAKE_BATCH,
        given,
        Slip("Positions count from 0.", positions=positions - 1),
        part=lambda batch: batch[0].tolist(),
    )
    return Draw(
        TEXT.format(*positions, ids=numbers(ids), start=start),
        MAKE_BATCH.reference(*given.values())[0].tolist(),
        [each for each in wrong if 0 not in each.answer[0]],
        f"The targets are {ids[positions[0]]} and {ids[positions[1]]}. Take the three places "
        "before "
        f"each, with {start} where the text has not begun.",
        lambda contexts: " and ".join(map(numbers, contexts)),
        {"ids": ids, "positions": positions, "start": start},
    )
