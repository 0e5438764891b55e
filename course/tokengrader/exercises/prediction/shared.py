"""What several exercises of this chapter use."""

from functools import cache
from random import Random

import numpy as np
import tiktoken

from tokengrader.exercises.byte_level.reference import GPT2_PATTERN
from tokengrader.exercises.prediction.reference import Array, Moves, Vocabulary
from tokengrader.oracles.tiktoken_bytes import published

EARLY_PIECES = 2000


def pieces(text: str) -> Vocabulary:
    """Return `[b"a", b" b", b""]` for `"a _b $"`."""
    return [piece.replace("_", " ").replace("$", "").encode() for piece in text.split()]


def random_pieces(random: Random, letters: str, tries: int) -> Vocabulary:
    """Return the letters and some short strings of them, in a random order."""
    longer = ("".join(random.choices(letters, k=random.randint(2, 4))) for _ in range(tries))
    distinct = [piece.encode() for piece in dict.fromkeys([*letters, *longer])]
    return random.sample(distinct, len(distinct))


def random_logits(random: Random, *shape: int) -> Array:
    return np.array([random.randint(-12, 12) / 4 for _ in range(np.prod(shape))]).reshape(shape)


def random_moves(random: Random, letters: bytes, states: int) -> Moves:
    """Return a random automaton: for each state, the next state for some of these bytes."""

    def some_letters() -> list[int]:
        return random.sample(letters, random.randint(1, len(letters)))

    return {
        state: {bytes([value]): random.randrange(states) for value in some_letters()}
        for state in range(states)
    }


@cache
def early_gpt2() -> tuple[Vocabulary, tiktoken.Encoding]:
    """Return GPT-2's first pieces with an end token, and a tokenizer that has only those."""
    vocabulary = published("gpt2").decode_tokens_bytes(range(EARLY_PIECES))
    ranks = {piece: rank for rank, piece in enumerate(vocabulary)}
    early = tiktoken.Encoding(
        "early", pat_str=GPT2_PATTERN, mergeable_ranks=ranks, special_tokens={}
    )
    return [*vocabulary, b""], early
