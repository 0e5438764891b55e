"""The hidden cases and known mistakes of `token_offsets`."""

from itertools import accumulate, pairwise
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import GPT2_PATTERN
from tokengrader.exercises.byte_level.shared import passages
from tokengrader.exercises.shipping.oracles import gpt2_ranks, library_offsets
from tokengrader.exercises.shipping.reference import (
    Span,
    count_characters,
    to_tokenizer_json,
    token_offsets,
)
from tokengrader.exercises.shipping.shared import random_text
from tokengrader.exercises.working import brief, first_difference
from tokengrader.oracles.tiktoken_bytes import published

TOKEN_OFFSETS = Exercise("token_offsets", token_offsets)


@TOKEN_OFFSETS.group("tokens of whole characters")
def whole_characters(random: Random) -> Inputs:
    yield from [([],), ([b"a"],), ([b"no", b" no", b"no", b"\n"],)]
    for _ in range(6):
        yield ([random_text(random, "ab é字😉", random.randint(1, 3)).encode() for _ in range(4)],)


@TOKEN_OFFSETS.group("tokens that end inside a character")
def split_characters(random: Random) -> Inputs:
    yield from [([b"\xc3", b"\xa9"],), ([b"\xf0", b"\x9f", b"\x98", b"\x89", b"!"],)]
    yield from [([b"a\xc3", b"\xa9\xe5", b"\xad\x97b"],), ([b"\xef\xbf\xbd", b"e\xcc", b"\x81"],)]
    for _ in range(10):
        data = random_text(random, "a é字😉", 6).encode()
        cuts = [0, *sorted(random.sample(range(1, len(data)), 4)), len(data)]
        yield ([data[start:end] for start, end in pairwise(cuts)],)


@TOKEN_OFFSETS.group("the library's offsets in many languages")
def real_text(random: Random) -> Inputs:
    for text in passages(random, 25):
        gpt2 = published("gpt2")
        offsets = library_offsets(to_tokenizer_json(gpt2_ranks(text), GPT2_PATTERN, {}), text)
        tokens = gpt2.decode_tokens_bytes(gpt2.encode_ordinary(text))
        yield Case((tokens,), offsets, oracle="tokenizers")


@TOKEN_OFFSETS.for_practice
def more_practice(_: Random) -> Inputs:
    yield ([b"T", b"\xc3", b"\x89 o"],)


@TOKEN_OFFSETS.shows_working
def first_wrong_token(case: Case, answer: Any) -> list[str]:
    tokens, at = case.args[0], first_difference(answer, case.returns)
    start, end = case.returns[at]
    touched = b"".join(tokens).decode()[start:end]
    return [
        f"Token {at}, {brief(tokens[at])}, has bytes of {brief(touched)}, "
        f"which is text[{start}:{end}]."
    ]


def _end_to_end(lengths: list[int]) -> list[Span]:
    return list(pairwise([0, *accumulate(lengths)]))


@TOKEN_OFFSETS.mistake
def counts_bytes(tokens: list[bytes]) -> list[Span]:
    """Your offsets count bytes. They must slice the decoded text, so count characters."""
    return _end_to_end(list(map(len, tokens)))


@TOKEN_OFFSETS.mistake
def decodes_each_token(tokens: list[bytes]) -> list[Span]:
    """You decode each token alone, so each part of a split character counts as a character. Decode
    the whole text, and find the character that each byte belongs to."""
    return _end_to_end([len(token.decode(errors="replace")) for token in tokens])


@TOKEN_OFFSETS.mistake
def character_goes_to_its_first_token(tokens: list[bytes]) -> list[Span]:
    """Each of your spans starts where the last one ended. A token that starts inside a character
    covers that character too, so spans can overlap."""
    return _end_to_end(list(map(count_characters, tokens)))


@TOKEN_OFFSETS.mistake
def character_goes_to_its_last_token(tokens: list[bytes]) -> list[Span]:
    """You count only finished characters. A token that ends inside a character covers that
    character too, so round its end up."""
    return list(pairwise([0, *(len(data.decode(errors="ignore")) for data in accumulate(tokens))]))


@TOKEN_OFFSETS.mistake
def end_is_the_last_character(tokens: list[bytes]) -> list[Span]:
    """Your spans end at their last character. As in a slice, the end is one past it."""
    return [(start, end - 1) for start, end in token_offsets(tokens)]
