"""The figures behind the report. Only submissions with a grade count in them."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from tokengrader.grading.results import Result, Results
from tokengrader.notebooks.master import Role


class Scores(NamedTuple):
    values: "pd.Series[float]"
    maximum: float
    kind: str


class CommonMistake(NamedTuple):
    exercise: str
    name: str
    advice: str
    students: list[Result]


def graded(results: Results) -> list[Result]:
    return [result for result in results.students if result.so_far is not None]


def _counted(results: Results, *roles: Role) -> dict[str, float]:
    waived = results.scoring.waived
    return {name: points for name, points in results.points(*roles).items() if name not in waived}


def score_table(results: Results) -> pd.DataFrame:
    """Students by exercises. An answer that is not marked is missing, not 0."""
    rows = [result.scores for result in graded(results)]
    return pd.DataFrame(rows, columns=list(_counted(results)), dtype=float)


def scores(results: Results) -> Scores:
    """Totals once all are final. Until then the autograded part, which everybody has."""
    totals = pd.Series([result.total for result in graded(results)], dtype=float)
    if totals.notna().all():
        return Scores(totals, results.maximum, "points")
    points = _counted(results, Role.TEST)
    autograded = score_table(results)[list(points)].sum(axis="columns")
    return Scores(autograded, sum(points.values()), "autograded points")


def difficulty(results: Results) -> pd.DataFrame:
    """A row for each exercise. Its share is missing while some answers wait to be marked."""
    table, points = score_table(results), pd.Series(_counted(results))
    verdicts = [mark.verdict for r in graded(results) for mark in r.standing.record.marks]
    blank = pd.Series([v.exercise for v in verdicts if v and not v.attempted], dtype=object)
    columns = {
        "points": points,
        # Blank answers get their 0 at once, so a mean taken early would be far too low.
        "share": table.mean(skipna=False) / points,
        "full": table.ge(points).sum(),
        "partial": (table.gt(0) & table.lt(points)).sum(),
        "zero": table.le(0).sum(),
        "blank": blank.value_counts().reindex(points.index, fill_value=0),
        "unmarked": table.isna().sum(),
    }
    return pd.DataFrame(columns, index=points.index)


def mistakes(results: Results) -> list[CommonMistake]:
    """The most common first."""
    students, advice = defaultdict(list), {}
    for result in graded(results):
        for verdict in result.standing.record.mistakes:
            students[verdict.exercise, verdict.mistake].append(result)
            advice[verdict.exercise, verdict.mistake] = verdict.advice
    found = [CommonMistake(*key, advice[key], who) for key, who in sorted(students.items())]
    return sorted(found, key=lambda mistake: -len(mistake.students))
