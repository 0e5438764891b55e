"""The figures behind the report. Only submissions with a grade count in them."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.persons import PersonResult
from tokengrader.results.scores import ScoredSubmission
from tokengrader.stores.records import Status


class Scores(NamedTuple):
    """The scores to plot, their maximum, and the words for what they count."""

    values: "pd.Series[float]"
    maximum: float
    kind: str


class CommonMistake(NamedTuple):
    """A known mistake, and the submissions that made it."""

    exercise: str
    name: str
    advice: str
    submissions: list[ScoredSubmission]


class Tally(NamedTuple):
    """Everybody who is listed, each in exactly one of these."""

    final: list[PersonResult]
    to_mark: list[PersonResult]
    without_grade: list[PersonResult]
    excused: list[PersonResult]


def tally(results: AssignmentResults) -> Tally:
    """Sort the listed people by how far their result has come."""
    found = Tally([], [], [], [])
    for result in results.listed:
        if result.is_excused:
            found.excused.append(result)
        elif result.total is not None:
            found.final.append(result)
        elif result.status is Status.TO_MARK and result.so_far is not None:
            found.to_mark.append(result)
        else:
            found.without_grade.append(result)
    return found


def graded(results: AssignmentResults) -> list[ScoredSubmission]:
    """Return the submissions that have a grade, and an owner who is not excused."""
    return [
        submission
        for submission in results.submissions
        if submission.state.marks and not all(r.is_excused for r in results.of_owners(submission))
    ]


def _points(results: AssignmentResults) -> dict[str, float]:
    scoring = results.scoring
    return {name: points for name, points in scoring.worth.items() if name not in scoring.waived}


def _score_table(results: AssignmentResults) -> pd.DataFrame:
    """Submissions by exercises. An answer that is not marked is missing, not 0."""
    rows = [submission.by_exercise for submission in graded(results)]
    return pd.DataFrame(rows, columns=list(_points(results)), dtype=float)


def scores(results: AssignmentResults, master: Master) -> Scores:
    """Return the final totals if nothing waits for a marker, and else the autograded points."""
    people = tally(results)
    if people.final and not people.to_mark:
        totals = pd.Series([result.total for result in people.final], dtype=float)
        return Scores(totals, results.scoring.maximum, "points")
    tested = {exercise_of(grade_id(cell)) for cell in master.cells(Role.TEST)}
    points = {name: worth for name, worth in _points(results).items() if name in tested}
    autograded = _score_table(results)[list(points)].sum(axis="columns")
    return Scores(autograded, sum(points.values()), "autograded points")


def difficulty(results: AssignmentResults) -> pd.DataFrame:
    """Return a table of how the class did, with a row for each exercise.

    An exercise's share is missing while some of its answers wait to be marked.
    """
    table, points = _score_table(results), pd.Series(_points(results)).round(2)
    verdicts = [mark.verdict for each in graded(results) for mark in each.state.record.marks]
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


def mistakes(results: AssignmentResults) -> list[CommonMistake]:
    """Return the known mistakes that the class made, the most common first."""
    made_by, advice = defaultdict(list), {}
    for submission in graded(results):
        for verdict in submission.state.record.mistakes:
            made_by[verdict.exercise, verdict.mistake].append(submission)
            advice[verdict.exercise, verdict.mistake] = verdict.advice
    found = [CommonMistake(*key, advice[key], made_by[key]) for key in sorted(made_by)]
    return sorted(found, key=lambda mistake: -len(mistake.submissions))
