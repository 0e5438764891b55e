"""The pictures of the lesson on positional encodings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from tokencourse.display.figures import (
    COLOURS,
    Picture,
    course_style,
    finish,
    new_figure,
    new_panels,
)
from tokencourse.models.length_trial import Array, hands, waves

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BLUE, _ORANGE = COLOURS[:2]
_GREY = "#bbbbbb"
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))


def show_weights(
    sentences: Sequence[tuple[Sequence[str], Array]], *, title: str, alt: str
) -> Picture:
    """A table of attention weights for each pair of tokens and weights."""
    names = [" ".join(token.strip() for token in tokens) for tokens, _ in sentences]
    figure, panels = new_panels(names, title=title, xlabel="Key", ylabel="Query", size=(6.4, 2.9))
    grid = panels[0].get_gridspec()
    assert grid is not None
    with course_style():
        for at, (shared, (tokens, weights)) in enumerate(zip(panels, sentences, strict=True)):
            shared.remove()  # each sentence needs its own row labels
            axes = figure.add_subplot(grid[at], title=names[at], xlabel="Key", ylabel="Query")
            _numbered_cells(axes, weights, "{:.2f}", vmin=0, vmax=1)
            axes.set_xticks(range(len(tokens)), tokens, parse_math=False)
            axes.set_yticks(range(len(tokens)), tokens, parse_math=False)
    return _finish(figure, alt)


def show_head_split(tokens: Sequence[str], *, head: int, heads: int = 12) -> Picture:
    """How reshape, an index and swapaxes take one head's queries, keys and values from each row."""
    count, parts = len(tokens), ("query", "key", "value")
    # Each cell stands for one vector of 64 numbers, and holds the number of its part.
    split = np.broadcast_to(np.arange(3.0)[:, None], (count, 3, heads))
    chosen = split[:, :, head]
    stages = {
        f"1. reshape(-1, 3, {heads}, 64)": split.reshape(count, -1),
        f"2. [:, :, {head}]": chosen,
        "3. swapaxes(0, 1)": chosen.swapaxes(0, 1),
    }
    figure, _ = new_figure(
        title="One head's queries, keys and values are three slices of each token's row",
        xlabel="Part",
        ylabel="Token",
        size=(6.4, 3.9),
    )
    figure.axes[0].remove()  # the three stages share no axis
    grid = figure.add_gridspec(2, 2)
    with course_style():
        top, left, right = (figure.add_subplot(at) for at in (grid[0, :], grid[1, 0], grid[1, 1]))
        for axes, (name, cells) in zip((top, left, right), stages.items(), strict=True):
            kept = np.arange(cells.shape[1]) % heads == head if axes is top else True
            _part_cells(axes, cells, np.broadcast_to(kept, cells.shape))
            axes.set_title(name, family="monospace")
        top.set_xticks((np.arange(3) + 0.5) * heads - 0.5, [f"{heads} {p} cells" for p in parts])
        top.set_xlabel("Each cell is 64 numbers: one vector of one head")
        left.set_xticks(range(3), parts)
        right.set_yticks(range(3), ["queries", "keys", "values"])
        for axis in (top.yaxis, left.yaxis, right.xaxis):
            axis.set_ticks(range(count), tokens, parse_math=False)
    alt = (
        f"Each token's row is split into {heads} queries, {heads} keys and {heads} values. One of "
        "each is kept, giving a row for each token. Swapping the axes gives a row of queries, a "
        "row of keys and a row of values."
    )
    return _finish(figure, alt)


def show_columns(table: Array, columns: Sequence[int], *, title: str, alt: str) -> Picture:
    """Some columns of a position table as curves, with empty room beyond its last row."""
    figure, axes = new_figure(title=title, xlabel="Position", ylabel="Value", size=(6.4, 3.2))
    with course_style():
        for column, dashes in zip(columns, cycle(_DASHES)):
            axes.plot(table[:, column], linestyle=dashes, label=f"column {column}")
        _shade_beyond(axes, len(table), 1.35 * len(table), "no rows")
        axes.legend(loc="lower right")
    return _finish(figure, alt)


