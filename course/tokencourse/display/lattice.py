"""A picture of a lattice: every piece that fits a text, with one path picked out.

Nothing here searches for a path, so a poor one is drawn as faithfully as the best.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_figure
from tokencourse.display.markup import styled
from tokencourse.display.spelling import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Span = tuple[int, int]

_LONGEST_TEXT = 12  # characters; beyond that the labels collide
_INCHES_PER_NODE = 0.72
_NARROWEST = 4.0  # inches, to leave room for the title
_SMALLEST_SCALE = 0.82  # below this, the labels are too small to read
_INCHES_PER_LEVEL = 0.5
_ON_PATH, _OFF_PATH = COLOURS[1], "#777777"


class _ScrollingPicture(Picture):
    """A picture that scrolls sideways on a narrow screen, where another would shrink."""

    def _repr_html_(self) -> str:
        least = f"min-width:{round(self.width * _SMALLEST_SCALE)}px"
        return styled("div", "overflow-x:auto", styled("div", least, super()._repr_html_()))


def show_lattice(
    text: str,
    values: Mapping[str, float],
    path: Sequence[str],
    *,
    title: str,
    alt: str,
    nodes: Sequence[float] | None = None,
    caption: str = "Positions in the text",
    value_format: str = "{:.1f}",
) -> Picture:
    """An arc for each place where a piece of `values` fits: `path` above the text, the rest below.

    The nodes show their positions, or else `nodes`, which `caption` should then explain.
    """
    if not 0 < len(text) <= _LONGEST_TEXT:
        raise ValueError(f"a lattice is drawn for 1 to {_LONGEST_TEXT} characters, not {len(text)}")
    if "".join(path) != text or not all(piece in values for piece in path):
        raise ValueError(f"the path {list(path)} does not spell {text!r} in the given pieces")
    if nodes is not None and len(nodes) != len(text) + 1:
        raise ValueError(f"{text!r} has {len(text) + 1} nodes, but got {len(nodes)} values")

    heights = arc_heights(text, values, path)
    bottom, top = min(0, *heights.values()) - 0.6, max(heights.values()) + 0.6
    width = max(_NARROWEST, _INCHES_PER_NODE * (len(text) + 1))
    size = (width, 0.8 + _INCHES_PER_LEVEL * (top - bottom))
    figure, axes = new_figure(title=title, xlabel=caption, ylabel="Pieces", size=size)
    with course_style():
        axes.set(xlim=(-0.4, len(text) + 0.4), ylim=(bottom, top), xticks=[], yticks=[], ylabel="")
        axes.spines[:].set_visible(False)
        for (start, end), height in heights.items():
            piece = text[start:end]
            _arc(
                axes,
                (start, end),
                height,
                f"{visible(piece)}\n{_shown(values[piece], value_format)}",
            )
        labels = [_shown(value, value_format) for value in nodes or []]
        _spine(axes, text, labels or [str(at) for at in range(len(text) + 1)])
    picture = finish(figure, alt=alt)
    return _ScrollingPicture(picture.png, picture.alt, picture.width)


def arc_heights(text: str, values: Mapping[str, float], path: Sequence[str]) -> dict[Span, float]:
    """Positive on the path and negative off it, where each length of piece has its own level."""
    on_path = set(pairwise(accumulate(map(len, path), initial=0)))
    spans = [(start, end) for end in range(len(text) + 1) for start in range(end)]
    others = [span for span in spans if text[slice(*span)] in values and span not in on_path]
    lengths = sorted({end - start for start, end in others})
    below = {(start, end): -1.1 - lengths.index(end - start) for start, end in others}
    return below | dict.fromkeys(sorted(on_path), 1.3)


def _shown(value: float, value_format: str) -> str:
    return value_format.format(value).replace("-", "−")


def _arc(axes: Axes, span: Span, height: float, label: str) -> None:
    import numpy as np

    on_path = height > 0
    colour = _ON_PATH if on_path else _OFF_PATH
    middle, radius = sum(span) / 2, (span[1] - span[0]) / 2
    angles = np.linspace(0, np.pi, 60)
    xs, ys = middle + radius * np.cos(angles), height * np.sin(angles)
    axes.plot(xs, ys, color=colour, linewidth=3 if on_path else 1)
    axes.text(
        middle,
        height,
        label,
        ha="center",
        va="center",
        size=9,
        linespacing=1.45,
        weight="bold" if on_path else "normal",
        parse_math=False,
        bbox={"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour},
    )


def _spine(axes: Axes, text: str, labels: Sequence[str]) -> None:
    """The nodes in a row, with the characters between them."""
    box = {"boxstyle": "round,pad=0.3", "facecolor": COLOURS[0], "edgecolor": "none"}
    for at, label in enumerate(labels):
        axes.text(at, 0, label, ha="center", va="center", size=9, color="white", bbox=box)
    for at, character in enumerate(text):
        axes.text(
            at + 0.5, 0, visible(character), ha="center", va="center", size=15, parse_math=False
        )
