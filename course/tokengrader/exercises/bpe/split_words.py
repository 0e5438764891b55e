"""The hidden cases and known mistakes of `split_words`."""

from collections import Counter
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.bpe.shared import Word, random_word
from tokengrader.exercises.samples import english_passage
from tokengrader.reference import bpe

SPLIT_WORDS = Exercise("split_words", bpe.split_words)


@SPLIT_WORDS.group("plain sentences")
def plain_sentences(random: Random) -> Inputs:
    yield from [("go",), ("go on",), ("go go on",), ("No, no no.",), ("déjà vu déjà 字",)]
    for _ in range(5):
        yield (" ".join(random.choices(["a", "an", "An", "ant", "an,"], k=8)),)


@SPLIT_WORDS.group("unusual spacing")
def unusual_spacing(random: Random) -> Inputs:
    yield from [("",), (" ",), ("a  b",), (" a",), ("a ",), ("a\nb",), ("a\tb c",)]
    for _ in range(10):
        yield ("".join(random_word(random, "ab  \n", longest=12)),)


@SPLIT_WORDS.group("real text")
def real_sentences(random: Random) -> Inputs:
    for size in (100, 400, 3000):
        yield (english_passage(random, size),)


@SPLIT_WORDS.mistake
def splits_on_any_whitespace(text: str) -> dict[Word, int]:
    """Repeated spaces and newlines are lost, so the text cannot be rebuilt. Cut at each single
    space, and nowhere else."""
    return Counter(("▁", *word) for word in text.split())


@SPLIT_WORDS.mistake
def first_word_unmarked(text: str) -> dict[Word, int]:
    """The first word needs a `▁` too, although no space comes before it."""
    return Counter(tuple(word) for word in text.replace(" ", " ▁").split(" ") if word)


@SPLIT_WORDS.mistake
def underscore_for_marker(text: str) -> dict[Word, int]:
    """Your marker is an underscore. The real one is a different character: write `"\\u2581"`."""
    return Counter(("_", *word) for word in text.split(" ")) if text else {}


@SPLIT_WORDS.mistake
def counts_each_word_once(text: str) -> dict[Word, int]:
    """Every word has the count 1. Add one each time that a word occurs again."""
    return {("▁", *word): 1 for word in text.split(" ")} if text else {}


@SPLIT_WORDS.mistake
def empty_text_has_a_word(text: str) -> dict[Word, int]:
    """The empty text comes out as one word, a marker alone. It has no words."""
    return Counter(("▁", *word) for word in text.split(" "))


@SPLIT_WORDS.mistake
def drops_newlines(text: str) -> dict[Word, int]:
    """The newlines are removed before the text is cut, so it cannot be rebuilt. A newline is a
    character like any other, and stays in its word."""
    return bpe.split_words(text.replace("\n", ""))


@SPLIT_WORDS.mistake
def newlines_become_spaces(text: str) -> dict[Word, int]:
    """A newline is treated as a space, so the text cannot be rebuilt. Only a space starts a new
    word, and a newline stays in its word."""
    return bpe.split_words(text.replace("\n", " "))
