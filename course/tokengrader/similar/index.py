"""Compare one answer with all answers to the same exercise, in memory that grows linearly."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tokengrader.similar.shapes import Runs

SHARE = 0.7  # of the two answers' mean length, from which they match
Scores = NDArray[np.float32]


class AnswerIndex:
    """Finds the answers to one exercise that share runs of syntax or words with a given one.

    Identical answers are held, and compared, as one.
    """

    def __init__(self, answers: Iterable[Runs], given: Runs) -> None:
        """`given` are the runs of the starter code or the question, which do not count."""
        numbers: dict[bytes, int] = {}
        self._number_of = np.array(
            [numbers.setdefault(runs.tobytes(), len(numbers)) for runs in answers]
        )
        self._copies = np.bincount(self._number_of)
        given_runs = set(given.tolist())
        own = [set(np.frombuffer(runs, np.int64).tolist()) - given_runs for runs in numbers]
        self._sizes = np.array([max(len(runs), 1) for runs in own], np.float32)
        holders: dict[int, list[int]] = {}
        for number, runs in enumerate(own):
            for run in runs:
                holders.setdefault(run, []).append(number)
        shared = {run: np.array(found) for run, found in holders.items() if len(found) > 1}
        self._holders = [[shared[run] for run in runs if run in shared] for runs in own]
        self._lengths = [len(runs) for runs in own]
        self._compare = lru_cache(maxsize=64)(self._compare_distinct)

    def share(self, one: int, other: int) -> float:
        """Return how alike two answers are, or 0 if they do not match."""
        return float(self._compare(self._number_of[one])[0][self._number_of[other]])

    def evidence(self, one: int) -> tuple[Scores, float]:
        """Return the runs that each answer shares with this one, weighted by their likeness.

        Also return the part of the class whose answers match this one.
        """
        _, evidence, spread = self._compare(self._number_of[one])
        return evidence[self._number_of], spread

    def _compare_distinct(self, number: int) -> tuple[Scores, Scores, float]:
        holders = np.concatenate([[number], *self._holders[number]])
        common = np.bincount(holders, minlength=len(self._sizes)).astype(np.float32)
        common[number] = self._lengths[number]
        shares = 2 * common / (self._sizes + self._sizes[number])
        shares[shares < SHARE] = 0
        spread = self._copies[shares > 0].sum() / len(self._number_of)
        return shares, common * shares**2, float(spread)
