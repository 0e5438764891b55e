"""What several exercises of this chapter use."""

from random import Random

from tokengrader.exercises.samples import english_passage
from tokengrader.reference import bpe

Word = tuple[str, ...]
Pair = tuple[str, str]

# Enough for ties and long pieces, yet a trainer that recounts everything needs a fifth of a second.
PASSAGE, MERGES = 4000, 80


def corpus(**frequencies: int) -> dict[Word, int]:
    """Return words as tuples of characters, with their frequencies, as in `corpus(low=5)`."""
    return {tuple(word): frequency for word, frequency in frequencies.items()}


def pairs(text: str) -> list[Pair]:
    """`pairs("a+b ab+c")` is `[("a", "b"), ("ab", "c")]`."""
    return [(left, right) for left, right in (pair.split("+") for pair in text.split())]


def random_word(random: Random, symbols: list[str] | str, longest: int = 8) -> Word:
    return tuple(random.choices(symbols, k=random.randint(1, longest)))


def random_corpus(random: Random, symbols: list[str] | str) -> dict[Word, int]:
    return {random_word(random, symbols): random.randint(1, 6) for _ in range(6)}


def trained(random: Random) -> tuple[str, list[Pair]]:
    """Return a random English passage, and the merges that BPE learns from it."""
    text = english_passage(random, PASSAGE)
    return text, bpe.train_bpe(bpe.split_words(text), MERGES)


def held_out_for(text: str, random: Random, size: int) -> str:
    """Return a held-out passage, without the words that have a character which `text` lacks."""
    known = set(text)
    words = english_passage(random, size, held_out=True).split()
    return " ".join(word for word in words if known.issuperset(word))
