"""The hidden cases and known mistakes of `build_ranks`."""

from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level import reference
from tokengrader.exercises.byte_level.oracles import encoding_from_ranks, ranks_of
from tokengrader.exercises.byte_level.reference import (
    ALL_BYTES,
    BYTES,
    CL100K_PATTERN,
    merge_by_rank,
)
from tokengrader.exercises.byte_level.shared import Pair, Ranks, count_pre_tokens, passages
from tokengrader.oracles.tiktoken_bytes import published

BUILD_RANKS = Exercise("build_ranks", reference.build_ranks)


@BUILD_RANKS.group("small alphabets")
def small_alphabets(random: Random) -> Inputs:
    yield from [(b"", []), (b"ba", []), (b"ab", [(b"b", b"a")])]
    yield b"c ab", [(b"b", b"c"), (b"a", b"bc"), (b" ", b"a")]
    yield bytes(random.sample(range(128), 5)), []


def _runs_in_tiktoken(text: str, num_merges: int) -> Case:
    merges = reference.train_bytes(count_pre_tokens(text), num_merges)
    ranks = reference.build_ranks(ALL_BYTES, merges)
    ids = reference.encode(text, CL100K_PATTERN, ranks)

    def works(answer: Any) -> bool:
        return answer == ranks and encoding_from_ranks(answer, CL100K_PATTERN).encode(text) == ids

    return Case((ALL_BYTES, merges), ranks, accepts=works)


@BUILD_RANKS.group("trained ranks inside tiktoken")
def ranks_in_tiktoken(random: Random) -> Inputs:
    for num_merges in (5, 200):
        yield _runs_in_tiktoken("\n".join(passages(random, 100)), num_merges)


@BUILD_RANKS.group("GPT-2's own ranks")
def gpt2_ranks(random: Random) -> Inputs:
    ranks = ranks_of(published("gpt2"))
    pieces = sorted(ranks, key=ranks.__getitem__)
    for size in (260, random.randint(600, 900)):
        known = {piece: ranks[piece] for piece in pieces[:256]}
        merges = []
        for piece in pieces[256:size]:
            merges.append(tuple(merge_by_rank(piece, known)))  # the earlier ranks leave two halves
            known[piece] = ranks[piece]
        yield Case((b"".join(pieces[:256]), merges), known, oracle="tiktoken")


@BUILD_RANKS.for_practice
def more_practice(random: Random) -> Inputs:
    yield b"\xc3\xa9a", [(b"\xc3", b"\xa9"), (b"a", b"\xc3\xa9")]
    for _ in range(4):
        x, y, z = (BYTES[value] for value in random.sample(range(256), 3))
        yield x + y + z, [(z, x), (y, y), (z + x, y)][: random.randint(1, 3)]
    yield b"\n ", [(b"\n", b"\n"), (b"\n\n", b" ")]


@BUILD_RANKS.mistake
def byte_value_as_rank(alphabet: bytes, merges: list[Pair]) -> Ranks:
    """Each byte gets its own value as its rank. Its rank is its place in `alphabet`."""
    merged = {b"".join(pair): rank for rank, pair in enumerate(merges, len(alphabet))}
    return {BYTES[value]: value for value in alphabet} | merged


@BUILD_RANKS.mistake
def merges_start_at_256(alphabet: bytes, merges: list[Pair]) -> Ranks:
    """The merged pieces start at 256, whatever the size of the alphabet. They come directly after
    its last byte."""
    merged = {b"".join(pair): rank for rank, pair in enumerate(merges, 256)}
    return {BYTES[value]: rank for rank, value in enumerate(alphabet)} | merged


@BUILD_RANKS.mistake
def encodes_bytes_again(alphabet: bytes, merges: list[Pair]) -> Ranks:
    """From 128 up, a byte of the alphabet becomes two bytes: the UTF-8 of the character with that
    number. Make the byte directly from its value."""
    pieces = [*(chr(value).encode() for value in alphabet), *map(b"".join, merges)]
    return {piece: rank for rank, piece in enumerate(pieces)}
