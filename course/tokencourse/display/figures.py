"""Start a figure in the course's style, and finish it as a small picture with alt text.

    figure, axes = new_figure(title="What the picture shows", xlabel="...", ylabel="...")
    axes.scatter(xs, ys)
    finish(figure, alt="What a reader who cannot see it should know.")

Figures never pass through pyplot, so nothing is shown twice and no global setting changes.
"""

from __future__ import annotations

import base64
import io
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from PIL.Image import Image

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
SIZE = (6.4, 3.6)  # inches

_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "grid.color": "#e5e5e5",
    "legend.frameon": False,
    "lines.markersize": 5,
}
_TITLE_CHARACTERS_PER_INCH = 10.2
_SCREEN_DPI = 100
_DPI_CHOICES = (200, 150, 125, 100)
_TARGET_BYTES = 36_000
_EXACT = 8  # colours


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG that shows itself in a notebook. `width` is in screen pixels."""

    png: bytes
    alt: str
    width: int

    def _repr_html_(self) -> str:
        # JupyterLab and myst-nb both ignore alt text in a PNG's metadata, and both prefer HTML.
        source = "data:image/png;base64," + base64.b64encode(self.png).decode()
        return (
            f'<img src="{source}" alt="{escape(self.alt)}" width="{self.width}"'
            ' style="max-width:100%;height:auto">'
        )

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        """For exports that cannot use HTML, such as PDF."""
        return self.png, {"width": self.width, "alt": self.alt}

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"


def course_style() -> AbstractContextManager[None]:
    """Apply the course's style, whatever the reader's own matplotlib settings are."""
    import matplotlib.style

    return matplotlib.style.context(["default", _STYLE])


def new_figure(
    *, title: str, xlabel: str, ylabel: str, size: tuple[float, float] = SIZE
) -> tuple[Figure, Axes]:
    """An empty plot. The title should state the finding, not name the variables."""
    figure, (axes,) = new_panels([""], title=title, xlabel=xlabel, ylabel=ylabel, size=size)
    return figure, axes


def new_panels(
    names: Sequence[str], *, title: str, xlabel: str, ylabel: str, size: tuple[float, float] = SIZE
) -> tuple[Figure, list[Axes]]:
    """Empty plots side by side, one for each name, that share their vertical axis."""
    from matplotlib.figure import Figure

    require_text(title=title, xlabel=xlabel, ylabel=ylabel)
    with course_style():
        figure = Figure(figsize=size, layout="constrained")
        wrapped = textwrap.fill(title, int(size[0] * _TITLE_CHARACTERS_PER_INCH))
        # parse_math is off so that two prices in dollars are not read as a formula.
        figure.suptitle(wrapped, x=0.015, ha="left", size=11, weight="bold", parse_math=False)
        panels = list(figure.subplots(1, len(names), sharey=True, squeeze=False)[0])
        for axes, name in zip(panels, names, strict=True):
            axes.set_prop_cycle(color=COLOURS)
            axes.set_title(name, parse_math=False)
            axes.set_xlabel(xlabel, parse_math=False)
        panels[0].set_ylabel(ylabel, parse_math=False)
    return figure, panels


def finish(figure: Figure, *, alt: str, max_bytes: int = _TARGET_BYTES) -> Picture:
    """Render the figure as sharply as `max_bytes` allows. `alt` says what it shows, in words."""
    require_text(alt=alt)
    for dpi in _DPI_CHOICES:
        png = _render(figure, dpi)
        if len(png) <= max_bytes:
            break
    return Picture(png, alt, round(figure.get_figwidth() * _SCREEN_DPI))


def require_text(**texts: str) -> None:
    """Raise ValueError if one of these texts, such as a title or alt text, is empty."""
    for name, text in texts.items():
        if not text.strip():
            raise ValueError(f"a plot needs its {name}: readers depend on it")


def _render(figure: Figure, dpi: int) -> bytes:
    import PIL.Image

    full, small = io.BytesIO(), io.BytesIO()
    with course_style():
        # An opaque background keeps black text readable in a dark theme. TIFF is not compressed,
        # so it is quick to write and read back.
        figure.savefig(full, format="tiff", dpi=dpi, facecolor="white")
    # A palette cuts the file to about a third. Smooth colour scales need more entries than lines.
    colours = 256 if any(axes.images for axes in figure.axes) else 64
    _with_palette(PIL.Image.open(full).convert("RGB"), colours).save(small, "png", optimize=True)
    return small.getvalue()


def _with_palette(image: Image, colours: int) -> Image:
    """Left to itself, a palette tints large pale areas. So the commonest colours stay exact."""
    import numpy as np
    from PIL.Image import Quantize

    reduced = image.quantize(colours - _EXACT, Quantize.MAXCOVERAGE)
    indices, palette = np.array(reduced), reduced.getpalette() or []
    reds, greens, blues = map(np.asarray, image.split())
    for _, colour in sorted(image.getcolors(indices.size) or [], reverse=True)[:_EXACT]:
        red, green, blue = np.array(colour).tolist()
        indices[(reds == red) & (greens == green) & (blues == blue)] = len(palette) // 3
        palette += [red, green, blue]
    reduced.frombytes(indices.tobytes())
    reduced.putpalette(palette)
    return reduced
