"""Show how a text was cut into tokens."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from tokencourse.display.direction import directions, number_starts
from tokencourse.display.markup import BLUE, BOXES, ORANGE, View, box, bracketed, counted, styled
from tokencourse.display.spelling import Piece

MAX_TOKENS = 200


def show_tokens(
    pieces: Iterable[Piece],
    ids: Iterable[int] | None = None,
    label: str | None = None,
    *,
    limit: int = MAX_TOKENS,
) -> View:
    """Draw the first `limit` tokens in boxes, each above its id if `ids` is given.

    A label goes in front, with the number of tokens. A plain string is shown letter by letter.
    """
    if limit < 1:
        raise ValueError(f"limit must be at least 1, but is {limit}")
    tokens = list(pieces)
    captions = [None] * len(tokens) if ids is None else [str(id_) for id_ in ids]
    if len(captions) != len(tokens):
        raise ValueError(f"got {counted(len(tokens), 'piece')} but {counted(len(captions), 'id')}")

    shown = tokens[:limit]
    text = "".join(map(bracketed, shown))
    html = token_boxes(shown, captions)
    if not tokens or len(tokens) > limit:
        note = f"… and {len(tokens) - limit:,} more" if tokens else "(no tokens)"
        text, html = f"{text} {note}".lstrip(), f"{html}<div>{note}</div>"
    if ids is not None and tokens:
        text += "\nids: " + " ".join(map(str, captions[:limit]))
    view = View(html, text)
    return view if label is None else _labelled(view, str(label), counted(len(tokens), "token"))


def compare_tokens(
    cuts: Mapping[str, Iterable[Piece]], *, limit: int = MAX_TOKENS, noun: str = "token"
) -> View:
    """Draw one labelled row for each entry, with its count. `noun` says what is counted."""
    rows = [
        _labelled(show_tokens(pieces, limit=limit), str(label), counted(len(pieces), noun))
        for label, pieces in zip(cuts, map(list, cuts.values()), strict=True)
    ]
    return View("".join(row.html for row in rows), "\n".join(row.text for row in rows))


def token_boxes(pieces: Sequence[Piece], captions: Sequence[str | None]) -> str:
    """Return HTML with a box for each piece above its caption, laid out in reading direction."""
    if not pieces:
        return ""
    ways, starts = directions(pieces), number_starts(pieces)
    drawn = [box(piece, (BLUE, ORANGE)[at % 2], captions[at]) for at, piece in enumerate(pieces)]
    runs = []
    for way, places in groupby(range(len(pieces)), key=ways.__getitem__):
        groups = ([drawn[at] for at in group] for _, group in groupby(places, starts.__getitem__))
        boxes = "".join(map(_left_to_right if way == "rtl" else "".join, groups))
        runs.append(boxes if way == ways[0] else f'<bdi dir="{way}">{boxes}</bdi>')
    # Shrunk to fit, a right-to-left row stays beside its label instead of at the page's far edge.
    style = f"display:table;text-align:{'right' if ways[0] == 'rtl' else 'left'};{BOXES}"
    return f'<div dir="{ways[0]}" style="{style}">{"".join(runs)}</div>'


def _left_to_right(boxes: Sequence[str]) -> str:
    if len(boxes) == 1:
        return boxes[0]
    # As a block, a number moves to the next line whole.
    return f'<bdi dir="ltr" style="display:inline-block">{"".join(boxes)}</bdi>'


def _labelled(view: View, label: str, count: str) -> View:
    name = styled("bdi", "font-weight:bold", escape(label))
    heading = styled(
        "div",
        "width:15em;padding-right:1em;word-wrap:break-word",
        f"{name} " + styled("span", "white-space:nowrap", f"({escape(count)})"),
    )
    # On a narrow screen the tokens drop below the label.
    body = styled("div", "flex-grow:1;flex-basis:18em", view.html)
    html = styled(
        "div", "display:flex;flex-wrap:wrap;align-items:baseline;margin:4px 0", heading + body
    )
    return View(html, f"{label} ({count}): {view.text}")
