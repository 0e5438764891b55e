"""Pictures of what a model predicts, and of what a format lets it write."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tokencourse.display.figures import (
    COLOURS,
    Picture,
    course_style,
    finish,
    new_figure,
    new_panels,
)
from tokencourse.display.markup import BLUE, BOXES, ORANGE, View, box, styled
from tokencourse.display.spelling import visible


def likeliest(pieces: Sequence[bytes], probabilities: ArrayLike, count: int = 6) -> View:
    """Draw the most probable pieces, each above its probability."""
    values = np.asarray(probabilities)
    best = np.argsort(-values, kind="stable")[:count].tolist()
    shown = [(pieces[id_], _percent(values[id_])) for id_ in best]
    boxes = "".join(box(piece, (BLUE, ORANGE)[at % 2], p) for at, (piece, p) in enumerate(shown))
    return View(styled("div", BOXES, boxes), ", ".join(f"[{visible(t)}] {p}" for t, p in shown))


def _percent(probability: float) -> str:
    """Keep 0% and 100% for what is impossible or certain."""
    if 0 < probability < 0.01:
        return "<1%"
    return ">99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def mask_effect(
    pieces: Sequence[bytes], before: ArrayLike, after: ArrayLike, *, title: str, alt: str
) -> Picture:
    """Draw the likeliest pieces' probabilities without a mask, and with it."""
    free, masked = np.asarray(before), np.asarray(after)
    shown = list(dict.fromkeys([*np.argsort(-free)[:4], *np.argsort(-masked)[:2]]))
    figure, panels = new_panels(
        ["no mask", "with the mask"],
        title=title,
        xlabel="Probability",
        ylabel="Next token",
        size=(5.2, 2.9),
    )
    with course_style():
        for axes, values in zip(panels, (free, masked), strict=True):
            colours = [COLOURS[0] if masked[id_] else "silver" for id_ in shown]
            bars = axes.barh(range(len(shown)), values[shown], color=colours)
            labels = [_percent(p) if p else "forbidden" for p in values[shown]]
            axes.bar_label(bars, labels, padding=3)
            axes.set(xlim=(0, 1.4), xticks=[], ylim=(len(shown) - 0.5, -0.5))
            axes.grid(visible=False)
        names = [visible(pieces[id_]) for id_ in shown]
        panels[0].set_yticks(range(len(shown)), names, parse_math=False)
    return finish(figure, alt=alt)


def automaton_chain(
    steps: Sequence[str], tokens: Sequence[tuple[bytes, int]], *, title: str, alt: str
) -> Picture:
    """Draw states in a row, joined by `steps`, and an arc for each (piece, state it starts in)."""
    if outside := [piece for piece, start in tokens if not 0 <= start <= len(steps) - len(piece)]:
        raise ValueError(f"{outside[0]!r} does not fit in a chain of {len(steps)} steps")
    figure, axes = new_figure(
        title=title, xlabel="States. The double circle is final.", ylabel="Tokens", size=(6.4, 3)
    )
    with course_style():
        for state, step in enumerate(steps):
            arrow = {"arrowstyle": "->", "shrinkA": 14, "shrinkB": 14}
            axes.annotate("", (state + 1, 0), (state, 0), arrowprops=arrow)
            axes.text(state + 0.5, -0.35, step, ha="center", va="top", parse_math=False)
        along = np.linspace(0, 1, 60)
        for piece, start in tokens:
            size = len(piece)
            axes.plot(start + size * along, size * np.sin(np.pi * along), color=COLOURS[0])
            label = {"boxstyle": "round", "facecolor": "white", "edgecolor": COLOURS[0]}
            place = start + size / 2, size
            axes.text(
                *place, visible(piece), bbox=label, ha="center", va="center", parse_math=False
            )
        states = [*range(len(steps) + 1), len(steps)]
        sizes = [560] * (len(steps) + 1) + [340]
        axes.scatter(states, [0] * len(states), sizes, "white", edgecolors="black", zorder=3)
        for state in states[:-1]:
            axes.text(state, 0, str(state), ha="center", va="center", zorder=4)
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set_visible(False)
        axes.margins(0.06, 0.18)
    return finish(figure, alt=alt)
