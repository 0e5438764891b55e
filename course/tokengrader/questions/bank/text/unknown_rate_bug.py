"""A bug in the unknown rate."""

from random import Random

from tokengrader.exercises.text import UNKNOWN_RATE
from tokengrader.exercises.text.unknown_rate import counts_distinct_words
from tokengrader.questions import Draw, Kind, debugging
from tokengrader.questions.bank._inputs import alphabet

KIND = Kind.DEBUG


def rate(words: list[str], vocabulary: list[str]) -> float:
    """The share of the words, repeats included, that the vocabulary lacks."""
    seen, unknown = set(words), 0
    for each in seen:
        if each not in vocabulary:
            unknown += 1
    return round(unknown / len(seen), 2)


def draw(random: Random) -> Draw:
    letters = alphabet(random, 5)

    def new_input() -> tuple[list[str], list[str]]:
        # Every text has repeats, so that a repeat alone does not point to the key.
        words = random.sample(random.sample(letters, 3), 6, counts=[3, 2, 1])
        return words, sorted(random.sample(letters, 2))

    def right(words: list[str], vocabulary: list[str]) -> float:
        return round(float(UNKNOWN_RATE.reference(words, dict.fromkeys(vocabulary, 0))), 2)

    return debugging(rate, right, new_input, counts_distinct_words)
