"""What several exercises of this chapter use."""

import math
from collections import Counter
from collections.abc import Mapping
from random import Random

from tokencourse import load_tokenizer, translation
from tokengrader.exercises.subword_models import oracles

Scores = dict[str, float]

Word = tuple[str, ...]
Pair = tuple[str, str]

LANGUAGES = ("en", "German", "fr", "ro", "vi", "ru", "Greek", "ar", "hi", "th", "am", "ja", "ko")


def passage(random: Random, language: str, size: int, first_article: int = 0) -> str:
    """Up to `size` characters of a translation, with single spaces and none at either end."""
    text = " ".join(" ".join(translation(language).articles[first_article:]).split())
    start = random.randrange(len(text) - size)
    return text[start : start + size].strip()


def random_text(random: Random, letters: str, shortest: int, longest: int) -> str:
    return "".join(random.choices(letters, k=random.randint(shortest, longest)))


def substrings(text: str, longest: int = 100) -> list[str]:
    """Return a text's distinct substrings, sorted so that no case depends on a set's order."""
    starts = range(len(text))
    return sorted({text[at : at + size] for at in starts for size in range(1, longest + 1)})


def random_scores(random: Random, letters: str, longer: int) -> dict[str, float]:
    """Return random scores for each letter, and for up to `longer` longer pieces."""
    pieces = [*letters, *(random_text(random, letters, 2, 4) for _ in range(longer))]
    return {piece: -round(random.uniform(1, 9), 3) for piece in pieces}


def t5_words(random: Random, language: str, size: int) -> dict[str, int]:
    """Count a passage's words as T5 normalises them, without those that it cannot spell."""
    model, scores = load_tokenizer("t5").backend, oracles.published_scores("t5")
    words = map(model.normalize, passage(random, language, size).split())
    return dict(Counter(word for word in words if all(c in scores for c in word)))


def t5_probabilities(words: Mapping[str, int]) -> dict[str, float]:
    """Return T5's probability for each of its pieces that occurs in these words."""
    scores = oracles.published_scores("t5")
    return {p: math.exp(scores[p]) for word in words for p in substrings(word) if p in scores}


def random_words(random: Random) -> dict[str, int]:
    return {random_text(random, "abc", 1, 7): random.randint(1, 6) for _ in range(6)}


def real_words(random: Random, language: str, size: int) -> dict[str, int]:
    """Count the words of a random passage in this language."""
    return dict(Counter(passage(random, language, size).split()))
