"""Choose three wrong options among which the key does not stand out.

Mistakes tend to err in one direction, and to differ from the key in one place each. So the key's
rank is drawn first, for each thing that a guesser could go by, and the options are chosen to fit.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

WRONG_OPTIONS = 3
SETS_TRIED = 40
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Option(NamedTuple):
    """One answer of a multiple-choice question, with its text and its explanation."""

    answer: Any
    text: str
    why: str = ""  # empty for the key


class Choice(NamedTuple):
    """A set of options, and how far the key is from the ranks that were drawn for it."""

    misfit: int  # 0 if the key has the ranks that were drawn for it
    options: list[Option]  # the key first


def draw_ranks(random: Random) -> list[int]:
    """Draw the rank that the key should have among the options, for each cue to a guesser."""
    return [random.randrange(WRONG_OPTIONS + 1) for _ in range(3)]


def choose(random: Random, key: Option, wrong: Sequence[Option], ranks: list[int]) -> Choice:
    """Return the key with the three wrong options that bring it closest to these ranks."""
    cues = _cues([key, *wrong])
    tried = []
    for _ in range(SETS_TRIED):
        options = [key, *random.sample(wrong, WRONG_OPTIONS)]
        misfit = sum(_misfit(cue(options), rank) for cue, rank in zip(cues, ranks, strict=False))
        tried.append(Choice(misfit, options))
        if not misfit:
            break
    return min(tried, key=lambda choice: choice.misfit)


def _cues(pool: list[Option]) -> list[Callable[[list[Option]], list[float]]]:
    """Return what a guesser can go by: likeness to the others, and size or length."""
    pairs = {option.text: Counter(pairwise(option.text)) for option in pool}
    sums = {option.text: sum(map(float, NUMBER.findall(option.text))) for option in pool}
    known: dict[tuple[str, str], float] = {}

    def likeness(one: str, other: str) -> float:
        if (one, other) not in known:
            shared = (pairs[one] & pairs[other]).total()
            in_place = sum(a == b for a, b in zip(one, other, strict=False))
            known[one, other] = known[other, one] = (shared + in_place) / (len(one) + len(other))
        return known[one, other]

    def centrality(options: list[Option]) -> list[float]:
        return [
            round(sum(likeness(one.text, other.text) for other in options if other is not one), 6)
            for one in options
        ]

    if isinstance(pool[0].answer, int | float):
        return [lambda options: [option.answer for option in options], centrality]
    return [
        lambda options: [len(option.text) for option in options],
        lambda options: [sums[option.text] for option in options],
        centrality,
    ]


def _misfit(values: list[float], rank: int) -> int:
    """Return how far the first value is from this rank. Equal values share their ranks."""
    key, *others = values
    lowest = sum(value < key for value in others)
    highest = sum(value <= key for value in others)
    return max(lowest - rank, rank - highest, 0)
