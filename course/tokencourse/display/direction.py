"""Decide which way each token runs, so that Arabic or Hebrew can be read across its boxes."""

import codecs
import re
import unicodedata
from collections.abc import Iterator, Sequence

from tokencourse.display.spelling import Piece

_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_NUMBER = re.compile(r"\d+(?:[.,:/\u066b\u066c]\d+)*")  # with Arabic's own two separators


def directions(pieces: Sequence[Piece]) -> list[str]:
    """Return "ltr" or "rtl" for each piece. The first is also the direction of the whole text."""
    own = [_first_strong(text) for text in _texts(pieces)]
    base = next(filter(None, own), "ltr")
    before = _carry(own, base)
    after = _carry(own[::-1], base)[::-1]
    return [left if left == right else base for left, right in zip(before, after, strict=True)]


def number_starts(pieces: Sequence[Piece]) -> list[int]:
    """For each piece, the index of the piece where its number starts, or else its own index.

    A number runs from left to right in every script, so its pieces must be laid out together.
    """
    texts = [text.removeprefix("##") for text in _texts(pieces)]  # WordPiece's mark is not text
    numbers = _NUMBER.finditer("".join(texts))
    inside = {place for number in numbers for place in range(number.start() + 1, number.end())}
    starts: list[int] = []
    place = 0
    for at, text in enumerate(texts):
        starts.append(starts[-1] if place in inside else at)
        place += len(text)
    return starts


def _texts(pieces: Sequence[Piece]) -> Iterator[str]:
    """The characters that each piece touches: one cut in two belongs to both of its pieces."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    for at, piece in enumerate(pieces):
        if isinstance(piece, str):
            yield piece
            continue
        text = decoder.decode(piece)
        if unfinished := decoder.getstate()[0]:
            rest = b"".join(p for p in pieces[at + 1 : at + 4] if isinstance(p, bytes))
            text += (unfinished + rest).decode("utf-8", "ignore")[:1]
        yield text


def _first_strong(text: str) -> str | None:
    classes = map(unicodedata.bidirectional, text)
    return next((_STRONG[name] for name in classes if name in _STRONG), None)


def _carry(own: Sequence[str | None], current: str) -> list[str]:
    carried = []
    for direction in own:
        current = direction or current
        carried.append(current)
    return carried
