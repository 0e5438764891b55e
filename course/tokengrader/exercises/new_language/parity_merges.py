"""The hidden cases and known mistakes of `parity_merges`."""

from collections import Counter
from collections.abc import Callable
from random import Random

from tokencourse import translation
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.byte_level.shared import LANGUAGES, corpus, random_corpus, symbols_of
from tokengrader.exercises.new_language.reference import (
    WORDS,
    Corpora,
    Pair,
    Words,
    corpora_of,
    parity_merges,
)
from tokengrader.reference.bpe import best_pair, count_pairs, merge_pair

PARITY_MERGES = Exercise("parity_merges", parity_merges)


@PARITY_MERGES.group("the language with most tokens chooses")
def worst_chooses(random: Random) -> Inputs:
    yield {"A": corpus(ab=2)}, 0
    yield {"A": corpus(ab=5), "B": corpus(wxyz=2, xy=2)}, 1
    yield {"A": corpus(abc=1, bc=1), "B": corpus(xy=9)}, 1
    for n in random.sample(range(5, 99), 4):
        yield {"A": corpus(ab=n, cd=n - 1), "B": corpus(xy=n + 1, yz=n - 3)}, 3


@PARITY_MERGES.group("a merge applies to every language")
def shared_merges(random: Random) -> Inputs:
    yield {"A": corpus(ab=5, ef=2), "B": corpus(ab=4, cd=2)}, 2
    for _ in range(12):
        yield {name: random_corpus(random, "abc") for name in "ABC"}, 6


@PARITY_MERGES.group("ties, and languages that run out of pairs")
def edges(random: Random) -> Inputs:
    yield from [({}, 2), ({"A": {}, "B": corpus(aaa=1)}, 4)]
    yield {"B": corpus(yz=2), "A": corpus(ab=2)}, 1
    yield {"A": corpus(a=9), "B": corpus(xyz=1)}, 5
    for _ in range(8):
        yield {"B": random_corpus(random, "aé"), "A": random_corpus(random, "ab")}, 60


@PARITY_MERGES.group("parallel text")
def real(random: Random) -> Inputs:
    for _ in range(2):
        chosen, codes = random.sample(range(2, 10), 3), random.sample(LANGUAGES, 3)
        texts = {code: [translation(code).articles[n] for n in chosen] for code in codes}
        yield corpora_of(texts, WORDS), 50


@PARITY_MERGES.for_practice
def more_practice(_: Random) -> Inputs:
    yield {"A": {b" To": 2, b" to": 1}, "B": {" é".encode(): 2}}, 3


def _train(corpora: Corpora, n: int, cost: Callable[[Words], int], everywhere: bool) -> list[Pair]:
    languages = [{symbols_of(word): f for word, f in words.items()} for words in corpora.values()]
    merges: list[Pair] = []
    while len(merges) < n and (waiting := list(filter(count_pairs, languages))):
        worst = max(waiting, key=cost)
        merges.append(best_pair(count_pairs(worst)))
        languages = [
            {merge_pair(word, merges[-1]): f for word, f in words.items()}
            if everywhere or words is worst
            else words
            for words in languages
        ]
    return merges


@PARITY_MERGES.mistake
def pools_the_languages(corpora: Corpora, num_merges: int) -> list[Pair]:
    """You take the most frequent pair of all the languages together, as plain BPE does. Count
    pairs only in the language that has the most tokens."""
    return parity_merges({"all": sum(map(Counter, corpora.values()), Counter[bytes]())}, num_merges)


@PARITY_MERGES.mistake
def merges_in_one_language(corpora: Corpora, num_merges: int) -> list[Pair]:
    """A merge changes only the language that chose it. There is one tokenizer, so apply each merge
    to every language."""
    return _train(corpora, num_merges, lambda ws: sum(len(w) * f for w, f in ws.items()), False)


@PARITY_MERGES.mistake
def cost_ignores_frequency(corpora: Corpora, num_merges: int) -> list[Pair]:
    """When you total a language's tokens, each distinct pre-token counts once. Multiply its tokens
    by its frequency."""
    return _train(corpora, num_merges, lambda words: sum(map(len, words)), True)


@PARITY_MERGES.mistake
def cost_is_never_updated(corpora: Corpora, num_merges: int) -> list[Pair]:
    """The language with the most bytes keeps choosing. Count each language's tokens again after
    every merge."""
    return _train(
        corpora, num_merges, lambda ws: sum(len(b"".join(w)) * f for w, f in ws.items()), True
    )
