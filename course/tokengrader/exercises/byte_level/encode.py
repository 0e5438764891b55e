"""The hidden cases and known mistakes of `encode`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.oracles import (
    PATTERNS,
    encoding_from_ranks,
    ranks_of,
    ranks_within,
)
from tokengrader.exercises.byte_level.reference import (
    BYTES,
    GPT2_PATTERN,
    encode,
    merge_by_rank,
    pieces_of,
    pre_split,
)
from tokengrader.exercises.byte_level.shared import AWKWARD, Ranks, jumble, numbered, passages
from tokengrader.exercises.samples import english_passage
from tokengrader.oracles.tiktoken_bytes import published

WORDS = r" ?\S+|\s"

ENCODE = Exercise("encode", encode)


@ENCODE.group("small vocabularies")
def small_vocabularies(random: Random) -> Inputs:
    ranks = numbered("a b _ a_ ab _a _ab", start=0)
    for text in ("", "b", "ab", "ba", "a b", "ab abb a", "aa  a"):
        yield text, WORDS, ranks
    yield "abab", ".", ranks


@ENCODE.group("pieces that no joins lead to")
def unreachable_pieces(random: Random) -> Inputs:
    for pieces, text in [("abc", "abc"), ("abc", "abcabc"), ("bc ab cd _abcd", "abcd abcd")]:
        ranks = numbered(f"{pieces} a b c d _", start=0)
        spare = {byte: 256 + value for value, byte in enumerate(BYTES)}
        ids = encoding_from_ranks(spare | ranks, WORDS).encode_ordinary(text)
        yield Case((text, WORDS, ranks), ids, oracle="tiktoken")


def _as_tiktoken(name: str, text: str) -> Case:
    # Pieces that span two pre-tokens are sent too, so that merging across them shows.
    longest = max([8, *map(len, pre_split(text, PATTERNS[name]))])
    ranks = ranks_within(text.encode(), ranks_of(published(name)), longest)
    ids = published(name).encode_ordinary(text)
    return Case((text, PATTERNS[name], ranks), ids, oracle="tiktoken")


def _real_text(name: str, random: Random) -> Inputs:
    english = [f"In {year}, it's $1,234.\n\nSo" for year in (1801, random.randrange(10**5, 10**6))]
    for text in (*english, english_passage(random, 600), *passages(random, 120)):
        yield _as_tiktoken(name, text)


@ENCODE.group("gpt2's ids in many languages")
def gpt2_ids(random: Random) -> Inputs:
    return _real_text("gpt2", random)


@ENCODE.group("cl100k_base's ids in many languages")
def cl100k_ids(random: Random) -> Inputs:
    return _real_text("cl100k_base", random)


@ENCODE.group("tiktoken's ids for awkward text")
def awkward_ids(random: Random) -> Inputs:
    for text in (*AWKWARD, *(jumble(random) for _ in range(6))):
        yield from (_as_tiktoken(name, text) for name in PATTERNS)


@ENCODE.for_practice
def more_practice(random: Random) -> Inputs:
    ranks = numbered("c b a _ bc ab _a abc _ab", start=0) | {b"\xc3": 20, b"\xa9": 21}
    for _ in range(5):
        yield "".join(random.choices(["a", "b", "c", "ab", " ", "é"], k=6)), WORDS, ranks
    yield "bcabca", WORDS, numbered("bca a b c", start=0)
    yield "a\nb\n\n", WORDS, numbered("a b ab _") | {b"\n": 9}


@ENCODE.mistake
def merges_across_pre_tokens(text: str, pattern: str, ranks: Ranks) -> list[int]:
    """The text is merged as one long run of bytes. Pre-tokenize it, and merge inside each
    pre-token."""
    return [ranks[token] for token in merge_by_rank(text.encode(), ranks)]


@ENCODE.mistake
def no_whole_look_up(text: str, pattern: str, ranks: Ranks) -> list[int]:
    """A pre-token that is itself a piece is one token, even if no joins lead to it. Look it up
    before you merge."""
    return [
        ranks[token] for word in pre_split(text, pattern) for token in merge_by_rank(word, ranks)
    ]


@ENCODE.mistake
def byte_value_as_id(text: str, pattern: str, ranks: Ranks) -> list[int]:
    """A token of one byte gets the byte's value as its id. Look it up in `ranks` like any other:
    GPT-2's `a` is 64, not 97."""
    pieces = pieces_of(encode(text, pattern, ranks), ranks)
    return [piece[0] if len(piece) == 1 else ranks[piece] for piece in pieces]


@ENCODE.mistake
def always_splits_as_gpt2(text: str, pattern: str, ranks: Ranks) -> list[int]:
    """The text is always cut by GPT-2's pattern. Use the `pattern` that you are given."""
    return encode(text, GPT2_PATTERN, ranks)
