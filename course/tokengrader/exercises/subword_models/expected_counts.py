"""The hidden cases and known mistakes of `expected_counts`."""

import math
from random import Random
from typing import Any

from tokencourse import load_tokenizer
from tokencourse.checks.compare import same
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.subword_models import oracles
from tokengrader.exercises.subword_models.reference import (
    expected_counts,
    lattice,
    path_sums,
    viterbi,
)
from tokengrader.exercises.subword_models.shared import (
    Scores,
    random_scores,
    random_text,
    substrings,
    t5_probabilities,
    t5_words,
)
from tokengrader.exercises.working import brief, listed

EXPECTED_COUNTS = Exercise("expected_counts", expected_counts)


@EXPECTED_COUNTS.group("single words")
def single_words(random: Random) -> Inputs:
    yield {"a": 1}, {"a": 0.5}
    yield {"ab": 1}, {"a": 0.5, "b": 0.2, "ab": 0.3}
    yield {"abc": 1}, {"a": 0.2, "b": 0.1, "c": 0.01, "ab": 0.1, "bc": 0.2}
    yield {"abcd": 1}, {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.1, "bc": 0.1, "abc": 0.02, "cd": 0.1}


@EXPECTED_COUNTS.group("frequencies, repeats and unused pieces")
def frequencies_and_repeats(random: Random) -> Inputs:
    yield {}, {"a": 1.0}
    yield {"ab": 3}, {"a": 0.5, "b": 0.2, "ab": 0.3}
    yield {"aaa": 1}, {"a": 0.6, "aa": 0.4}
    yield {"ab": 2, "b": 1}, {"a": 0.4, "b": 0.2, "ab": 0.3, "ba": 0.1}
    for _ in range(8):
        words = {random_text(random, "abc", 1, 8): random.randint(1, 9) for _ in range(4)}
        yield words, {p: math.exp(s) for p, s in random_scores(random, "abc", 8).items()}


@EXPECTED_COUNTS.group("sentencepiece's list of every cut")
def every_cut_listed(random: Random) -> Inputs:
    model = load_tokenizer("t5").backend
    for language in ("en", "German", "fr", "ro"):
        words = {w: n for w, n in t5_words(random, language, 200).items() if len(w) <= 9}
        probabilities = t5_probabilities(words)
        counts = dict.fromkeys(probabilities, 0.0)
        for word, frequency in words.items():
            for piece, count in oracles.counts_over_all_cuts(model, word[1:]).items():
                counts[piece] += frequency * count
        yield Case((words, probabilities), counts, oracle="sentencepiece")


@EXPECTED_COUNTS.group("too many cuts to list")
def too_many_cuts_to_list(random: Random) -> Inputs:
    words = t5_words(random, "German", 400)
    yield words, t5_probabilities(words)
    pieces = substrings("aaababbbaa", 3)
    yield {random_text(random, "ab", 40, 40): 2}, {p: random.uniform(0.02, 0.07) for p in pieces}


@EXPECTED_COUNTS.for_practice
def more_practice(_: Random) -> Inputs:
    yield {"Éé": 2}, {"É": 0.2, "é": 0.5, "Éé": 0.3}


@EXPECTED_COUNTS.mistake
def counts_best_path_only(words: dict[str, int], probabilities: Scores) -> Scores:
    """Only the best cut is counted. Every cut counts, in proportion to its probability."""
    counts = dict.fromkeys(probabilities, 0.0)
    scores = {piece: math.log(p) for piece, p in probabilities.items()}
    for word, frequency in words.items():
        for token in viterbi(word, scores):
            counts[token] += frequency
    return counts


@EXPECTED_COUNTS.mistake
def forgets_to_divide(words: dict[str, int], probabilities: Scores) -> Scores:
    """The counts are far too small. Divide by the probability of the whole word, so that the
    shares of its cuts add up to 1."""
    counts = dict.fromkeys(probabilities, 0.0)
    for word, frequency in words.items():
        forward, _ = path_sums(lattice(word, probabilities), probabilities)
        for piece, count in expected_counts({word: frequency}, probabilities).items():
            counts[piece] += count * forward[-1]
    return counts


@EXPECTED_COUNTS.mistake
def ignores_frequency(words: dict[str, int], probabilities: Scores) -> Scores:
    """Each word is counted once. A word that occurs five times adds five times its shares."""
    return expected_counts(dict.fromkeys(words, 1), probabilities)


@EXPECTED_COUNTS.mistake
def leaves_out_unused_pieces(words: dict[str, int], probabilities: Scores) -> Scores:
    """A piece that fits nowhere is missing from the result. Give it a count of 0."""
    return {piece: n for piece, n in expected_counts(words, probabilities).items() if n}


@EXPECTED_COUNTS.shows_working
def first_wrong_count(case: Case, counts: Any) -> list[str]:
    """Work out the first wrong piece's count, in the first word that holds it."""
    words, probabilities = case.args
    piece = next(p for p in probabilities if not same(counts.get(p), case.returns[p]))
    holders = [word for word in words if piece in word]
    if not holders:
        return [f"{brief(piece)} is in none of the words, so its count is 0."]
    word = holders[0]
    edges = lattice(word, probabilities)
    forward, backward = path_sums(edges, probabilities)
    starts = [start for start, _, found in edges if found == piece]
    factors = [(forward[at], probabilities[piece], backward[at + len(piece)]) for at in starts]
    shares = [math.prod(three) / forward[-1] for three in factors]
    here = words[word] * sum(shares)
    elsewhere = f"; other words add {brief(case.returns[piece] - here)}" * (len(holders) > 1)
    return [
        f"The count of {brief(piece)} is the first that differs. In {brief(word)}:",
        f"  forward sums:  {listed(map(brief, forward))}",
        f"  backward sums: {listed(map(brief, backward))}",
        f"  its share at position {starts[0]}: forward × probability × backward / total",
        f"    = {' × '.join(map(brief, factors[0]))} / {brief(forward[-1])} = {brief(shares[0])}",
        f"  frequency × shares: {words[word]} × ({listed(map(brief, shares), ' + ')})",
        f"    = {brief(here)}{elsewhere}",
    ]
