"""Rank the submissions by each number that an exercise measured."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tokengrader.results.scores import ScoredSubmission


class Place(NamedTuple):
    """One submission's rank by a measured number. The lowest number has rank 1."""

    rank: int
    value: float
    submission: ScoredSubmission


def rankings(graded: Sequence[ScoredSubmission]) -> dict[tuple[str, str], list[Place]]:
    """Return the places for each exercise and measure. A submission with no result has none."""
    found = defaultdict(list)
    for submission in graded:
        for verdict in filter(None, (mark.verdict for mark in submission.state.record.marks)):
            for name, value in verdict.measures.items():
                found[verdict.exercise, name].append((value, submission))
    return {key: _places(results) for key, results in found.items()}


def _places(results: list[tuple[float, ScoredSubmission]]) -> list[Place]:
    """The lowest value comes first, and equal values share a rank."""
    values = sorted(value for value, _ in results)
    places = [Place(bisect_left(values, value) + 1, value, owner) for value, owner in results]
    return sorted(places, key=lambda place: place.rank)
