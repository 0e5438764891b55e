"""Pictures of a vocabulary: how its pieces are built, and how their rows lie."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_figure


def merge_tree(
    merges: Sequence[tuple[str, str]], counts: Mapping[str, int], *, title: str, alt: str
) -> Picture:
    """Draw each merged piece below its two parts, with its count. A leaf gets a filled box."""
    from matplotlib.patches import FancyArrowPatch

    if not merges:
        raise ValueError("there is no merge to draw")
    made = {left + right: (left, right) for left, right in merges}
    parts = dict.fromkeys(part for pair in merges for part in pair)
    places = {part: (float(x), 0) for x, part in enumerate(p for p in parts if p not in made)}
    figure, axes = new_figure(
        title=title,
        xlabel="A piece, and its uses. Nothing grows from a leaf (filled).",
        ylabel="Steps from the single letters",
        size=(5.2, 3.4),
    )
    with course_style():
        for piece, pair in made.items():
            xs, ys = zip(*(places[part] for part in pair), strict=True)
            places[piece] = x, y = sum(xs) / 2, max(ys) + 1
            for part in pair:
                arrow = {"arrowstyle": "-|>", "color": "grey", "shrinkA": 10, "shrinkB": 11}
                axes.add_patch(FancyArrowPatch(places[part], (x, y), mutation_scale=12, **arrow))  # type: ignore[arg-type]
        for piece, place in places.items():
            label = f"{piece}: {counts.get(piece, 0)}" if piece in made else piece
            fill, ink = ("white", "black") if piece in parts else (COLOURS[0], "white")
            box = {"boxstyle": "round", "facecolor": fill, "edgecolor": COLOURS[0]}
            axes.text(
                *place, label, color=ink, bbox=box, ha="center", va="center", parse_math=False
            )
        axes.set_xticks([])
        axes.locator_params(axis="y", integer=True)
        xs, ys = zip(*places.values(), strict=True)
        axes.set(xlim=(-0.6, max(xs) + 0.6), ylim=(max(ys) + 0.4, -0.4))
        axes.grid(visible=False)
    return finish(figure, alt=alt)


def marked_histogram(
    values: ArrayLike, marks: Mapping[str, float], *, title: str, xlabel: str, alt: str
) -> Picture:
    """Count pieces by value, on a logarithmic scale, with a labelled line at each mark."""
    figure, axes = new_figure(title=title, xlabel=xlabel, ylabel="Pieces (logarithmic scale)")
    with course_style():
        axes.hist(np.asarray(values), bins=60, log=True, color=COLOURS[5])
        axes.yaxis.set_major_formatter(lambda y, _: f"{y:,g}")
        for name, value in marks.items():
            axes.axvline(value, color="black", linestyle=":", linewidth=1)
            place = {"xycoords": ("data", "axes fraction"), "ha": "right", "va": "top"}
            axes.annotate(name, (value, 1), rotation=90, parse_math=False, **place)  # type: ignore[arg-type]
    return finish(figure, alt=alt)
