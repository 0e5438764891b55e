"""Pictures of the way from text to vectors: the pipeline, UTF-8's bits, and attention's grid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_panels
from tokencourse.display.lookup import fetched_rows, first_numbers, heading, step, table_rows
from tokencourse.display.markup import BLUE, BOXES, GREY, ORANGE, View, box, counted, styled
from tokencourse.display.spelling import Piece, visible

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_ROW = "display:flex;align-items:center"


def show_pipeline(
    text: str, pieces: Sequence[Piece], ids: Sequence[int], vectors: ArrayLike
) -> View:
    """A short text, its tokens and ids, the rows of the table that they pick, and its vectors."""
    import numpy as np

    rows = np.asarray(vectors, dtype=float)
    if rows.ndim != 2 or not len(pieces) == len(ids) == len(rows):
        raise ValueError(
            f"each token needs one id and one vector, but got {counted(len(pieces), 'piece')}, "
            f"{counted(len(ids), 'id')} and vectors of shape {rows.shape}"
        )
    starts = [first_numbers(row) for row in rows]
    tints = [(BLUE, ORANGE)[at % 2] for at in range(len(pieces))]
    html = [
        heading("text"),
        styled("div", BOXES, escape(text)),
        step("the tokenizer splits it, and gives each token's id"),
        heading("tokens and ids"),
        styled("div", BOXES, "".join(map(box, pieces, tints, map(str, ids)))),
        step("each id picks a row"),
        heading("the model's table"),
        table_rows(ids, pieces, starts),
        step("the rows, in the order of the text"),
        heading("vectors"),
        fetched_rows(ids, pieces, starts),
    ]
    lines = [
        f"{visible(piece)} → {id_} → {start}"
        for piece, id_, start in zip(pieces, ids, starts, strict=True)
    ]
    return View(styled("div", "overflow-x:auto", "".join(html)), "\n".join([text, *lines]))


def show_utf8(text: str) -> View:
    """A line for each character: its code point, and the bits of its bytes, prefixes underlined."""
    lines = [_utf8_line(character) for character in text]
    html = styled("div", BOXES, "".join(line.html for line in lines))
    return View(html, "\n".join(line.text for line in lines))


def _utf8_line(character: str) -> View:
    name = f"U+{ord(character):04X}"
    encoded = character.encode()
    head = styled("div", "width:3em", box(character, GREY)) + styled("div", "width:6em", name)
    boxes = styled("div", "", "".join(map(_byte, encoded)))
    bits = " ".join(f"{byte:08b}" for byte in encoded)
    html = styled("div", _ROW, head + boxes)
    return View(html, f"{visible(character)} {name}: {bits} ({encoded.hex(' ')})")


def _byte(byte: int) -> str:
    bits = f"{byte:08b}"
    cut = bits.index("0") + 1
    prefix = styled("span", f"text-decoration:underline;background:{ORANGE}", bits[:cut])
    payload = styled("span", f"font-weight:bold;background:{BLUE}", bits[cut:])
    caption = styled("span", "display:block;font-size:80%", f"{byte:02x}")
    style = "display:inline-block;margin:2px;padding:0 3px;border:1px solid gray;text-align:center"
    return styled("span", style, prefix + payload + caption)


def attention_grids(cuts: Mapping[str, Sequence[Piece]], *, title: str, alt: str) -> Picture:
    """For each segmentation of a short text, a square for every pair of tokens, at one scale."""
    if not cuts or not all(cuts.values()):
        raise ValueError("there is nothing to draw: give one or more rows, and no empty one")
    names = [
        f"{name}: {counted(len(cut), 'token')}, {counted(len(cut) ** 2, 'score')}"
        for name, cut in cuts.items()
    ]
    figure, panels = new_panels(
        names, title=title, xlabel="Token looked at", ylabel="Token that looks", size=(6.4, 4.1)
    )
    side = max(map(len, cuts.values()))
    with course_style():
        for axes, cut, colour in zip(panels, cuts.values(), COLOURS, strict=False):
            places, labels = range(len(cut)), [visible(piece) for piece in cut]
            for row, label in enumerate(reversed(labels)):
                axes.bar(places, 0.88, 0.88, bottom=row - 0.44, color=colour)
                # The panels share their vertical axis, so its ticks cannot name the rows.
                axes.text(-0.7, row, label, ha="right", va="center", parse_math=False)
            turn = 90 if max(map(len, labels)) > 1 else 0
            axes.set_xticks(places, labels, rotation=turn, parse_math=False)
            axes.set(xlim=(-3.5, side), ylim=(-0.6, side - 0.4), yticks=[], aspect="equal")
            axes.tick_params(length=0)
            axes.grid(visible=False)
            axes.spines[:].set_visible(False)
        figure.align_xlabels()
    return finish(figure, alt=alt)
