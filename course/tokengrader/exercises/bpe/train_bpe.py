"""The hidden cases and known mistakes of `train_bpe`."""

from collections import Counter
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.bpe.oracles import (
    encoding_from_merges,
    learned_pieces,
    train_sentencepiece,
)
from tokengrader.exercises.bpe.shared import (
    PASSAGE,
    Pair,
    Word,
    corpus,
    held_out_for,
    random_corpus,
)
from tokengrader.exercises.samples import english_passage
from tokengrader.exercises.working import bpe_working
from tokengrader.reference import bpe
from tokengrader.reference.bpe import best_pair, count_pairs, merge_pair

TRAIN_BPE = Exercise("train_bpe", bpe.train_bpe)


@TRAIN_BPE.group("small corpora")
def small_corpora(random: Random) -> Inputs:
    yield from [(corpus(ab=2), 0), (corpus(ab=2), 1), (corpus(abc=2), 2), (corpus(aaaa=2), 2)]
    yield corpus(xyz=9, abc=2, abd=2), 3
    yield corpus(hug=10, pug=5, pun=12, bun=4, hugs=5), 4


@TRAIN_BPE.group("pairs run out")
def pairs_run_out(random: Random) -> Inputs:
    yield from [({}, 3), (corpus(a=4), 1), (corpus(ab=1), 2), (corpus(abc=2, cd=1), 50)]


@TRAIN_BPE.group("generated corpora")
def generated_corpora(random: Random) -> Inputs:
    for _ in range(15):
        words = random_corpus(random, "abc")
        available = len(bpe.train_bpe(words, 12))
        yield words, available


def _same_pieces(text: str, num_merges: int) -> Case:
    words = bpe.split_words(text)
    theirs = learned_pieces(train_sentencepiece([text], num_merges))
    return Case(
        (words, num_merges),
        bpe.train_bpe(words, num_merges),
        accepts=lambda merges: [left + right for left, right in merges] == theirs,
        oracle="sentencepiece",
    )


@TRAIN_BPE.group("the pieces that sentencepiece learns")
def sentencepiece_pieces(random: Random) -> Inputs:
    yield from (_same_pieces(english_passage(random, size), size // 50) for size in (400, PASSAGE))


def _same_counts(text: str, num_merges: int, held_out: str) -> Case:
    words, held_out_words = bpe.split_words(text), bpe.split_words(held_out)
    sentencepiece_count = len(train_sentencepiece([text], num_merges).encode(held_out))

    def counts_agree(answer: Any) -> bool:
        if len(answer) != num_merges or any(len(a + b) > len(text) for a, b in answer):
            return False
        merges = [(left, right) for left, right in answer]
        count = sum(len(bpe.encode_word(word, merges)) * n for word, n in held_out_words.items())
        tiktoken_count = len(encoding_from_merges(merges).encode_ordinary(" " + held_out))
        return count == sentencepiece_count == tiktoken_count

    return Case((words, num_merges), bpe.train_bpe(words, num_merges), accepts=counts_agree)


@TRAIN_BPE.group("sentencepiece's and tiktoken's counts on held-out text")
def held_out_counts(random: Random) -> Inputs:
    for size in (1000, PASSAGE // 2):
        text = english_passage(random, size)
        yield _same_counts(text, size // 50, held_out_for(text, random, 4000))


@TRAIN_BPE.for_practice
def more_practice(_: Random) -> Inputs:
    yield {tuple("▁Été"): 2, tuple("▁été"): 3}, 3
    yield from [(corpus(xxxx=3), 2), (corpus(xy=1), 2)]


@TRAIN_BPE.mistake
def counts_only_once(words: dict[Word, int], num_merges: int) -> list[Pair]:
    """All the merges come from the first count. Each merge makes new pairs and destroys old ones,
    so apply it and count again."""
    counts = count_pairs(words)
    merges: list[Pair] = []
    while counts and len(merges) < num_merges:
        merges.append(best_pair(counts))
        del counts[merges[-1]]
    return merges


@TRAIN_BPE.mistake
def crashes_when_pairs_run_out(words: dict[Word, int], num_merges: int) -> list[Pair]:
    """Once every word is a single symbol, there is no best pair. Stop, and return what you have."""
    merges = []
    for _ in range(num_merges):
        merges.append(best_pair(count_pairs(words)))
        words = {merge_pair(word, merges[-1]): n for word, n in words.items()}
    return merges


@TRAIN_BPE.mistake
def forgets_frequencies_after_merging(words: dict[Word, int], num_merges: int) -> list[Pair]:
    """After the first merge every word counts once. A merged word keeps the count that it had."""
    merges: list[Pair] = []
    while len(merges) < num_merges and (counts := count_pairs(words)):
        merges.append(best_pair(counts))
        words = Counter(merge_pair(word, merges[-1]) for word in words)
    return merges


@TRAIN_BPE.mistake
def changes_the_corpus(words: dict[Word, int], num_merges: int) -> list[Pair]:
    """The merges are right, but the caller's `words` is changed. Build a new dict in each round."""
    merges: list[Pair] = []
    while len(merges) < num_merges and (counts := count_pairs(words)):
        merges.append(best_pair(counts))
        for word in list(words):
            words[merge_pair(word, merges[-1])] = words.pop(word)
    return merges


@TRAIN_BPE.mistake
def stops_at_rare_pairs(words: dict[Word, int], num_merges: int) -> list[Pair]:
    """Training stops when the best pair occurs only once. It should continue until no pair is
    left."""
    merges: list[Pair] = []
    while len(merges) < num_merges and max((counts := count_pairs(words)).values(), default=0) > 1:
        merges.append(best_pair(counts))
        words = {merge_pair(word, merges[-1]): n for word, n in words.items()}
    return merges


@TRAIN_BPE.shows_working
def first_wrong_merge(case: Case, answer: Any) -> list[str]:
    return bpe_working(case.args[0], answer, case.returns)
