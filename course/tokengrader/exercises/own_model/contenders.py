"""The hidden cases and known mistakes of `contenders`."""

import math
from random import Random
from statistics import fmean
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.own_model.reference import Runs, contenders, scores_of, unbeaten
from tokengrader.exercises.own_model.shared import ROUNDING
from tokengrader.exercises.working import brief

CONTENDERS = Exercise("contenders", contenders, tolerance=ROUNDING)


def experiment(random: Random, *levels: list[int]) -> tuple[Runs, int]:
    """Return runs whose scores are in the order of these levels, which are all different.

    The lower a tokenizer's levels, the fewer its tokens, and so the higher its loss per token.
    """
    size, runs = random.randint(900, 1100), {}
    for name, own in zip(random.sample("abcde", len(levels)), levels, strict=True):
        tokens = 200 + 100 * min(own)
        runs[name] = tokens, [round((1.2 + level / 20) * size / tokens, 2) for level in own]
    return dict(sorted(runs.items())), size


@CONTENDERS.group("one tokenizer")
def alone(random: Random) -> Inputs:
    for levels in ([0], [3, 1], [2, 9, 1]):
        yield experiment(random, levels)


@CONTENDERS.group("a clear winner")
def clear(random: Random) -> Inputs:
    yield experiment(random, [0], [3])
    yield experiment(random, [1, 0], [2, 3])
    yield experiment(random, [0, 3, 1], [6, 4], [5, 7, 8])


@CONTENDERS.group("seeds that overlap", weight=2)
def overlapping(random: Random) -> Inputs:
    yield experiment(random, [0, 2], [1, 3])
    yield experiment(random, [3, 0], [1, 4], [5, 6])
    yield experiment(random, [0, 2], [4, 1], [3, 5])
    # The tokenizer that beats the last one has neither the best mean nor the best run.
    yield experiment(random, [0, 1, 7], [3, 4], [5, 6])


@CONTENDERS.group("equal scores")
def equal(random: Random) -> Inputs:
    # The same tokens and the same loss give the same score, however it is rounded.
    for _ in range(2):
        tokens, size = random.randint(200, 400), random.randint(900, 1100)
        yield {"a": (tokens, [3.0, 4.0]), "b": (tokens, [4.0, 5.0])}, size
        yield {"a": (tokens, [4.5]), "b": (tokens, [4.0]), "c": (tokens, [4.0])}, size


@CONTENDERS.mistake
def best_mean_wins(runs: Runs, size: int) -> dict[str, float]:
    """You keep only the best mean. A lead that another seed could reverse is no win: keep every
    tokenizer that no other beats in all runs."""
    return unbeaten({name: [fmean(own)] for name, own in scores_of(runs, size).items()})


@CONTENDERS.mistake
def compares_loss_per_token(runs: Runs, size: int) -> dict[str, float]:
    """You choose by the loss per token, which favours short tokens. Turn every run into bits per
    byte before you compare."""
    scores = scores_of(runs, size)
    kept = unbeaten({name: losses for name, (_, losses) in runs.items()})
    return {name: fmean(scores[name]) for name in kept}


@CONTENDERS.mistake
def nats_per_byte(runs: Runs, size: int) -> dict[str, float]:
    """Your scores are in nats per byte. Divide by the natural logarithm of 2, to get bits."""
    return {name: score * math.log(2) for name, score in contenders(runs, size).items()}


@CONTENDERS.mistake
def compares_only_with_the_leader(runs: Runs, size: int) -> dict[str, float]:
    """You compare each tokenizer only with the leader. If the leader has one bad run, another
    tokenizer may beat what the leader does not: try them all."""
    scores = scores_of(runs, size)
    worst = max(min(scores.values(), key=fmean))
    return {name: fmean(own) for name, own in scores.items() if min(own) <= worst}


@CONTENDERS.mistake
def a_tie_beats(runs: Runs, size: int) -> dict[str, float]:
    """You drop a tokenizer whose best run equals another's worst. To beat it, the other's runs
    must all be strictly lower."""
    scores = scores_of(runs, size)
    return {
        name: fmean(own)
        for name, own in scores.items()
        if all(min(own) < max(scores[other]) for other in scores if other != name)
    }


@CONTENDERS.shows_working
def the_ranges(case: Case, _: Any) -> list[str]:
    return ["Bits per byte, from the best run to the worst:"] + [
        f"  {name}: {brief(min(own))} to {brief(max(own))}"
        for name, own in scores_of(*case.args).items()
    ]
