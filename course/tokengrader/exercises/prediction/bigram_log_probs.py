"""The hidden cases and known mistakes of `bigram_log_probs`."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs, Tolerance
from tokengrader.exercises.prediction.reference import (
    bigram_log_probs,
    fallback,
    followers_of,
)
from tokengrader.exercises.prediction.shared import EARLY_PIECES, early_gpt2
from tokengrader.exercises.samples import english_passage

BIGRAM_LOG_PROBS = Exercise("bigram_log_probs", bigram_log_probs, tolerance=Tolerance(1e-4, 1e-5))


@BIGRAM_LOG_PROBS.group("one token, with no context")
def alone(random: Random) -> Inputs:
    for size in (2, 3, 5, 8):
        yield random.choices(range(3), k=size), [random.randrange(4)], random.randint(4, 9)


@BIGRAM_LOG_PROBS.group("contexts that the training text has", weight=2)
def seen(random: Random) -> Inputs:
    yield [0, 1, 0, 1, 0, 2], [0, 1, 0, 0], random.randint(3, 9)
    for size in (5, 7, 9, 12):
        yield [0, 1, 2, *random.choices(range(3), k=size), 3], random.choices(range(3), k=4), 6


@BIGRAM_LOG_PROBS.group("new contexts, the last training token, and empty lists")
def unseen(random: Random) -> Inputs:
    size = random.randint(4, 9)
    yield from [([], [1, 0], size), ([0, 1], [], size), ([2], [2, 2], size)]
    yield from [([0, 1, 2], [2, 0], size), ([0, 1, 0], [0, 1], size), ([0, 0, 1], [3, 0, 3], size)]


@BIGRAM_LOG_PROBS.group("real text")
def real(random: Random) -> Inputs:
    _, tokenizer = early_gpt2()
    for size in (1000, 6000):
        texts = english_passage(random, size), english_passage(random, 200, held_out=True)
        yield *map(tokenizer.encode, texts), EARLY_PIECES


@BIGRAM_LOG_PROBS.shows_working
def first_wrong_token(case: Case, returned: list[float]) -> list[str]:
    training, ids, vocab_size = case.args
    pairs = enumerate(zip(returned, case.returns, strict=True))
    at = next(at for at, (a, b) in pairs if not math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-5))
    b = ids[at]
    lines = [f"At place {at}: u({b}) = {training.count(b) + 1}/{len(training) + vocab_size}."]
    if at and (after := followers_of(training)[a := ids[at - 1]]):
        lines += [
            f"c({a}, {b}) = {after.count(b)}, n({a}) = {len(after)}, d({a}) = {len(set(after))}."
        ]
    return [*lines, f"So the probability is {math.exp(case.returns[at]):.4g}."]


def _scores(
    training: list[int],
    ids: list[int],
    vocab_size: int,
    rule: Callable[[int, list[int], int, float], float],
) -> list[float]:
    """Return the log-probabilities, with `rule(a, followers, b, u)` wherever `a` has followers."""
    followers, scores = followers_of(training), []
    for a, b in pairwise([-1, *ids]):
        u = fallback(training, b, vocab_size)
        scores.append(math.log(rule(a, followers[a], b, u) if followers[a] else u))
    return scores


@BIGRAM_LOG_PROBS.mistake
def counts_followers_with_repeats(training: list[int], ids: list[int], size: int) -> list[float]:
    """Your d(a) counts every follower, so it always equals n(a). Count each different follower
    once."""
    return _scores(training, ids, size, lambda a, f, b, u: (f.count(b) / len(f) + u) / 2)


@BIGRAM_LOG_PROBS.mistake
def counts_the_last_token_as_context(training: list[int], ids: list[int], size: int) -> list[float]:
    """Your n(a) counts the last training token, although nothing follows it. The probabilities
    after that token then add up to less than 1. Count the pairs that start with a."""

    def rule(a: int, after: list[int], b: int, u: float) -> float:
        return (after.count(b) + len(set(after)) * u) / (training.count(a) + len(set(after)))

    return _scores(training, ids, size, rule)


@BIGRAM_LOG_PROBS.mistake
def first_token_follows_the_last(training: list[int], ids: list[int], size: int) -> list[float]:
    """You predict the first token from the last one, as ids[i - 1] does when i is 0. The first
    token has no context, so it gets u."""
    return bigram_log_probs(training, ids[-1:] + ids, size)[1:]


@BIGRAM_LOG_PROBS.mistake
def vocabulary_of_seen_tokens(training: list[int], ids: list[int], size: int) -> list[float]:
    """In u, you add the number of different training tokens to the total. Every piece of the
    vocabulary got one extra count, seen or not, so add vocab_size."""
    return bigram_log_probs(training, ids, len(set(training)))


@BIGRAM_LOG_PROBS.mistake
def skips_the_first_token(training: list[int], ids: list[int], size: int) -> list[float]:
    """You return one number for each pair, and none for the first token. It has no context, so it
    gets u."""
    return bigram_log_probs(training, ids, size)[1:]


@BIGRAM_LOG_PROBS.mistake
def id_zero_taken_for_no_token(training: list[int], ids: list[int], size: int) -> list[float]:
    """After the token with id 0, you use the fallback, as if no token came before. Python treats 0
    as false, but it is an id like any other."""

    def rule(a: int, after: list[int], b: int, u: float) -> float:
        kinds = len(set(after))
        return (after.count(b) + kinds * u) / (len(after) + kinds) if a else u

    return _scores(training, ids, size, rule)
