"""A vector scores rows, and the softmax makes weights: in attention, and at the output."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Array = NDArray[np.floating]

_SHOWN = 8  # numbers of each vector
_STRIP = 2.0  # the width of a vector, on an axis that is about 10 wide
_SCORE, _WEIGHT, _VALUE = 3.5, 4.9, 7.4  # where the columns stand
_ARROW = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0}


def attention_steps(
    tokens: Sequence[str], queries: Array, keys: Array, values: Array, *, at: int
) -> Picture:
    """Follow the query of the token at `at` through one head, to its output."""
    scores = keys @ queries[at] / np.sqrt(keys.shape[1])
    weights = _softmax(scores)
    figure, axes = _canvas("The query scores each key. The scores decide the mix of values", 3.3)
    with course_style():
        _score_rows(axes, f"query of {tokens[at]}", queries[at], tokens, keys, scores, weights)
        _headings(axes, {_STRIP / 2: "key", _SCORE: "score", _WEIGHT + 0.7: "weight"})
        _headings(axes, {_VALUE + _STRIP / 2: "value"})
        reach, last = np.abs(values[:, :_SHOWN]).max(), len(tokens)
        for row, value in enumerate(values):
            axes.text(_VALUE - 0.3, row, "×", ha="center", va="center", size=12)
            _strip(axes, _VALUE, row, value / reach)
        middle = _VALUE + _STRIP / 2
        axes.annotate("", (middle, last - 0.05), (middle, last - 0.6), arrowprops=_ARROW)
        _strip(axes, _VALUE, last + 0.3, weights @ values / reach)
        label = f"their sum is the output for {tokens[at]}"
        axes.text(_VALUE - 0.2, last + 0.3, label, ha="right", va="center", parse_math=False)
        axes.set(xlim=(-1.3, _VALUE + _STRIP + 0.1), ylim=(last + 0.8, -2.4))
    listed = ", ".join(f"{t} {w:.2f}" for t, w in zip(tokens, weights, strict=True))
    alt = f"The query of {tokens[at]} meets each key. The values are added with weights {listed}."
    return finish(figure, alt=alt, max_bytes=14_000)


def logit_steps(names: Sequence[str], vector: Array, table: Array, count: int = 4) -> Picture:
    """Follow a model's last vector to the probabilities of its `count` likeliest pieces."""
    logits = table @ vector
    best = np.argsort(-logits)[:count]
    shown, probabilities = [names[id_] for id_ in best], _softmax(logits)[best]
    figure, axes = _canvas("The last vector scores every row of the table", 3.3)
    with course_style():
        _score_rows(axes, "last vector", vector, shown, table[best], logits[best], probabilities)
        _headings(axes, {_STRIP / 2: "row", _SCORE: "logit", _WEIGHT + 0.9: "probability"})
        axes.text(0, count - 0.1, f"and {len(table) - count:,} more rows", va="center")
        axes.set(xlim=(-1.8, _VALUE), ylim=(count + 0.3, -2.4))
    listed = ", ".join(f"{n} {p:.2f}" for n, p in zip(shown, probabilities, strict=True))
    return finish(figure, alt=f"Each row gets a logit, and then a probability: {listed}.")


def _softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max())
    weights: Array = powers / powers.sum()
    return weights


def _canvas(title: str, height: float) -> tuple[Figure, Axes]:
    note = f"A strip is a vector's first {_SHOWN} numbers. Red is above 0, blue below."
    figure, axes = new_figure(title=title, xlabel=note, ylabel="Row", size=(5.2, height))
    axes.set(xticks=[], yticks=[], ylabel="", frame_on=False)
    return figure, axes


def _score_rows(
    axes: Axes,
    name: str,
    vector: Array,
    labels: Sequence[str],
    rows: Array,
    scores: Array,
    weights: Array,
) -> None:
    _strip(axes, 0, -2, vector / np.abs(vector[:_SHOWN]).max())
    axes.text(_STRIP + 0.2, -2, name, va="center", size=11, parse_math=False)
    axes.annotate("", (_STRIP / 2, -1.05), (_STRIP / 2, -1.65), arrowprops=_ARROW)
    for x, step in ((_STRIP + 0.45, "dot product"), (_WEIGHT - 0.15, "softmax")):
        axes.text(x, -1.25, step, ha="center", va="center", style="italic")
    reach = np.abs(rows[:, :_SHOWN]).max()
    for at, label in enumerate(labels):
        axes.text(-0.15, at, label, ha="right", va="center", size=11, parse_math=False)
        _strip(axes, 0, at, rows[at] / reach)
        for start in (_STRIP + 0.15, _WEIGHT - 0.7):
            axes.annotate("", (start + 0.55, at), (start, at), arrowprops=_ARROW)
        axes.text(_SCORE, at, f"{scores[at]:.2f}", ha="center", va="center", size=11)
        length = 1.4 * float(weights[at])
        axes.barh(at, length, 0.6, _WEIGHT, color=COLOURS[2])
        axes.text(_WEIGHT + length + 0.1, at, f"{weights[at]:.2f}", va="center", size=11)


def _headings(axes: Axes, headings: dict[float, str]) -> None:
    for x, heading in headings.items():
        axes.text(x, -0.7, heading, ha="center", va="center", weight="bold")


def _strip(axes: Axes, x: float, y: float, vector: Array) -> None:
    """Draw the first numbers of a vector, which lie between -1 and 1, as coloured cells."""
    from matplotlib import colormaps

    numbers = vector[:_SHOWN]
    width, colours = _STRIP / len(numbers), colormaps["RdBu_r"]((numbers + 1) / 2)
    lefts = x + width * np.arange(len(numbers))
    axes.barh([y] * len(numbers), width, 0.6, lefts, color=colours, edgecolor="grey", linewidth=0.5)
