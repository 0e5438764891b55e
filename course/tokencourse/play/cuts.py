"""One tokenizer's cut of a text, drawn with its unknown tokens in plain sight."""

from collections.abc import Sequence
from html import escape
from typing import Any

from tokencourse.display.markup import View, counted, styled
from tokencourse.display.spelling import Piece
from tokencourse.display.tokens import MAX_TOKENS, show_tokens, token_boxes
from tokencourse.tokenizer import Tokenizer
from tokencourse.tokenizer.adapters import SentencePieceAdapter

_NO_BYTES = "lost"


def show_cut(tokenizer: Tokenizer, text: str, *, detailed: bool = False) -> View:
    """Draw a heading and a text's tokens. If `detailed`, each has its id and bytes underneath."""
    ids, pieces = tokenizer.encode(text), _pieces(tokenizer, text)
    count = counted(len(ids), "token")
    if unknown := sum(id_ == tokenizer.unknown_id for id_ in ids):
        count += f", {unknown:,} unknown"
    tokens = show_tokens(pieces, ids if detailed else None)
    html = _detailed(tokenizer, text, pieces, ids) if detailed and ids else tokens.html
    heading = f"<b>{escape(tokenizer.name)}</b> ({count})"
    return View(
        styled("div", "margin:8px 0", f"<div>{heading}</div>{html}"),
        f"{tokenizer.name} ({count}): {tokens.text}",
    )


def _pieces(tokenizer: Tokenizer, text: str) -> Sequence[Piece]:
    if isinstance(tokenizer, SentencePieceAdapter):  # it would show the text that it has lost
        return [tokenizer.backend.id_to_piece(id_) for id_ in tokenizer.encode(text)]
    return tokenizer.pieces(text)


def _detailed(tokenizer: Tokenizer, text: str, pieces: Sequence[Piece], ids: list[int]) -> str:
    shown = pieces[:MAX_TOKENS]
    captions = [
        f"{id_}\n{_NO_BYTES if id_ == tokenizer.unknown_id else content.hex(' ')}"
        for id_, content in zip(ids, token_bytes(tokenizer, text, shown), strict=False)
    ]
    html = styled("div", "white-space:pre-line", token_boxes(shown, [_ltr(c) for c in captions]))
    if len(pieces) > MAX_TOKENS:
        html += f"<div>… and {len(pieces) - MAX_TOKENS:,} more</div>"
    return html


def _ltr(caption: str) -> str:
    """Inside right-to-left text, bytes such as "20 d8" would change places."""
    return "\n".join(f"\N{LEFT-TO-RIGHT MARK}{line}" for line in caption.splitlines())


def token_bytes(tokenizer: Tokenizer, text: str, pieces: Sequence[Any]) -> list[bytes]:
    """Return the bytes that each piece of `text` stands for, however its library spells it."""
    if all(isinstance(piece, bytes) for piece in pieces):
        return list(pieces)
    if isinstance(tokenizer, SentencePieceAdapter):
        return [_sentencepiece_bytes(tokenizer.backend, piece) for piece in pieces]
    if prefix := tokenizer.backend.model.continuing_subword_prefix:
        return [piece.removeprefix(prefix).encode() for piece in pieces]
    byte_of = _byte_level_alphabet(text)
    return [bytes(byte_of[character] for character in piece) for piece in pieces]


def _sentencepiece_bytes(processor: Any, piece: str) -> bytes:
    if processor.is_byte(processor.piece_to_id(piece)):
        return bytes.fromhex(piece[3:5])
    return piece.replace("▁", " ").encode()


def _byte_level_alphabet(text: str) -> dict[str, int]:
    """The library spells each byte of the text as one character, such as Ġ for a space."""
    from tokenizers.pre_tokenizers import ByteLevel

    parts = ByteLevel(add_prefix_space=False, use_regex=False).pre_tokenize_str(text)
    return dict(zip("".join(part for part, _ in parts), text.encode(), strict=True))
