"""Pictures of a chat's tokens: which are scored, which drift, and which a stream holds back.

Each wraps onto more lines on a narrow screen, and marks its meaning by more than colour.
"""

from collections.abc import Sequence
from html import escape

from tokencourse.display.markup import BLUE, BOXES, GREY, ORANGE, View, box, bracketed, styled
from tokencourse.display.spelling import Piece

_COLUMN = "display:inline-block;vertical-align:top;margin:3px 1px;padding:1px;border-radius:6px"
_HEAVY, _UNMARKED = "border:2px solid", "border:2px solid transparent"
_CELL = "padding:2px 6px;text-align:left;background:none"


def show_mask(pieces: Sequence[str], mask: Sequence[int]) -> View:
    """Draw each token above its number in the mask, starting a new line after each newline."""
    if len(pieces) != len(mask):
        raise ValueError(f"got {len(pieces)} pieces but a mask of {len(mask)}")
    html, text = [], []
    for piece, bit in zip(pieces, mask, strict=True):
        drawn = box(piece, ORANGE if bit else GREY, str(bit))
        html.append(styled("span", "font-weight:bold", drawn) if bit else drawn)
        html.append("<br>" * piece.endswith("\n"))
        text.append(f"{bracketed(piece)}{bit}")
    return View(styled("div", BOXES, "".join(html)), " ".join(text))


def show_targets(pieces: Sequence[str], mask: Sequence[int]) -> View:
    """Draw each token above its target, the next token, and outline the pairs that are scored."""
    if len(pieces) != len(mask):
        raise ValueError(f"got {len(pieces)} pieces but a mask of {len(mask)}")
    html, text = [], []
    for read, target, scored in zip(pieces, pieces[1:], mask[1:], strict=False):
        rows = [box(read, BLUE), "↓", box(target, ORANGE if scored else GREY)]
        html.append(_column(rows, outlined=bool(scored)))
        text.append(f"{bracketed(read)} -> {bracketed(target)}" + (" scored" if scored else ""))
    key = "Above: the token just read. Below: the token to predict. Outlined guesses are scored."
    return View(_captioned(key, html), "\n".join(text))


def show_drift(written: Sequence[bytes], encoded: Sequence[bytes]) -> View:
    """Draw two segmentations of one text, one above the other, and outline where they differ."""
    if b"".join(written) != b"".join(encoded) or not all([*written, *encoded]):
        raise ValueError("the two rows must spell the same text, and no piece may be empty")
    html, text = [], []
    for above, below in _columns(written, encoded):
        tint = BLUE if above == below else ORANGE
        html.append(_column([_boxes(above, tint), _boxes(below, tint)], outlined=above != below))
        text.append(_plain(above) if above == below else f"({_plain(above)} -> {_plain(below)})")
    key = (
        f"Above: as written ({len(written)} tokens). Below: encoded again ({len(encoded)} tokens). "
        "Differences are outlined."
    )
    return View(_captioned(key, html), " ".join(text))


def show_stream(pieces: Sequence[str], chunks: Sequence[str]) -> View:
    """Draw a row for each chunk: the token that arrived, what was sent, and what was not."""
    rows = [["Token", "Sent now", "Not sent"]]
    text, unsent = [], ""
    for piece, chunk in zip(pieces, chunks, strict=False):
        if not (unsent + piece).startswith(chunk):
            raise ValueError(f"the chunk {chunk!r} is not the next text of the stream")
        unsent = (unsent + piece).removeprefix(chunk)
        cells = [(piece, GREY), (chunk, BLUE), (unsent, ORANGE)]
        rows.append(
            [styled("span", BOXES, box(part, tint)) if part else "" for part, tint in cells]
        )
        text.append(f"{bracketed(piece)} sent {bracketed(chunk)} not sent {bracketed(unsent)}")
    html = "".join(
        styled(
            "tr", "background:none", "".join(styled("td" if at else "th", _CELL, c) for c in row)
        )
        for at, row in enumerate(rows)
    )
    return View(styled("table", "margin:0;width:auto;table-layout:auto", html), "\n".join(text))


def _columns(*rows: Sequence[bytes]) -> list[list[list[bytes]]]:
    """Deal the rows' pieces into columns, each of which holds the same bytes in every row."""
    left = [list(row) for row in rows]
    columns = []
    while all(left):
        column = [[row.pop(0)] for row in left]
        while len(set(sizes := [sum(map(len, cell)) for cell in column])) > 1:
            shortest = sizes.index(min(sizes))
            column[shortest].append(left[shortest].pop(0))
        columns.append(column)
    return columns


def _column(rows: Sequence[str], *, outlined: bool) -> str:
    lines = "".join(styled("span", "display:block;text-align:center", row) for row in rows)
    return styled("span", f"{_COLUMN};{_HEAVY if outlined else _UNMARKED}", lines)


def _captioned(key: str, columns: Sequence[str]) -> str:
    return styled("div", "margin:4px 0", escape(key)) + styled("div", BOXES, "".join(columns))


def _boxes(pieces: Sequence[Piece], tint: str) -> str:
    return "".join(box(piece, tint) for piece in pieces)


def _plain(pieces: Sequence[Piece]) -> str:
    return "".join(map(bracketed, pieces))
