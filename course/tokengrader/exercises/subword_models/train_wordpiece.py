"""The hidden cases and known mistakes of `train_wordpiece`."""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.samples import english_passage
from tokengrader.exercises.subword_models import reference
from tokengrader.exercises.subword_models.reference import (
    count_symbols,
    joined,
    merge_symbols,
    pair_scores,
    symbols_of,
)
from tokengrader.exercises.subword_models.shared import Pair, Word, random_words, real_words
from tokengrader.exercises.working import merge_working
from tokengrader.reference.bpe import count_pairs

TRAIN_WORDPIECE = Exercise("train_wordpiece", reference.train_wordpiece)


@TRAIN_WORDPIECE.group("small corpora")
def corpora_without_ties(random: Random) -> Inputs:
    yield {"ab": 3, "cd": 1}, 1
    yield {"ab": 3, "cd": 1}, 0
    yield {"abc": 2, "ad": 5}, 2
    yield {"abc": 2, "ab": 1, "ec": 7}, 2
    yield {"ab": 2, "cb": 3, "a": 4, "de": 9}, 3


@TRAIN_WORDPIECE.group("ties, runs, and pairs that run out")
def ties_and_runs(random: Random) -> Inputs:
    yield from [({}, 2), ({"a": 4}, 1), ({"cd": 1, "ab": 1}, 1), ({"abc": 1}, 9)]
    yield {"abbb": 1, "a": 9}, 3
    yield {"abcbc": 1, "a": 9, "cb": 1}, 4
    # Equal scores that two divisions in a row would round differently.
    yield {"ab": 3, "a": 2, "cd": 5}, 2
    yield {"cd": 3, "c": 2, "ab": 5}, 2
    yield {"ab": 1, "a": 4, "eb": 6, "e": 99, "cd": 35}, 2
    yield {"cd": 1, "c": 4, "ed": 6, "e": 99, "ab": 35}, 2


@TRAIN_WORDPIECE.group("generated corpora")
def generated_corpora(random: Random) -> Inputs:
    for _ in range(12):
        yield random_words(random), random.randint(3, 8)


@TRAIN_WORDPIECE.group("real text")
def real_corpora(random: Random) -> Inputs:
    yield dict(Counter(english_passage(random, 1500).replace("#", "").split())), 50
    for language in ("Greek", "hi"):
        yield real_words(random, language, 600), 30


@TRAIN_WORDPIECE.for_practice
def more_practice(_: Random) -> Inputs:
    yield from [({"Été": 2, "ét": 1}, 2), ({"xyzyz": 1, "x": 7, "zy": 1}, 4)]


def _smallest_best(scores: Mapping[Pair, float]) -> Pair:
    return min(scores, key=lambda pair: (-scores[pair], pair))


def _train(
    words: dict[str, int],
    num_merges: int,
    score: Callable[[dict[Word, int]], Mapping[Pair, float]] = pair_scores,
    choose: Callable[[Mapping[Pair, float]], Pair] = _smallest_best,
    join: Callable[[Pair], str] = joined,
    split: Callable[[str], Word] = symbols_of,
) -> list[str]:
    corpus = {split(word): n for word, n in words.items()}
    pieces: list[str] = []
    while len(pieces) < num_merges and (scores := score(corpus)):
        pair = choose(scores)
        pieces.append(join(pair))
        corpus = {merge_symbols(word, pair, pieces[-1]): n for word, n in corpus.items()}
    return pieces


@TRAIN_WORDPIECE.mistake
def merges_most_frequent_pair(words: dict[str, int], num_merges: int) -> list[str]:
    """This merges the pair with the highest count, as BPE does. WordPiece takes the highest
    score."""
    return _train(words, num_merges, score=count_pairs)


@TRAIN_WORDPIECE.mistake
def keeps_inner_prefix(words: dict[str, int], num_merges: int) -> list[str]:
    """A merged piece has `##` in its middle. The right-hand symbol loses its `##` as it joins."""
    return _train(words, num_merges, join="".join)


@TRAIN_WORDPIECE.mistake
def trains_without_prefix(words: dict[str, int], num_merges: int) -> list[str]:
    """The words start as bare characters. Every character but the first needs `##` in front."""
    return _train(words, num_merges, split=tuple)


@TRAIN_WORDPIECE.mistake
def first_seen_wins_ties(words: dict[str, int], num_merges: int) -> list[str]:
    """Ties go to whichever pair was met first. Among equal scores, take the smallest pair."""
    return _train(words, num_merges, choose=lambda scores: max(scores, key=scores.__getitem__))


@TRAIN_WORDPIECE.mistake
def rounding_breaks_ties(words: dict[str, int], num_merges: int) -> list[str]:
    """Scores that should tie differ in their last digit, as happens when a count is divided twice.
    In `pair_scores`, multiply the two symbols' counts first, and divide once."""

    def score(corpus: dict[Word, int]) -> dict[Pair, float]:
        symbols = count_symbols(corpus)
        return {(a, b): n / symbols[a] / symbols[b] for (a, b), n in count_pairs(corpus).items()}

    return _train(words, num_merges, score=score)


@TRAIN_WORDPIECE.mistake
def crashes_when_pairs_run_out(words: dict[str, int], num_merges: int) -> list[str]:
    """Once every word is a single symbol, there is no best pair. Stop, and return what you have."""
    pieces = _train(words, num_merges)
    if len(pieces) < num_merges:
        raise ValueError("min() arg is an empty sequence")
    return pieces


@TRAIN_WORDPIECE.mistake
def largest_wins_ties(words: dict[str, int], num_merges: int) -> list[str]:
    """Among equal scores you take the largest pair. The highest score wins, but then the smallest
    pair, so one `max` over both goes the wrong way."""
    return _train(
        words, num_merges, choose=lambda scores: max(scores, key=lambda p: (scores[p], p))
    )


@TRAIN_WORDPIECE.shows_working
def first_wrong_merge(case: Case, answer: Any) -> list[str]:
    def words_after(count: int) -> dict[Word, int]:
        corpus = {symbols_of(word): n for word, n in case.args[0].items()}
        for _ in range(count):
            pair = _smallest_best(pair_scores(corpus))
            corpus = {merge_symbols(word, pair, joined(pair)): n for word, n in corpus.items()}
        return corpus

    return merge_working(answer, case.returns, words_after, pair_scores, "score", joined)
