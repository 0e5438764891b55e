"""tiktoken's ranks, and its encoder running on any ranks."""

from collections.abc import Mapping

import tiktoken

from tokengrader.exercises.byte_level.reference import BYTES, CL100K_PATTERN, GPT2_PATTERN

PATTERNS = {"gpt2": GPT2_PATTERN, "cl100k_base": CL100K_PATTERN}


def ranks_of(encoding: tiktoken.Encoding) -> Mapping[bytes, int]:
    """Return an encoding's ranks. The attribute is private, but tiktoken's README uses it too."""
    return encoding._mergeable_ranks


def encoding_from_ranks(ranks: Mapping[bytes, int], pattern: str) -> tiktoken.Encoding:
    """Return a tiktoken encoding of these ranks.

    Raise ValueError where tiktoken would panic. A panic writes to stderr, and is not an
    `Exception`.
    """
    if not all(byte in ranks for byte in BYTES):
        raise ValueError("tiktoken needs a rank for each of the 256 bytes")
    if len(set(ranks.values())) < len(ranks):
        raise ValueError("tiktoken needs a different rank for each piece")
    return tiktoken.Encoding("own", pat_str=pattern, mergeable_ranks=dict(ranks), special_tokens={})


def ranks_within(data: bytes, ranks: Mapping[bytes, int], longest: int) -> dict[bytes, int]:
    """The ranks that matter for `data`: its pieces of up to `longest` bytes, in order of bytes."""
    starts, sizes = range(len(data)), range(1, longest + 1)
    parts = {data[start : start + size] for start in starts for size in sizes}
    return {part: ranks[part] for part in sorted(filter(ranks.__contains__, parts))}
