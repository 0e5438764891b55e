"""The hidden cases and known mistakes of `merge_pair`."""

from itertools import pairwise
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.bpe.shared import Pair, Word, random_word
from tokengrader.reference import bpe

MERGE_PAIR = Exercise("merge_pair", bpe.merge_pair)


@MERGE_PAIR.group("single occurrences")
def single_occurrences(random: Random) -> Inputs:
    for word in ("", "a", "ab", "ba", "abc", "cab", "cabd", "acb", "aab", "aba"):
        yield tuple(word), ("a", "b")


@MERGE_PAIR.group("runs of one symbol")
def runs_of_one_symbol(random: Random) -> Inputs:
    for word in ("aa", "aaa", "aaaa", "aaaaa", "baaab", "aabaa"):
        yield tuple(word), ("a", "a")


@MERGE_PAIR.group("longer symbols")
def longer_symbols(random: Random) -> Inputs:
    yield ("ne", "s"), ("e", "s")
    yield ("e", "st"), ("e", "s")
    yield ("a", "bc"), ("ab", "c")
    yield ("▁l", "ow", "er"), ("▁l", "ow")
    yield ("ab", "c", "a", "bc"), ("a", "bc")


@MERGE_PAIR.group("generated words")
def generated_merges(random: Random) -> Inputs:
    yield tuple("abab"), ("a", "b")
    symbols = ["a", "a", "b", "ab", "ba"]
    for _ in range(30):
        yield random_word(random, symbols, 12), (random.choice(symbols), random.choice(symbols))


@MERGE_PAIR.for_practice
def more_practice(_: Random) -> Inputs:
    yield from [(("x", "yz"), ("xy", "z")), (tuple("xxyxx"), ("x", "x"))]


@MERGE_PAIR.mistake
def reuses_a_symbol(word: Word, pair: Pair) -> Word:
    """A merge uses up both symbols. Step past the second one before you look again."""
    starts = {at for at, found in enumerate(pairwise(word)) if found == pair}
    kept = (at for at in range(len(word)) if at in starts or at - 1 not in starts)
    return tuple("".join(pair) if at in starts else word[at] for at in kept)


@MERGE_PAIR.mistake
def merges_right_to_left(word: Word, pair: Pair) -> Word:
    """In a run such as `aaa`, you merge the last two. The leftmost two merge: go from the start of
    the word."""
    symbols = list(word)
    for at in reversed(range(len(word) - 1)):
        if tuple(symbols[at : at + 2]) == pair:
            symbols[at : at + 2] = ["".join(pair)]
    return tuple(symbols)


@MERGE_PAIR.mistake
def replaces_in_joined_string(word: Word, pair: Pair) -> Word:
    """The pair also matches part of a longer symbol, as e+s does in ne·s. Compare whole symbols."""
    return tuple(" ".join(word).replace(" ".join(pair), "".join(pair)).split())


@MERGE_PAIR.mistake
def drops_last_symbol(word: Word, pair: Pair) -> Word:
    """The last symbol is lost unless it was merged. Keep it."""
    symbols, at = [], 0
    while at < len(word) - 1:
        step = 2 if word[at : at + 2] == pair else 1
        symbols.append("".join(word[at : at + step]))
        at += step
    return tuple(symbols)


@MERGE_PAIR.mistake
def merges_first_occurrence_only(word: Word, pair: Pair) -> Word:
    """Only the first occurrence is merged. A pair can occur several times in a word, so continue to
    the end."""
    for at, found in enumerate(pairwise(word)):
        if found == pair:
            return (*word[:at], "".join(pair), *word[at + 2 :])
    return word


@MERGE_PAIR.mistake
def compares_the_joined_pair(word: Word, pair: Pair) -> Word:
    """You merge any two symbols that spell the same piece, but `a` + `bc` is not the pair `ab` +
    `c`. Both symbols must match."""
    symbols, at = [], 0
    while at < len(word):
        step = 2 if "".join(word[at : at + 2]) == "".join(pair) else 1
        symbols.append("".join(word[at : at + step]))
        at += step
    return tuple(symbols)
