"""A product as a walk: each factor is a step along a logarithmic axis."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from operator import mul

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_figure

_DASHES = ("-", (0, (3, 1)), (0, (1, 1)))


def factor_steps(
    products: Mapping[str, Sequence[float]], names: Sequence[str], *, title: str, alt: str
) -> Picture:
    """For each language, draw three named factors as steps from 1 to its premium."""
    for label, factors in products.items():
        if not len(factors) == len(names) == len(_DASHES) or min(factors) <= 0:
            raise ValueError(f"{label} needs three positive factors, each with a name")
    figure, axes = new_figure(
        title=title,
        xlabel="Times English (logarithmic scale)",
        ylabel="Language",
        size=(5.4, 1.5 + 0.72 * len(products)),
    )
    with course_style():
        for row, factors in enumerate(products.values()):
            stops = [1.0, *accumulate(factors, mul)]
            heights = [row - 0.26, row, row + 0.26]
            for at, (start, end) in enumerate(pairwise(stops)):
                y, colour = heights[at], COLOURS[at]
                name = names[at] if row == 0 else None
                axes.plot([start, end], [y, y], color=colour, ls=_DASHES[at], lw=3, label=name)
                axes.plot(end, y, ">" if end >= start else "<", color=colour, markersize=7)
                label = f"×{factors[at]:.2f}" + (f" = {end:.2f}" if y == heights[-1] else "")
                axes.text(max(start, end) * 1.12, y, label, va="center")
            axes.axhline(row + 0.5, color="grey", linewidth=0.5)
        axes.axvline(1, color="black", linewidth=0.8, zorder=0)
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(lambda x, _: f"{x:g}" if x >= 1 else f"1/{1 / x:g}")
        axes.set_xlim(right=4.5 * axes.get_xlim()[1])  # room for the labels
        axes.set_yticks(range(len(products)), list(products), parse_math=False)
        axes.set_ylim(len(products) - 0.5, -0.5)
        axes.grid(visible=False)
        figure.legend(loc="outside lower center", ncols=3, columnspacing=1, handletextpad=0.4)
    return finish(figure, alt=alt, max_bytes=24_000)
