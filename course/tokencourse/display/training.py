"""Pictures of a small language model: its layers, its sampling, its rows and its seeds.

They are narrow, so that their text can be read on a phone.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_figure
from tokencourse.display.spelling import Piece, visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH = 4.6  # inches
_TINTS = ("#bfe0f5", "#f9dfa6")
_STRIP = 0.36  # the height of a strip, where 1 is the distance between two
_SHARE_FOR_A_LETTER = 0.024  # of the line from 0 to 1


def layers_picture(
    context: Sequence[Piece],
    layers: Sequence[ArrayLike],
    pieces: Sequence[Piece],
    *,
    title: str,
    alt: str,
) -> Picture:
    """Draw one context's joined rows, hidden units, query and logits, and the likeliest pieces."""
    joined, hidden, query, logits = map(np.ravel, layers)
    figure, axes = new_figure(
        title=title,
        xlabel="Each stripe is a number: red above 0, blue below.",
        ylabel="From the context to the next token",
        size=(WIDTH, 5.6),
    )
    steps = [
        ("look up", "joined", joined),
        ("@ first, then ReLU", "hidden", hidden),
        ("@ second", "query", query),
        ("@ output table", "logits", logits),
    ]
    weights = np.exp(logits - logits.max())
    best = np.argsort(-weights, kind="stable")[:3]
    with course_style():
        _boxes(axes, 0, [visible(piece) for piece in context])
        for level, (step, name, values) in enumerate(steps, start=1):
            _arrow(axes, level, step)
            _strip(axes, level, name, values)
        for boundary in np.arange(1, len(context)) / len(context):
            axes.plot([boundary] * 2, [1 - _STRIP / 2, 1 + _STRIP / 2], color="black")
        _arrow(axes, 5, "softmax")
        _boxes(axes, 5, [f"{visible(pieces[i])} {weights[i] / weights.sum():.1%}" for i in best])
        axes.set(xticks=[], yticks=[], xlim=(-0.02, 1.02), ylim=(5.35, -0.35))
        axes.spines[:].set_visible(False)
    return finish(figure, alt=alt, max_bytes=60_000)


def _boxes(axes: Axes, level: int, labels: Sequence[str]) -> None:
    for at, label in enumerate(labels):
        box = {"boxstyle": "round", "facecolor": _TINTS[at % 2], "edgecolor": "gray"}
        middle = (at + 0.5) / len(labels)
        axes.text(middle, level, label, bbox=box, ha="center", va="center", parse_math=False)


def _arrow(axes: Axes, level: int, label: str) -> None:
    axes.annotate("", (0.5, level - 0.22), (0.5, level - 0.78), arrowprops={"arrowstyle": "->"})
    axes.text(0.53, level - 0.53, label, va="center")


def _strip(axes: Axes, level: int, name: str, values: np.ndarray) -> None:
    reach, top, bottom = np.abs(values).max(), level - _STRIP / 2, level + _STRIP / 2
    axes.imshow(
        values[None],
        cmap="RdBu_r",
        vmin=-reach,
        vmax=reach,
        extent=(0, 1, bottom, top),
        aspect="auto",
        interpolation="nearest",
    )
    axes.plot([0, 1, 1, 0, 0], [top, top, bottom, bottom, top], color="black", linewidth=0.8)
    axes.text(0, top - 0.04, f"{name}: {len(values):,}", va="bottom", weight="bold")


def sampling_lines(
    pieces: Sequence[Piece], lines: Mapping[str, ArrayLike], draw: float, *, title: str, alt: str
) -> Picture:
    """Split a line from 0 to 1 by each set of probabilities, and mark where `draw` falls."""
    figure, axes = new_figure(
        title=title,
        xlabel=f"Running total. The triangle is the draw, {draw:g}.",
        ylabel="Temperature",
        size=(WIDTH, 1.5 + 0.7 * len(lines)),
    )
    with course_style():
        for row, (name, line) in enumerate(lines.items()):
            shares = np.asarray(line, dtype=float)
            if shares.shape != (len(pieces),) or not np.isclose(shares.sum(), 1):
                raise ValueError(f"{name!r} needs a probability for each piece, with a sum of 1")
            starts = shares.cumsum() - shares
            for at, (piece, start, share) in enumerate(zip(pieces, starts, shares, strict=True)):
                axes.barh(row, share, 0.5, start, color=_TINTS[at % 2], edgecolor="black", lw=0.6)
                label = visible(piece)
                if share > _SHARE_FOR_A_LETTER * len(label):
                    place = start + share / 2, row
                    axes.text(*place, label, ha="center", va="center", parse_math=False)
                if start <= draw < start + share:
                    chosen = f"  takes {label}"
                    axes.text(draw, row - 0.33, chosen, weight="bold", parse_math=False)
            axes.plot(draw, row - 0.34, marker="v", markersize=8, color=COLOURS[1])
        axes.set_yticks(range(len(lines)), list(lines))
        axes.set(xlim=(0, 1), ylim=(len(lines) - 0.6, -0.65))
        axes.grid(visible=False)
    return finish(figure, alt=alt)


def seed_plot(scores: Mapping[str, Sequence[float]], *, title: str, alt: str) -> Picture:
    """Draw a mark for each seed's bits per byte, in a row for each tokenizer."""
    figure, axes = new_figure(
        title=title,
        xlabel="Bits per byte, one mark for each seed",
        ylabel="Pieces",
        size=(WIDTH, 1.4 + 0.4 * len(scores)),
    )
    with course_style():
        for row, own in enumerate(scores.values()):
            axes.scatter(own, row + np.linspace(-0.2, 0.2, len(own)), 24, COLOURS[0])
        axes.set_yticks(range(len(scores)), list(scores))
        axes.set_ylim(len(scores) - 0.5, -0.5)
    return finish(figure, alt=alt)


def movement_plot(counts: ArrayLike, distances: ArrayLike, *, title: str, alt: str) -> Picture:
    """Draw how far each piece's row moved, against how often the piece occurs."""
    figure, axes = new_figure(
        title=title,
        xlabel="Times that the piece occurs in training",
        ylabel="Distance that its row moved",
        size=(WIDTH, 3.4),
    )
    with course_style():
        axes.scatter(counts, distances, 12, COLOURS[0], alpha=0.5, lw=0)
        axes.set_xscale("symlog", linthresh=1, linscale=0.5)  # logarithmic, with a place for 0
        axes.set_xlim(left=-0.4)
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
    return finish(figure, alt=alt)
