"""The hidden cases and known mistakes of `count_pairs`."""

from collections import Counter
from itertools import pairwise
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.bpe.shared import Pair, Word, corpus, random_corpus
from tokengrader.exercises.samples import english_passage
from tokengrader.reference import bpe

COUNT_PAIRS = Exercise("count_pairs", bpe.count_pairs)


@COUNT_PAIRS.group("words seen once")
def words_seen_once(random: Random) -> Inputs:
    yield from [({},), (corpus(a=1),), (corpus(ab=1),), (corpus(abc=1, de=1),)]
    yield (corpus(ab=1, ba=1, cab=1),)
    yield ({("th", "e", "re"): 1, ("t", "he"): 1},)


@COUNT_PAIRS.group("word frequencies")
def weighted_words(random: Random) -> Inputs:
    yield from [(corpus(ab=2),), (corpus(ab=5, cd=1, cde=1),)]
    for _ in range(8):
        yield ({tuple(random.sample("abcde", 3)): random.randint(2, 50) for _ in range(4)},)


@COUNT_PAIRS.group("repeats and overlaps")
def repeated_pairs(random: Random) -> Inputs:
    yield from [(corpus(aaa=1),), (corpus(abab=1),), (corpus(aaaa=3, baab=2),)]
    for _ in range(10):
        yield (random_corpus(random, ["a", "b", "ab"]),)


@COUNT_PAIRS.group("real text")
def real_words(random: Random) -> Inputs:
    for size in (100, 3000):
        yield (bpe.split_words(english_passage(random, size)),)


@COUNT_PAIRS.for_practice
def more_practice(_: Random) -> Inputs:
    yield ({tuple("▁Été"): 2, tuple("▁été"): 3},)


@COUNT_PAIRS.mistake
def ignores_frequency(words: dict[Word, int]) -> dict[Pair, int]:
    """The words' frequencies are ignored. A word that occurs five times holds each of its pairs
    five times."""
    return Counter(pair for word in words for pair in pairwise(word))


@COUNT_PAIRS.mistake
def counts_once_per_word(words: dict[Word, int]) -> dict[Pair, int]:
    """A pair is counted once in each word, but it can occur more often, as in `abab`. Count every
    position."""
    return Counter(p for word, n in words.items() for p in list(set(pairwise(word))) * n)


@COUNT_PAIRS.mistake
def skips_overlaps(words: dict[Word, int]) -> dict[Pair, int]:
    """Overlaps count here: `aaa` holds two pairs, although a merge will replace only one."""
    counts: Counter[Pair] = Counter()
    for word, frequency in words.items():
        counted = None
        for pair in pairwise(word):
            counted = None if pair == counted else pair
            if counted:
                counts[pair] += frequency
    return counts


@COUNT_PAIRS.mistake
def counts_across_words(words: dict[Word, int]) -> dict[Pair, int]:
    """Pairs are counted from the end of one word to the start of the next. Count only inside each
    word."""
    return Counter(pairwise(symbol for word, n in words.items() for symbol in word * n))


@COUNT_PAIRS.mistake
def overwrites_the_count(words: dict[Word, int]) -> dict[Pair, int]:
    """When a pair occurs again, its count is replaced. Add to the count that is there."""
    return {pair: frequency for word, frequency in words.items() for pair in pairwise(word)}
