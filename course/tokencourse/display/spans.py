"""Pictures in which each box is as wide as the text that it covers, so that boundaries line up."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from tokencourse.display.markup import BLUE, GREY, ORANGE, View, bracketed, styled
from tokencourse.display.spelling import Piece, visible

if TYPE_CHECKING:
    from tiktoken import Encoding

Span = tuple[int, int]

_LABEL_EMS = 6.5
_WIDEST_EMS = 19  # with the label, this fits a phone
_WIDEST_COLUMN_EMS = 3.2
_MOST_COLUMNS = 14  # beyond that, a column is narrower than a letter

_PLAIN = f"border:1px solid gray;background:{GREY}"
_TOKEN = f"border:1px solid gray;background:{BLUE}"
# The heavy border marks it for readers who cannot see the tint.
_CHOSEN = f"border:2px solid;font-weight:bold;background:{ORANGE}"


def show_bytes(text: str, tokens: Sequence[bytes]) -> View:
    """A short text's characters above its bytes, and its tokens below them."""
    encoded = text.encode()
    if b"".join(tokens) != encoded:
        raise ValueError(f"the tokens {list(tokens)} do not spell {text!r}")
    column = _column_ems(len(encoded))
    rows = {
        "characters": [(visible(character), len(character.encode())) for character in text],
        "bytes": [(f"{byte:02x}", 1) for byte in encoded],
        "tokens": [(token.hex(" "), len(token)) for token in tokens],
    }
    lines = []
    for name, parts in rows.items():
        look = _TOKEN if name == "tokens" else _PLAIN
        boxes = "".join(_box(label, size * column, look) for label, size in parts)
        plain = "".join(f"[{label}]" for label, _ in parts)
        lines.append(View(_row(name, boxes), f"{name}: {plain}"))
    return _stack(lines)


def show_joins(stages: Mapping[str, Iterable[Piece]]) -> View:
    """A word at each labelled stage of its encoding. Each newly made piece stands out."""
    rows = {label: list(pieces) for label, pieces in stages.items()}
    sizes = {sum(map(len, pieces)) for pieces in rows.values()}
    if len(sizes) != 1:
        raise ValueError("give one or more stages, all of the same word")
    column = _column_ems(sizes.pop())
    before = _spans(next(iter(rows.values())))
    lines = []
    for label, pieces in rows.items():
        spans = _spans(pieces)
        looks = [_PLAIN if span in before else _CHOSEN for span in spans]
        html = _row(label, _boxes(pieces, looks, column))
        lines.append(View(html, f"{label}: " + "".join(map(bracketed, pieces))))
        before = spans
    return _stack(lines)


def join_history(encoding: Encoding, word: str) -> dict[str, list[bytes]]:
    """The tokens of `word` as its merges are learned, under the id of each piece that is made.

    tiktoken does the joining: it encodes the word again and again, and knows one more piece
    each time.
    """
    from tiktoken import Encoding

    encoded = word.encode()
    ranks = {piece: rank for piece, rank in encoding._mergeable_ranks.items() if piece in encoded}
    known = {piece: rank for piece, rank in ranks.items() if len(piece) == 1}
    tokens = [bytes([byte]) for byte in encoded]
    history = {"at the start": tokens}
    for piece in sorted(ranks.keys() - known.keys(), key=ranks.__getitem__):
        known[piece] = ranks[piece]
        early = Encoding("early", pat_str=r"(?s).+", mergeable_ranks=known, special_tokens={})
        joined = early.decode_tokens_bytes(early.encode(word))
        if joined != tokens:
            tokens = history[f"id {ranks[piece]}"] = joined
    return history


def show_ranks(encoding: Encoding, word: str) -> View:
    """Each round of encoding `word`, with the rank of every possible join below its boundary."""
    column = _column_ems(len(word.encode()))
    lines = []
    for number, tokens in enumerate(join_history(encoding, word).values(), start=1):
        ranks = [encoding._mergeable_ranks.get(left + right) for left, right in pairwise(tokens)]
        lowest = min((rank for rank in ranks if rank is not None), default=None)
        labels = ["none" if rank is None else str(rank) for rank in ranks]
        # Each label is one column wide, and the first space shifts it onto its boundary.
        marks = _space(column / 2)
        for token, rank, label in zip(tokens, ranks, labels, strict=False):
            look = _CHOSEN if rank is not None and rank == lowest else ""
            marks += _space((len(token) - 1) * column) + _box(label, column, look, small=True)
        name = "done" if lowest is None else f"round {number}"
        html = _row(name, _boxes(tokens, [_TOKEN] * len(tokens), column)) + _row("", marks)
        plain = f"{name}: {''.join(map(bracketed, tokens))} {' '.join(labels)}"
        lines.append(View(styled("div", "margin-bottom:8px", html), plain))
    return _stack(lines)


def show_matches(tokens: Sequence[str], vocabulary: Collection[str]) -> View:
    """For each WordPiece token of a word, all the pieces that fit there. Its own stands out."""
    if not all(token in vocabulary for token in tokens):
        raise ValueError(f"the tokens {list(tokens)} are not all in the vocabulary")
    parts = [token.removeprefix("##") for token in tokens]
    word = "".join(parts)
    column = _column_ems(len(word))
    lines = [View(_row("", "".join(_box(letter, column, "") for letter in word)), word)]
    for token, (start, _) in zip(tokens, _spans(parts), strict=True):
        mark = "##" if start else ""
        ends = range(start + 1, len(word) + 1)
        fits = [word[start:end] for end in ends if mark + word[start:end] in vocabulary]
        name = f"{mark} pieces" if mark else "first pieces"
        rows: list[str] = []
        for part in fits:
            look = _CHOSEN if mark + part == token else _PLAIN
            boxes = _space(start * column) + _box(part, len(part) * column, look)
            rows.append(_row("" if rows else name, boxes))
        plain = f"{' '.join(mark + part for part in fits)} → {token}"
        lines.append(View(styled("div", "border-top:1px dotted gray", "".join(rows)), plain))
    return _stack(lines)


def _column_ems(columns: int) -> float:
    if not 0 < columns <= _MOST_COLUMNS:
        raise ValueError(
            f"this picture has room for 1 to {_MOST_COLUMNS} letters or bytes, not {columns}"
        )
    return min(_WIDEST_COLUMN_EMS, _WIDEST_EMS / columns)


def _spans(pieces: Sequence[Piece]) -> list[Span]:
    return list(pairwise(accumulate(map(len, pieces), initial=0)))


def _boxes(pieces: Sequence[Piece], looks: Sequence[str], column: float) -> str:
    pairs = zip(pieces, looks, strict=True)
    return "".join(_box(visible(piece), len(piece) * column, look) for piece, look in pairs)


def _box(label: str, ems: float, look: str, *, small: bool = False) -> str:
    style = f"margin:1px;border-radius:3px;text-align:center;font-family:monospace;{look}"
    inner = styled("div", style + ";font-size:85%" * small, escape(label))
    return _space(ems, inner)


def _space(ems: float, content: str = "") -> str:
    return styled("div", f"width:{ems:.2f}em;flex-shrink:0", content)


def _row(label: str, boxes: str) -> str:
    style = "display:flex;align-items:center;line-height:1.6;white-space:nowrap"
    return styled("div", style, _space(_LABEL_EMS, escape(label)) + boxes)


def _stack(lines: Sequence[View]) -> View:
    html = styled("div", "overflow-x:auto", "".join(line.html for line in lines))
    return View(html, "\n".join(line.text for line in lines))
