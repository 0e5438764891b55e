"""Pictures of an embedding lookup: as a product with a one-hot vector, and as fetching rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from tokencourse.display.markup import BLUE, GREY, ORANGE, View, styled
from tokencourse.display.spelling import Piece, visible

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_SHOWN_NUMBERS = 4
_LINE = "display:flex;align-items:center;white-space:nowrap;line-height:1.6;margin:2px 0"
_NUMBERS = "font-family:monospace;padding:0 4px;border-radius:3px;white-space:pre"


def first_numbers(vector: Iterable[float]) -> str:
    """The start of a vector, with dots if there is more."""
    numbers = list(vector)
    shown = " ".join(f"{number:+.2f}" for number in numbers[:_SHOWN_NUMBERS])
    return f"{shown} …" if len(numbers) > _SHOWN_NUMBERS else shown


def table_rows(
    ids: Sequence[int], pieces: Sequence[Piece], vectors: Sequence[str], size: int | None = None
) -> str:
    """The rows that `ids` pick, in a table of `size` rows. Dots stand for all the others."""
    gap = styled("div", "padding-left:11em;line-height:1.1", "⋮")
    lines, following = [], 0
    for id_ in sorted(set(ids)):
        if id_ != following:
            lines.append(gap)
        at = list(ids).index(id_)
        lines.append(_vector_line(id_, pieces[at], vectors[at], GREY))
        following = id_ + 1
    if following != size:
        lines.append(gap)
    return styled("div", "display:table;border:2px solid gray;padding:0 4px", "".join(lines))


def fetched_rows(ids: Sequence[int], pieces: Sequence[Piece], vectors: Sequence[str]) -> str:
    """The same rows in the order of the text."""
    lines = [
        _vector_line(id_, piece, numbers, (BLUE, ORANGE)[at % 2])
        for at, (id_, piece, numbers) in enumerate(zip(ids, pieces, vectors, strict=True))
    ]
    return styled("div", "padding:0 6px;margin-bottom:10px", "".join(lines))


def step(action: str) -> str:
    """An arrow from one stage of a picture down to the next."""
    return styled("div", "margin:6px 0 6px 1em", f"↓ <i>{escape(action)}</i>")


def heading(name: str) -> str:
    """Return a name in bold, as HTML."""
    return styled("div", "font-weight:bold", escape(name))


def show_lookup(table: ArrayLike, pieces: Sequence[Piece], batch: Sequence[Sequence[int]]) -> View:
    """A batch of ids, the rows of the table that they pick, and the result, with each shape."""
    import numpy as np

    rows = np.asarray(table)
    if rows.ndim != 2 or len(rows) != len(pieces):
        raise ValueError(
            f"need a row for each of {len(pieces):,} pieces, but got shape {rows.shape}"
        )
    if len({len(ids) for ids in batch}) != 1:
        raise ValueError("a batch is one or more lists of ids, all of the same length")
    every_id = [id_ for ids in batch for id_ in ids]
    _require_rows(every_id, len(rows))

    def described(ids: Sequence[int]) -> tuple[Sequence[int], list[Piece], list[str]]:
        return ids, [pieces[id_] for id_ in ids], [first_numbers(rows[id_]) for id_ in ids]

    shape = (len(batch), len(batch[0]))
    result = f"vectors, of shape {(*shape, rows.shape[1])}"
    id_lines = "<br>".join(" ".join(f"{id_:>5}" for id_ in ids) for ids in batch)
    html = [
        heading(f"ids, of shape {shape}"),
        styled("div", f"display:table;border:1px solid gray;{_NUMBERS}", id_lines),
        step("each id picks a row"),
        heading(f"table, of shape {rows.shape}"),
        table_rows(*described(every_id), size=len(rows)),
        step("a copy of the row takes the id's place"),
        heading(result),
        *(fetched_rows(*described(ids)) for ids in batch),
    ]
    lines = [f"{id_} → {first_numbers(rows[id_])}" for id_ in every_id]
    return View(styled("div", "overflow-x:auto", "".join(html)), "\n".join([result, *lines]))


def show_one_hot(table: ArrayLike, names: Sequence[str], chosen: int) -> View:
    """The product of a one-hot vector and a small table, worked out row by row."""
    import numpy as np

    rows = np.asarray(table, dtype=float)
    if rows.ndim != 2 or len(rows) != len(names):
        raise ValueError(f"need a row for each of {len(names)} names, but got shape {rows.shape}")
    _require_rows([chosen], len(rows))
    one_hot = np.eye(len(rows), dtype=int)[chosen]
    html = [_columns("", "one-hot", "table", "product")]
    text = []
    for name, factor, row in zip(names, one_hot, rows, strict=True):
        tint = ORANGE if factor else GREY
        before, after = first_numbers(row), first_numbers(factor * row + 0)  # + 0: no "-0.00"
        line = _columns(
            escape(name),
            _numbers(str(factor), tint),
            "× " + _numbers(before, tint),
            "= " + _numbers(after, tint),
        )
        html.append(styled("div", "font-weight:bold" if factor else "", line))
        text.append(f"{name}: {factor} × {before} = {after}")
    total = first_numbers(one_hot @ rows)
    html.append(_columns("", "", "<b>sum</b>", "= " + _numbers(total, BLUE)))
    picture = styled("div", "overflow-x:auto", "".join(html))
    return View(picture, "\n".join([*text, f"sum: {total}"]))


def _require_rows(ids: Sequence[int], size: int) -> None:
    for id_ in ids:
        if not 0 <= id_ < size:
            raise ValueError(f"the table has rows 0 to {size - 1}, and no row {id_}")


def _numbers(numbers: str, tint: str) -> str:
    return styled("span", f"{_NUMBERS};border:1px solid gray;background:{tint}", numbers)


def _cell(ems: float, content: str, align: str = "left") -> str:
    return styled("div", f"min-width:{ems}em;flex-shrink:0;text-align:{align}", content)


def _columns(name: str, factor: str, row: str, product: str) -> str:
    middle = _cell(3.6, factor, "center") + _cell(8.8, row, "center")
    return styled("div", _LINE, _cell(4.2, name) + middle + _cell(8.8, product, "center"))


def _vector_line(id_: int, piece: Piece, numbers: str, tint: str) -> str:
    name = styled("span", "font-family:monospace;padding-left:6px", escape(visible(piece)))
    address = _cell(3.4, f"{id_}&nbsp;", "right")
    return styled("div", _LINE, address + _numbers(numbers, tint) + name)
