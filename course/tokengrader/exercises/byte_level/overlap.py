"""The hidden cases and known mistakes of `overlap`."""

from collections.abc import Callable
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level import reference
from tokengrader.exercises.byte_level.oracles import ranks_of
from tokengrader.exercises.byte_level.reference import ALL_BYTES, overlap
from tokengrader.exercises.byte_level.shared import Ranks, count_pre_tokens, numbered, passages
from tokengrader.exercises.samples import english_passage
from tokengrader.oracles.tiktoken_bytes import published

OVERLAP = Exercise("overlap", overlap)


@OVERLAP.group("small vocabularies")
def small_overlaps(random: Random) -> Inputs:
    for first in (1, 2, 3, 4):
        yield numbered("a b ab ba aba bab"), numbered("b a bab bb aa ab"), first
    yield numbered("é ab"), numbered("ba"), 2


@OVERLAP.group("too few pieces, in any order")
def awkward_overlaps(random: Random) -> Inputs:
    yield numbered("a ab bc"), numbered("a ab"), 5
    yield {b"cd": 9, b"ab": 2, b"c": 5}, numbered("cd"), 1
    yield {b"ab": 9, b"cd": 2, b"c": 0}, numbered("cd"), 1
    yield numbered("ab"), {}, 1
    yield {b"ab": 1}, {b"ab": 0}, 1
    for ranks, first in [(numbered("a b"), 2), (numbered("ab"), 0)]:
        yield Case((ranks, numbered("a ab"), first), raises=ValueError)


@OVERLAP.group("a trained vocabulary and cl100k_base")
def real_overlaps(random: Random) -> Inputs:
    cl100k = ranks_of(published("cl100k_base"))
    for text in (english_passage(random, 6000), "\n".join(passages(random, 200))):
        merges = reference.train_bytes(count_pre_tokens(text), 400)
        ranks = reference.build_ranks(ALL_BYTES, merges)
        other = {piece: cl100k[piece] for piece in sorted(ranks) if piece in cl100k}
        for first in (50, 400):
            yield ranks, other, first


@OVERLAP.for_practice
def more_practice(random: Random) -> Inputs:
    pieces = [b"a", b"b", b"ab", b"ba", b"aab", b"bb", b"abab", b"\xc3\xa9"]
    for _ in range(6):
        ranks, other = (
            dict(zip(random.sample(pieces, n), random.sample(range(9), n), strict=True))
            for n in (6, 4)
        )
        yield ranks, other, random.randint(1, 6)
    yield {b" A": 0, b"\n\n": 1, b"\xe5\xad": 2}, {b" a": 0, b"\n\n": 1, b"\xe5\xad": 2, b"B": 3}, 3
    yield Case(({b"x": 0}, {b"x": 0, b"xx": 1}, 1), raises=ValueError)


def _share(pieces: list[bytes], is_shared: Callable[[bytes], bool]) -> float:
    if not pieces:
        raise ValueError("there is no merged piece to compare")
    return sum(map(is_shared, pieces)) / len(pieces)


@OVERLAP.mistake
def counts_single_bytes(ranks: Ranks, other: Ranks, first: int) -> float:
    """Single bytes are counted, and all byte-level vocabularies share those. Leave them out before
    you take the first pieces."""
    return _share(sorted(ranks, key=ranks.__getitem__)[:first], other.__contains__)


def _merged(ranks: Ranks) -> list[bytes]:
    return sorted((piece for piece in ranks if len(piece) > 1), key=ranks.__getitem__)


@OVERLAP.mistake
def compares_ranks_too(ranks: Ranks, other: Ranks, first: int) -> float:
    """A piece counts only if it has the same rank in both. Each vocabulary numbers its pieces in
    its own way, so compare the bytes alone."""
    return _share(_merged(ranks)[:first], lambda piece: other.get(piece) == ranks[piece])


@OVERLAP.mistake
def trusts_dict_order(ranks: Ranks, other: Ranks, first: int) -> float:
    """You take the pieces that come first in the dict. The earliest are those of lowest rank."""
    return overlap({piece: place for place, piece in enumerate(ranks)}, other, first)


@OVERLAP.mistake
def divides_by_first(ranks: Ranks, other: Ranks, first: int) -> float:
    """The share is too small when there are fewer than `first` merged pieces. Divide by the number
    that you compared."""
    return overlap(ranks, other, first) * len(_merged(ranks)[:first]) / first
