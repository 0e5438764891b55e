"""The report's pictures."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tokencourse.display.figures import Picture, course_style, finish, new_figure
from tokencourse.display.plots import bar_plot
from tokengrader.report.ranking import rankings
from tokengrader.report.summary import Scores
from tokengrader.results.scores import ScoredSubmission


def distribution(scores: Scores) -> Picture:
    """Draw a histogram of the class's scores, in ten bars."""
    values, maximum, kind = scores
    edges = np.linspace(0, maximum, 11)
    counts, _ = np.histogram(values.clip(upper=maximum), edges)  # extra credit joins the top bar
    title = f"The median is {round(values.median(), 2):g} of {maximum:g} {kind}"
    figure, axes = new_figure(
        title=title, xlabel=kind.capitalize(), ylabel="Students", size=(6.4, 3)
    )
    with course_style():
        # Gaps part the bars: a white outline would cover one student's bar in a large class.
        bars = axes.bar((edges[:-1] + edges[1:]) / 2, counts, 0.97 * maximum / 10)
        axes.bar_label(bars, [str(count or "") for count in counts], padding=2)
        axes.set_xticks(edges)
        axes.locator_params(axis="y", integer=True)
        axes.margins(y=0.12)
        axes.grid(visible=False, axis="x")
    listed = ", ".join(map(str, counts))
    return finish(figure, alt=f"{title}. Students in each tenth, from the lowest: {listed}.")


def hardest_first(difficulty: pd.DataFrame, graded: Sequence[ScoredSubmission] = ()) -> Picture:
    """Draw the share of its points that each exercise earned, the lowest first."""
    shares = difficulty["share"].dropna().sort_values(kind="stable")
    hardest, share = shares.index[0], shares.iloc[0]
    title = f"The class earned least on {hardest}: {share:.0%} of its points"
    if (cause := _first_cause(hardest, graded)) != hardest:
        title = (
            f"Mistakes in {cause} come first: they also fail {hardest}, which earned {share:.0%}"
        )
    if share == shares.iloc[-1]:
        title = f"The class earned {share:.0%} of the points on every exercise"
    return bar_plot(
        list(shares.index),
        {"Earned": shares.to_numpy()},
        title=title,
        xlabel="Share of the points earned",
        ylabel="Exercise",
        alt=f"{title}. The table below gives every figure.",
        value_format="{:.0%}",
    )


def spreads(graded: Sequence[ScoredSubmission]) -> list[Picture]:
    """Return a histogram of each number that an exercise measured."""
    return [
        _spread(*key, [place.value for place in places], len(graded))
        for key, places in rankings(graded).items()
    ]


def _spread(exercise: str, name: str, values: list[float], students: int) -> Picture:
    title = (
        f"{exercise}: the median is {np.median(values):.4g}, from {min(values):.4g} to "
        f"{max(values):.4g}, for the {len(values)} of {students} with a result"
    )
    # One wild result would squeeze the rest of the class into a single bar.
    low, high = np.percentile(values, [5, 95], method="nearest")
    xlabel = f"{name}.\nThe outer 5% join the end bars"
    figure, axes = new_figure(title=title, xlabel=xlabel, ylabel="Students", size=(6.4, 3))
    with course_style():
        axes.hist(np.clip(values, low, high), bins=30, rwidth=0.9)
        axes.locator_params(axis="y", integer=True)
    return finish(figure, alt=f"{name}. {title}.")


def _first_cause(exercise: str, graded: Sequence[ScoredSubmission]) -> str:
    """Return the function to fix first, behind most of the points that this exercise lost."""
    lost: dict[str, float] = defaultdict(float)
    for mark in (mark for each in graded for mark in each.state.record.marks):
        if mark.verdict and mark.verdict.exercise == exercise:
            cause = mark.verdict.mend_first.partition(" ")[0] or exercise
            lost[cause] += mark.points - mark.earned
    return max(lost, key=lost.__getitem__, default=exercise)