def show_waves(length: int, width: int) -> Picture:
    """The sinusoidal table as colours."""
    title = "Early columns of the sinusoidal table change quickly, and late ones hardly at all"
    figure, axes = new_figure(title=title, xlabel="Column", ylabel="Position", size=(6.4, 3.4))
    with course_style():
        figure.colorbar(_signed_cells(axes, waves(length, width)), label="Value")
    return _finish(figure, "Narrow stripes on the left widen to plain columns on the right.")


def show_similarity(learned: Array, *, title: str, alt: str) -> Picture:
    """The cosine between rows, for a learned table and for a sinusoidal one of its shape."""
    tables = {"learned": learned, "sinusoidal": waves(*learned.shape)}
    figure, panels = new_panels(
        list(tables), title=title, xlabel="Position", ylabel="Position", size=(6.4, 3.3)
    )
    with course_style():
        for axes, table in zip(panels, tables.values(), strict=True):
            rows = table[:: max(1, len(table) // 128)]
            units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
            image = _signed_cells(axes, units @ units.T, extent=(0, len(table), len(table), 0))
        figure.colorbar(image, label="Cosine")
    return _finish(figure, alt)


def show_arcs(pairs: Sequence[int], *, width: int, trained: int, used: int) -> Picture:
    """The angles that some hands reach within the trained length, and those that come after."""
    tips = hands(used, width)[:, pairs].T
    title = f"After {trained:,} positions, the slow hands reach new angles"
    figure, dials = _dials([f"pair {pair}" for pair in pairs], title, 2.5)
    with course_style():
        for axes, tip in zip(dials, tips, strict=True):
            angles = np.unwrap(np.angle(tip))
            seen, reached = np.minimum(angles[[trained - 1, -1]], 2 * np.pi)
            _arc(axes, 0, seen, color=_BLUE, label=f"positions 0 to {trained - 1:,}")
            _arc(axes, seen, reached, color=_ORANGE, dashes=(1, 0.6), label=f"new by {used - 1:,}")
        figure.legend(*dials[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    alt = "Dials. A fast hand covers its whole circle in training; a slow one covers only an arc."
    return _finish(figure, alt)


def show_turns(
    query: complex, key: complex, places: Sequence[tuple[int, int]], *, degrees: float
) -> Picture:
    """One pair of columns of a query and a key, turned by `degrees` for each position."""
    title = "The angle between query and key depends on their distance, not on where they stand"
    step, reach = np.exp(1j * np.radians(degrees)), max(abs(query), abs(key))
    figure, dials = _dials([f"query at {m}, key at {n}" for m, n in places], title, 3.2)
    with course_style():
        for axes, (m, n) in zip(dials, places, strict=True):
            turned_query, turned_key = query * step**m, key * step**n
            _arrow(axes, turned_query / reach, "q", _BLUE)
            _arrow(axes, turned_key / reach, "k", _ORANGE)
            score = round((turned_query * turned_key.conjugate()).real, 2) + 0.0  # never -0.00
            axes.text(0, -1.6, f"dot product {score:.2f}", ha="center")
    alt = "Pairs of arrows on dials. Pairs at the same distance have the same angle between them."
    return _finish(figure, alt)


def show_penalties(slopes: Sequence[float], length: int) -> Picture:
    """What ALiBi takes off each score, with a panel for each slope."""
    figure, panels = new_panels(
        [f"slope {slope:g}" for slope in slopes],
        title="ALiBi charges for each step back, and each head has its own price",
        xlabel="Position of the key",
        ylabel="Position of the query",
        size=(6.4, 3.1),
    )
    steps = sum(back * np.eye(length, k=-back) for back in range(length))
    with course_style():
        for axes, slope in zip(panels, slopes, strict=True):
            bias = np.where(np.tri(length), 0 - slope * steps, np.nan)
            _numbered_cells(
                axes, bias, "{:g}", cmap="Blues_r", vmin=-max(slopes) * length, vmax=0.5
            )
            axes.set(xticks=range(length), yticks=range(length))
    return _finish(figure, "Triangles of numbers: 0 on the diagonal, falling evenly to the left.")


def show_losses(
    bits: Mapping[str, Array], *, trained: int, title: str, alt: str, group: int = 4
) -> Picture:
    """Loss by position for each scheme, averaged over each `group` of positions."""
    figure, axes = new_figure(title=title, xlabel="Position", ylabel="Loss (bits per character)")
    with course_style():
        for (name, losses), dashes in zip(bits.items(), cycle(_DASHES)):
            starts = range(0, len(losses), group)
            means = [losses[start : start + group].mean() for start in starts]
            axes.plot(np.add(starts, (group - 1) / 2), means, linestyle=dashes, label=name)
        _shade_beyond(axes, trained, max(map(len, bits.values())), "longer than in training")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=3)
    return _finish(figure, alt)


def _shade_beyond(axes: Axes, start: float, end: float, label: str) -> None:
    axes.axvspan(start, end, color="#ececec", zorder=0)
    axes.text((start + end) / 2, 0.93, label, ha="center", transform=axes.get_xaxis_transform())
    axes.margins(y=0.16)
    axes.set_xlim(right=end)


def _signed_cells(axes: Axes, values: Array, **options: Any) -> Any:
    """A few bands of colour, which compress far better than a smooth scale."""
    from matplotlib import colormaps

    axes.grid(visible=False)
    bands = colormaps["RdBu_r"].resampled(11)
    return axes.imshow(
        values, bands, vmin=-1, vmax=1, aspect="auto", interpolation="nearest", **options
    )


def _numbered_cells(axes: Axes, values: Array, number_format: str, **scale: Any) -> None:
    image = axes.imshow(values, aspect="auto", **{"cmap": "Blues", **scale})
    axes.grid(visible=False)
    brightness = image.to_rgba(values)[..., :3] @ (0.3, 0.6, 0.1)
    for row, column in np.argwhere(np.isfinite(values)):
        ink = "black" if brightness[row, column] > 0.5 else "white"
        text = number_format.format(values[row, column])
        axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=9)


def _part_cells(axes: Axes, parts: Array, kept: Any) -> None:
    """A cell for each vector, in its part's colour. Those that are kept are dark and lettered."""
    for (row, column), part in np.ndenumerate(parts.astype(int)):
        shade = 1 if kept[row, column] else 0.2
        axes.bar(column, 0.88, 0.88, row - 0.44, color=COLOURS[part], alpha=shade)
        if kept[row, column]:
            axes.text(column, row, "qkv"[part], ha="center", va="center", color="white", weight=700)
    axes.set(xlim=(-0.5, parts.shape[1] - 0.5), ylim=(len(parts) - 0.5, -0.5), frame_on=False)
    axes.grid(visible=False)
    axes.tick_params(length=0)


def _dials(names: Sequence[str], title: str, height: float) -> tuple[Figure, list[Axes]]:
    figure, panels = new_panels(names, title=title, xlabel="x", ylabel="y", size=(6.4, height))
    for axes in panels:
        axes.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
        axes.set_axis_off()
        _arc(axes, 0, 2 * np.pi, color=_GREY, linewidth=1)
    return figure, panels


def _arc(axes: Axes, start: float, end: float, **style: Any) -> None:
    angles = np.linspace(start, end, 100)
    axes.plot(np.cos(angles), np.sin(angles), **{"linewidth": 5, "solid_capstyle": "butt", **style})


def _arrow(axes: Axes, tip: complex, label: str, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (tip.real, tip.imag), (0, 0), arrowprops=style)
    beyond = tip * (1 + 0.2 / abs(tip))
    axes.text(beyond.real, beyond.imag, label, ha="center", va="center", color=colour, size=12)


def _finish(figure: Figure, alt: str) -> Picture:
    """At half the usual size, since one lesson holds ten of these."""
    return finish(figure, alt=alt, max_bytes=20_000)
