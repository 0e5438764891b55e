"""The hidden cases and known mistakes of `decode`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level import reference
from tokengrader.exercises.byte_level.reference import pieces_of
from tokengrader.exercises.byte_level.shared import (
    AWKWARD,
    Ranks,
    damaged,
    encoded,
    ids_and_ranks,
    passages,
)
from tokengrader.oracles.tiktoken_bytes import published

DECODE = Exercise("decode", reference.decode, long_inputs=True)


@DECODE.group("whole characters and bad ids")
def whole_characters(random: Random) -> Inputs:
    ranks = {b"a": 7, b" b": 0, "é".encode(): 3, b"\n": 98}
    for ids in ([], [7], [0, 7], [3, 0, 0, 98]):
        yield ids, ranks
    for ids in ([1], [7, -1]):
        yield Case((ids, ranks), raises=ValueError)


def _decoded(name: str, ids: list[int]) -> Case:
    return Case(ids_and_ranks(name, ids), published(name).decode(ids), oracle="tiktoken")


@DECODE.group("tiktoken's ids in many languages")
def real_ids(random: Random) -> Inputs:
    for name, ids in encoded("😉", *AWKWARD, *passages(random, 60)):
        yield _decoded(name, ids)


@DECODE.group("bytes that are not UTF-8")
def broken_ids(random: Random) -> Inputs:
    for ids in ([47249], [231, 64], [64, 47249, 64], [47249, 231, 231]):
        yield _decoded("gpt2", ids)
    for name, ids in damaged(random):
        yield _decoded(name, ids)


@DECODE.for_practice
def more_practice(random: Random) -> Inputs:
    pieces = [b"a", b" ", b"\xc3", b"\xa9", b"\xe5\xad", b"\x97", b"\xff", "▁".encode()]
    ranks = dict(zip(pieces, random.sample(range(12), 8), strict=True))
    for places in (
        [2, 3],
        [1, 0, 4, 5, 1],
        [7, 0],
        *(random.sample(range(8), 3) for _ in range(3)),
    ):
        yield [ranks[pieces[place]] for place in places], ranks
    yield Case(([2, 1], {b"a": 2, b"b": 0, b"c": 5}), raises=ValueError)
    yield from [([], {}), ([1, 0], {b"to": 0, b"To": 1})]


@DECODE.mistake
def decodes_token_by_token(ids: list[int], ranks: Ranks) -> str:
    """Each piece is decoded by itself, which breaks a character that spans two tokens. Join the
    bytes first, and decode once."""
    return "".join(piece.decode(errors="replace") for piece in pieces_of(ids, ranks))


@DECODE.mistake
def decodes_strictly(ids: list[int], ranks: Ranks) -> str:
    """Bytes that are not UTF-8 raise an error. A model can produce them, so replace them: see the
    `errors` argument of `bytes.decode`."""
    return b"".join(pieces_of(ids, ranks)).decode()


@DECODE.mistake
def drops_broken_bytes(ids: list[int], ranks: Ranks) -> str:
    """Bytes that are not UTF-8 vanish. They should leave a replacement character behind."""
    return b"".join(pieces_of(ids, ranks)).decode(errors="ignore")


@DECODE.mistake
def lets_key_error_out(ids: list[int], ranks: Ranks) -> str:
    """An id that no piece has raises the wrong kind of error. Check for it, and raise
    ValueError."""
    pieces = {rank: piece for piece, rank in ranks.items()}
    return b"".join(pieces[id_] for id_ in ids).decode(errors="replace")
