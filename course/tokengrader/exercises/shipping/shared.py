"""What several exercises of this chapter use."""

from random import Random

from tokengrader.exercises.byte_level.reference import ALL_BYTES, build_ranks, train_bytes
from tokengrader.exercises.byte_level.shared import count_pre_tokens
from tokengrader.exercises.shipping.reference import Ranks


def vocabulary(pieces: str) -> Ranks:
    """Rank the single bytes, then the pieces: `vocabulary("_a")` has b" ", b"a" and b" a"."""
    merged = [piece.replace("_", " ").encode() for piece in pieces.split(" ")]
    singles = [bytes([value]) for value in sorted(set(b"".join(merged)))]
    return {piece: rank for rank, piece in enumerate(dict.fromkeys(singles + merged))}


def random_text(random: Random, letters: str, size: int) -> str:
    return "".join(random.choices(letters, k=size))


def trained(text: str, num_merges: int, *, all_bytes: bool = False) -> Ranks:
    """Return ranks trained on a text. They start from its own bytes, or from all 256."""
    alphabet = ALL_BYTES if all_bytes else bytes(sorted(set(text.encode())))
    return build_ranks(alphabet, train_bytes(count_pre_tokens(text), num_merges))


def untrained(random: Random, letters: str, size: int) -> Ranks:
    """Return pieces in any order, so that some rank below their parts and some are unreachable."""
    pieces = [random_text(random, letters, random.randint(2, 4)) for _ in range(size)]
    return vocabulary(" ".join([*letters, *pieces]))


def shuffled(random: Random, ranks: Ranks) -> Ranks:
    """Return the same ranks in another order, so that an answer cannot rely on the dict's."""
    return dict(random.sample(list(ranks.items()), len(ranks)))
