"""The hidden cases and known mistakes of `sample_token`."""

from random import Random
from typing import Any

import numpy as np

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.own_model.reference import (
    Array,
    first_above,
    kept_ids,
    running_totals,
    sample_token,
)
from tokengrader.exercises.working import brief, listed

SAMPLE_TOKEN = Exercise("sample_token", sample_token)
MARGIN = 0.002  # between a draw and a running total, so that rounding never decides


def distinct(random: Random, size: int) -> Array:
    """Return random logits, of which no two are equal."""
    return np.array([number / 4 for number in random.sample(range(-6, 7), size)])


def many_ties(random: Random) -> Array:
    """Return logits with so many ties that NumPy's default sort does not keep their order."""
    return np.array([random.randrange(3) for _ in range(40)], dtype=float)


def draws(logits: Array, temperature: float, top_k: int) -> Inputs:
    """Yield a draw near each end of each kept piece's stretch."""
    start = 0.0
    for end in running_totals(logits, temperature, kept_ids(logits, top_k)).values():
        if end - start > 4 * MARGIN:
            for draw in (start + 2 * MARGIN, end - 2 * MARGIN):
                yield logits, temperature, top_k, round(draw, 3)
        start = end


@SAMPLE_TOKEN.group("the model's own probabilities")
def plain(random: Random) -> Inputs:
    for size in (2, 3, 4):
        yield from draws(distinct(random, size), 1.0, size)


@SAMPLE_TOKEN.group("temperature")
def temperatures(random: Random) -> Inputs:
    for temperature in (0.5, 0.8, 2.0):
        yield from draws(distinct(random, 3), temperature, 3)


@SAMPLE_TOKEN.group("top k")
def top(random: Random) -> Inputs:
    for size, top_k in [(3, 1), (4, 2), (6, 3), (2, 5)]:
        yield from draws(distinct(random, size), 1.0, top_k)
    yield from draws(distinct(random, 5), 0.7, 2)


@SAMPLE_TOKEN.group("ties, a temperature of 0 and a draw of 0")
def edges(random: Random) -> Inputs:
    for _ in range(2):
        low, high = np.sort(distinct(random, 2)).tolist()
        shift = random.randint(1, 99)
        yield from draws(np.array([low, high, low, low]) + shift, 1.0, 2)
        yield np.array([low, high, high]) + shift, 0.0, 3, 0.9
        yield np.array([low, low, high]) + shift, 0.0, 2, 0.1
        yield np.array([low, high, high]) + shift, 1.0, 2, 0.0
    yield from draws(many_ties(random), 1.0, 5)


@SAMPLE_TOKEN.group("extreme logits")
def extreme(random: Random) -> Inputs:
    for shift, temperature in [(1000, 1.0), (-1000, 1.0), (100, 0.125)]:
        yield from draws(np.sort(distinct(random, 3)) + shift, temperature, 3)
    yield from draws(distinct(random, 3) + np.array([1000, -1000, 1000]), 1.0, 3)


@SAMPLE_TOKEN.for_practice
def rare_rules(_: Random) -> Inputs:
    """A case for each rule that few of the groups' cases test."""
    yield np.array([0.0, 1]), 1.0, 5, 0.5
    yield np.array([1.0, -1, 0]), 0.5, 2, 0.8
    yield np.array([1000.0, -1000, 1000]), 1.0, 3, 0.6
    yield np.array([0.0, 1, 1]), 1.0, 2, 0.0
    for draw in (0.3, 0.5, 0.9):
        yield many_ties(Random(draw)), 1.0, 5, draw


@SAMPLE_TOKEN.mistake
def multiplies_by_temperature(logits: Array, temperature: float, top_k: int, draw: float) -> int:
    """A high temperature makes your choice more certain, and it should make it less so. Divide the
    logits by the temperature."""
    return sample_token(logits, 1 / temperature if temperature else 0, top_k, draw)


@SAMPLE_TOKEN.mistake
def likeliest_first(logits: Array, temperature: float, top_k: int, draw: float) -> int:
    """You add up the probabilities from the likeliest piece down. That samples correctly too, but
    this exercise fixes the order: go from the lowest kept id to the highest."""
    order = np.argsort(-logits, kind="stable")
    return int(order[sample_token(logits[order], temperature, top_k, draw)])


@SAMPLE_TOKEN.mistake
def ignores_top_k(logits: Array, temperature: float, top_k: int, draw: float) -> int:
    """You can choose any piece. Keep only the `top_k` highest logits, and share the whole
    probability among those."""
    return sample_token(logits, temperature, len(logits), draw)


@SAMPLE_TOKEN.mistake
def keeps_every_tie(logits: Array, temperature: float, top_k: int, draw: float) -> int:
    """When logits tie for the last place, you keep them all. Keep exactly `top_k` pieces, and
    prefer the lower ids."""
    lowest = logits[kept_ids(logits, top_k)].min()
    return sample_token(logits, temperature, int((logits >= lowest).sum()), draw)


@SAMPLE_TOKEN.mistake
def higher_id_wins_ties(logits: Array, temperature: float, top_k: int, draw: float) -> int:
    """Among equal logits you keep the higher ids, as a reversed `argsort` does. Sort the negated
    logits, with `kind="stable"`."""
    if temperature == 0:
        return sample_token(logits, temperature, top_k, draw)
    kept = sorted(np.argsort(logits, kind="stable")[::-1][:top_k].tolist())
    return first_above(running_totals(logits, temperature, kept), draw)


@SAMPLE_TOKEN.shows_working
def the_running_totals(case: Case, _: Any) -> list[str]:
    logits, temperature, top_k, draw = case.args
    if temperature == 0:
        return []
    totals = running_totals(logits, temperature, kept_ids(logits, top_k))
    return [
        f"Running totals: {listed(f'id {id_} {brief(total)}' for id_, total in totals.items())}",
        f"  the first above {brief(draw)} is that of id {case.returns}",
    ]
