"""A bug in merging."""

from random import Random

from tokengrader.exercises.bpe import MERGE_PAIR
from tokengrader.exercises.bpe.merge_pair import replaces_in_joined_string
from tokengrader.questions import Draw, Kind, debugging
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.DEBUG


def merge(symbols: list[str], left: str, right: str) -> list[str]:
    """Join each symbol `left` with a symbol `right` that follows it."""
    text = " ".join(symbols)
    text = text.replace(left + " " + right, left + right)
    return text.split()


def draw(random: Random) -> Draw:
    letters = alphabet(random, 3)

    def new_input() -> tuple[list[str], str, str]:
        symbols = [word(random, letters, size) for size in random.sample([1, 1, 2, 2], 4)]
        left, right = random.sample(letters, 2)
        return symbols, left, right

    def right(symbols: list[str], *pair: str) -> list[str]:
        return list(MERGE_PAIR.reference(tuple(symbols), pair))

    return debugging(merge, right, new_input, replaces_in_joined_string)
