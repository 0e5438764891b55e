"""The hidden cases and known mistakes of `decode_stream`."""

from itertools import accumulate, islice, pairwise
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import decode, decode_stream, pieces_of
from tokengrader.exercises.byte_level.shared import Ranks, damaged, encoded, ids_and_ranks, passages

REPLACEMENT = "\ufffd"

DECODE_STREAM = Exercise("decode_stream", decode_stream)


def _stream(*pieces: bytes) -> tuple[list[int], dict[bytes, int]]:
    ranks = {piece: 3 * rank for rank, piece in enumerate(sorted(set(pieces)))}
    return [ranks[piece] for piece in pieces], ranks


@DECODE_STREAM.group("characters split between tokens")
def split_characters(random: Random) -> Inputs:
    yield from [_stream(), _stream(b"a", b"b", b"a"), _stream(b"\xc3", b"\xa9")]
    yield _stream(b"a\xc3", b"\xa9\xe5", b"\xad", b"\x97b")
    yield _stream(b"\xf0", b"\x9f", b"\x98", b"\x89")
    yield _stream(b"\xef\xbf", b"\xbd", b"a")  # a replacement character that the text really holds


@DECODE_STREAM.group("tiktoken's ids in many languages")
def real_streams(random: Random) -> Inputs:
    for name, ids in encoded(*passages(random, 40)):
        yield ids_and_ranks(name, ids)


@DECODE_STREAM.group("streams that stop too soon")
def cut_streams(random: Random) -> Inputs:
    yield from [_stream(b"\xc3"), _stream(b"a", b"b\xe5\xad"), _stream(b"a\xf0", b"\x9f", b"\x98")]
    for name, ids in encoded(*islice(passages(random, 10), 8, None)):
        yield ids_and_ranks(name, ids[: random.randint(1, len(ids))])


def _no_text_held_up(ids: list[int], ranks: dict[bytes, int]) -> Case:
    """Right decoders differ in how soon they give up on a byte, so a `�` may come late."""
    chunks = decode_stream(ids, ranks)
    due = [text.rstrip(REPLACEMENT) for text in accumulate(chunks)]

    def is_prompt(answer: Any) -> bool:
        if not isinstance(answer, list | tuple) or len(answer) != len(chunks):
            return False
        in_time = all(map(str.startswith, accumulate(answer), due))
        return in_time and "".join(answer) == "".join(chunks)

    return Case((ids, ranks), chunks, accepts=is_prompt)


@DECODE_STREAM.group("stray bytes")
def stray_bytes(random: Random) -> Inputs:
    yield _no_text_held_up(*_stream(b"\x89", b"a", b"b"))
    yield _no_text_held_up(*_stream(b"\xe5\xad", b"a", b"\xff\xc3", b"\xa9"))
    for name, ids in damaged(random):
        yield _no_text_held_up(*ids_and_ranks(name, ids))


@DECODE_STREAM.for_practice
def more_practice(random: Random) -> Inputs:
    # A stray byte has one right answer only if a character follows it in the same piece.
    yield from [_stream(b"\xffa", b"b"), _stream(b"a", b"\xc3b", b"\xc3", b"\xa9")]
    for _ in range(6):
        text = "".join(random.choices("a é字😉", k=4)).encode()
        cuts = sorted(random.sample(range(len(text) + 1), 4))
        yield _stream(*filter(None, (text[a:b] for a, b in pairwise([0, *cuts]))))
    yield _stream(b"A ", b"\xc3", b"\xa9", b"\n")
    yield _stream(b"b\xef\xbf\xbd", b"c")


@DECODE_STREAM.mistake
def holds_nothing_back(ids: list[int], ranks: Ranks) -> list[str]:
    """The first bytes of a character are shown at once, as a replacement character. Keep them
    until the next token brings the rest."""
    return [*(decode([id_], ranks) for id_ in ids), ""]


@DECODE_STREAM.mistake
def holds_whole_characters_back(ids: list[int], ranks: Ranks) -> list[str]:
    """You wait until everything that you hold is valid, so finished characters wait too, and one
    stray byte blocks the stream. Hold back only an unfinished character at the end."""
    chunks, held = [], b""
    for piece in pieces_of(ids, ranks):
        held += piece
        try:
            chunks.append(held.decode())
            held = b""
        except UnicodeDecodeError:
            chunks.append("")
    return [*chunks, held.decode(errors="replace")]


@DECODE_STREAM.mistake
def forgets_the_end(ids: list[int], ranks: Ranks) -> list[str]:
    """Bytes that are still held back when the ids end are lost. The last string should show them as
    a replacement character."""
    return [*decode_stream(ids, ranks)[:-1], ""]


@DECODE_STREAM.mistake
def omits_empty_strings(ids: list[int], ranks: Ranks) -> list[str]:
    """Empty strings are left out. Give one string for each id and one for the end, even when there
    is nothing to show."""
    return [chunk for chunk in decode_stream(ids, ranks) if chunk]


@DECODE_STREAM.mistake
def waits_on_a_replacement_character(ids: list[int], ranks: Ranks) -> list[str]:
    """You hold everything back whenever the decoded text ends in a replacement character. The
    characters before it are finished, and the text may really hold that character. Decide from the
    bytes, and hold back only an unfinished character."""
    chunks, held = [], b""
    for piece in pieces_of(ids, ranks):
        held += piece
        text = held.decode(errors="replace")
        if text.endswith(REPLACEMENT):
            chunks.append("")
        else:
            chunks.append(text)
            held = b""
    return [*chunks, held.decode(errors="replace")]
