"""A bug in the search for a forged marker."""

from random import Random

from tokengrader.exercises.chat_training import FORGED_MARKERS
from tokengrader.exercises.chat_training.forged_markers import misses_the_end
from tokengrader.questions import Draw, Kind, debugging
from tokengrader.questions.bank._inputs import some_ids

KIND = Kind.DEBUG


def contains(ids: list[int], marker: list[int]) -> bool:
    """Tell whether the marker's ids occur among the ids, in order and side by side."""
    starts = range(len(ids) - len(marker))
    return any(ids[start : start + len(marker)] == marker for start in starts)


def draw(random: Random) -> Draw:
    def new_input() -> tuple[list[int], list[int]]:
        ids, start = some_ids(random, 6, highest=5), random.choice([1, 2, 3, 4, 4])
        marker = ids[start : start + 2]
        return ids, marker if random.random() < 0.7 else marker[::-1]

    def right(ids: list[int], marker: list[int]) -> bool:
        return bool(FORGED_MARKERS.reference({"marker": marker}, {"probe": ids}, None))

    return debugging(contains, right, new_input, misses_the_end)
