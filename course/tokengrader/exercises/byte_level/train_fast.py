"""The hidden cases and known mistakes of `train_fast`."""

import math
import time
from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import train_bytes
from tokengrader.exercises.byte_level.shared import (
    Pair,
    count_pre_tokens,
    first_wrong_merge,
    merges_in_tiktoken,
    recounting,
    small_corpora,
    symbols_of,
    ties_and_runs,
)
from tokengrader.exercises.samples import english_passage
from tokengrader.reference.bpe import best_pair, count_pairs, merge_pair

TAIL = 20_000  # rare numbers in a timed corpus
BUDGET_FACTOR = 30  # times the reference's CPU time
LEAST_BUDGET, MOST_BUDGET = 4, 8  # seconds

TRAIN_FAST = Exercise("train_fast", train_bytes)

TRAIN_FAST.group("small corpora")(small_corpora)
TRAIN_FAST.group("ties, runs and pairs that run out")(ties_and_runs)
TRAIN_FAST.group("real text, and its merges inside tiktoken")(merges_in_tiktoken)


def _timed(pre_tokens: dict[bytes, int], num_merges: int) -> Case:
    times = []
    for _ in range(2):  # a garbage collection can triple the time of one run
        started = time.process_time()
        merges = train_bytes(pre_tokens, num_merges)
        times.append(time.process_time() - started)
    budget = min(max(math.ceil(BUDGET_FACTOR * min(times)), LEAST_BUDGET), MOST_BUDGET)
    return Case((pre_tokens, num_merges), merges, cpu_seconds=budget)


# The timed group comes last, since a call that runs out of time ends an exercise's tests.
@TRAIN_FAST.group("large corpora, within the time allowed", weight=6)
def long_tails(random: Random) -> Inputs:
    """A few hundred frequent words beside very many rare numbers.

    The numbers make a round slow for a trainer that visits every pre-token. They add only a
    hundred pairs, so one that searches all the counts in every round stays fast. The last merge
    is among the numbers, so they cannot be left out.
    """
    for _ in range(2):
        passage_counts = count_pre_tokens(english_passage(random, 8000))
        common = [word for word in passage_counts if word.strip().isalpha()][:300]
        words = {word: TAIL * passage_counts[word] for word in common}
        num_merges = len(train_bytes(words, 10_000)) + 1
        numbers = {b"%d" % number: 1 for number in random.sample(range(10**8, 10**9), TAIL)}
        yield _timed(words | numbers, num_merges)


@TRAIN_FAST.for_practice
def more_practice(_: Random) -> Inputs:
    yield {" Été".encode(): 2, b" t": 1}, 3


def _updating(
    pre_tokens: dict[bytes, int],
    num_merges: int,
    *,
    forgets_spent: bool = True,
    indexes_new: bool = True,
    weighs: bool = True,
    subtracts: bool = True,
) -> list[Pair]:
    """An incremental trainer, which is right until one of its steps is switched off."""
    words = {pre_token: symbols_of(pre_token) for pre_token in pre_tokens}
    counts = Counter(count_pairs({words[key]: n for key, n in pre_tokens.items()}))
    index: defaultdict[Pair, set[bytes]] = defaultdict(set)
    for key, word in words.items():
        for pair in pairwise(word):
            index[pair].add(key)

    merges: list[Pair] = []
    while counts and len(merges) < num_merges:
        merges.append(best := best_pair(counts))
        for key in index.pop(best, ()):
            old, new = words[key], merge_pair(words[key], best)
            words[key] = new
            changes = Counter(pairwise(new))
            changes.subtract(pairwise(old))
            for pair, change in changes.items():
                if change > 0 and indexes_new:
                    index[pair].add(key)
                if change > 0 or subtracts or pair == best:
                    counts[pair] += change * (pre_tokens[key] if weighs else 1)
                if forgets_spent and counts[pair] <= 0:
                    del counts[pair]
    return merges


@TRAIN_FAST.mistake
def keeps_spent_pairs(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """A pair that no longer occurs is chosen once the real ones run out. Remove a pair when its
    count falls to 0."""
    return _updating(pre_tokens, num_merges, forgets_spent=False)


@TRAIN_FAST.mistake
def index_misses_new_pairs(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """A pair that a merge made can be chosen, but is then never merged in the words. When a word
    changes, add it to the index under its new pairs."""
    return _updating(pre_tokens, num_merges, indexes_new=False)


@TRAIN_FAST.mistake
def updates_by_one(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """The first count is weighted, but later counts change by only 1 for each word. A changed word
    moves each count by its frequency."""
    return _updating(pre_tokens, num_merges, weighs=False)


@TRAIN_FAST.mistake
def never_subtracts(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """The new pairs are added, but the ones that they replace keep their counts. Merging b+c in
    `abc` also destroys a+b."""
    return _updating(pre_tokens, num_merges, subtracts=False)


@TRAIN_FAST.mistake
def does_too_much_each_round(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """The merges are right, but they come too slowly. Check whether each round goes through every
    word, to count, search or copy. It should touch only the words that hold its pair."""
    return recounting(pre_tokens, num_merges, best_pair)


TRAIN_FAST.shows_working(first_wrong_merge)
