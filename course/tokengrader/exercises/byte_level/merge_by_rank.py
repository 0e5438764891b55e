"""The hidden cases and known mistakes of `merge_by_rank`."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level import reference
from tokengrader.exercises.byte_level.oracles import PATTERNS, ranks_of, ranks_within
from tokengrader.exercises.byte_level.reference import BYTES, merge_by_rank
from tokengrader.exercises.byte_level.shared import Ranks, numbered, passages
from tokengrader.exercises.samples import english_passage
from tokengrader.oracles.tiktoken_bytes import published
from tokengrader.reference.bpe import merge_pair

MERGE_BY_RANK = Exercise("merge_by_rank", merge_by_rank)


@MERGE_BY_RANK.group("short pre-tokens")
def short_pre_tokens(random: Random) -> Inputs:
    for word in (b"", b"a", b"ba", b"ab", b"cab", b"abc", b"abcab"):
        yield word, numbered("a b c ab abc")
    yield "é".encode(), {b"\xc3": 1, b"\xa9": 2}


def shuffled(random: Random, ranks: Mapping[bytes, int]) -> dict[bytes, int]:
    """Return the same ranks in another order, so that an answer cannot rely on the dict's."""
    return dict(random.sample(list(ranks.items()), len(ranks)))


@MERGE_BY_RANK.group("the order of joins")
def order_of_joins(random: Random) -> Inputs:
    yield b"abc", numbered("a b c bc ab")
    yield b"abc", numbered("bc ab a b c", start=0)
    yield b"abcd", numbered("a b c d abc")
    yield b"abcd", numbered("a b c d bc ab abc cd")
    yield b"abcd", shuffled(random, numbered("a b c d cd bc ab"))


@MERGE_BY_RANK.group("runs and generated ranks")
def runs_and_generated_ranks(random: Random) -> Inputs:
    yield from [(b"aaa", numbered("a aa")), (b"aaaaaaa", numbered("a aa aaaa"))]
    yield b"ababa", numbered("a b aba ab")
    for _ in range(40):
        pieces = " ".join("".join(random.choices("ab", k=random.randint(2, 4))) for _ in range(9))
        word = bytes(random.choices(b"ab", k=random.randint(5, 12)))
        yield word, shuffled(random, numbered(f"a b {pieces}"))


@MERGE_BY_RANK.group("tiktoken's tokens in many languages", weight=2)
def tiktoken_tokens(random: Random) -> Inputs:
    for name, pattern in PATTERNS.items():
        encoding = published(name)
        for text in (english_passage(random, 300), *passages(random, 60)):
            long_first = sorted(reference.pre_split(text, pattern), key=len, reverse=True)
            for word in long_first[:2]:
                tokens = encoding.decode_tokens_bytes(encoding.encode_ordinary(word.decode()))
                ranks = ranks_within(word, ranks_of(encoding), len(word))
                yield Case((word, ranks), tokens, oracle="tiktoken")


@MERGE_BY_RANK.for_practice
def more_practice(_: Random) -> Inputs:
    yield " Aé".encode(), {b"\xc3": 0, b"\xa9": 1} | numbered("_ A é _A _Aé", start=2)
    yield b"wxyz", numbered("w x y z wxy")
    yield b"wxyz", numbered("w x y z yz xyz wx wxyz")


def _joining(
    pre_token: bytes, ranks: Ranks, key: Callable[[int, int], Any], at_once: bool = False
) -> list[bytes]:
    """Keep joining the neighbours with the smallest `key(rank, place)`."""
    tokens = [BYTES[value] for value in pre_token]
    while joins := [
        (key(ranks[left + right], at), at)
        for at, (left, right) in enumerate(pairwise(tokens))
        if left + right in ranks
    ]:
        _, at = min(joins)
        if at_once:
            tokens = list(merge_pair(tuple(tokens), (tokens[at], tokens[at + 1])))
        else:
            tokens[at : at + 2] = [tokens[at] + tokens[at + 1]]
    return tokens


@MERGE_BY_RANK.mistake
def takes_leftmost_pair(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """This joins the leftmost neighbours that make a piece. Look at all of them first: the lowest
    rank wins, wherever it is."""
    return _joining(pre_token, ranks, lambda rank, at: at)


@MERGE_BY_RANK.mistake
def takes_longest_match(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """This takes the longest piece that fits. Start from single bytes, and let the ranks decide
    which two to join."""
    tokens = []
    while pre_token:
        tokens.append(max(filter(pre_token.startswith, ranks), key=len))
        pre_token = pre_token[len(tokens[-1]) :]
    return tokens


@MERGE_BY_RANK.mistake
def rightmost_of_equals(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """When the best piece can be made in two places, as in `aaa`, you take the later one. Take the
    leftmost: a later place wins only if its rank is strictly lower."""
    return _joining(pre_token, ranks, lambda rank, at: (rank, -at))


@MERGE_BY_RANK.mistake
def overlooks_rank_zero(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """The piece of rank 0 is never made. Python treats 0 as false, but it is a rank like any other:
    ask whether the piece is in `ranks`."""
    return merge_by_rank(pre_token, {piece: rank for piece, rank in ranks.items() if rank})


@MERGE_BY_RANK.mistake
def joins_every_occurrence_at_once(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """You join the best pair everywhere, as in training. Join it in one place and look again: the
    new token may be part of a piece of still lower rank."""
    return _joining(pre_token, ranks, lambda rank, at: rank, at_once=True)


def _one_pass(tokens: list[bytes], ranks: Ranks, step_after_join: int) -> list[bytes]:
    tokens, at = list(tokens), 0
    while at < len(tokens) - 1:
        if tokens[at] + tokens[at + 1] in ranks:
            tokens[at : at + 2] = [tokens[at] + tokens[at + 1]]
            at += step_after_join
        else:
            at += 1
    return tokens


@MERGE_BY_RANK.mistake
def goes_left_to_right(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """This walks along the bytes once, and joins whatever makes a piece. The ranks decide the
    order: the lowest goes first, wherever it is."""
    return _one_pass([BYTES[value] for value in pre_token], ranks, step_after_join=0)


@MERGE_BY_RANK.mistake
def repeats_left_to_right_passes(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """Each pass joins all the neighbours that make a piece, whatever its rank. Make one join at a
    time, the one of lowest rank."""
    tokens = [BYTES[value] for value in pre_token]
    while (joined := _one_pass(tokens, ranks, step_after_join=1)) != tokens:
        tokens = joined
    return tokens
