"""The hidden cases and known mistakes of `train_bytes`."""

from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.byte_level.reference import train_bytes
from tokengrader.exercises.byte_level.shared import (
    Pair,
    corpus,
    first_wrong_merge,
    merges_in_tiktoken,
    random_corpus,
    recounting,
    small_corpora,
    ties_and_runs,
)
from tokengrader.reference.bpe import train_bpe

TRAIN_BYTES = Exercise("train_bytes", train_bytes)

TRAIN_BYTES.group("small corpora")(small_corpora)
TRAIN_BYTES.group("ties, runs and pairs that run out")(ties_and_runs)


@TRAIN_BYTES.group("characters of several bytes")
def wide_characters(random: Random) -> Inputs:
    yield from [(corpus(é=1), 1), (corpus(да=3, два=2), 3), (corpus(字=2, 存=1), 2)]
    for _ in range(8):
        yield random_corpus(random, "aéè字😉"), 6


TRAIN_BYTES.group("real text, and its merges inside tiktoken")(merges_in_tiktoken)


@TRAIN_BYTES.for_practice
def more_practice(_: Random) -> Inputs:
    yield {b" To": 2, b" to": 1}, 2


@TRAIN_BYTES.mistake
def starts_from_characters(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """Your first symbols are whole characters. They should be single bytes, so that `é` starts as
    two symbols. Never decode a pre-token."""
    words = {tuple(map(str.encode, word.decode())): n for word, n in pre_tokens.items()}
    return train_bpe(words, num_merges)


@TRAIN_BYTES.mistake
def ignores_frequency(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """Every pre-token counts once. One that occurs five times holds its pairs five times."""
    return train_bytes(dict.fromkeys(pre_tokens, 1), num_merges)


@TRAIN_BYTES.mistake
def first_seen_wins_ties(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """Ties go to whichever pair was counted first. Among equal counts, take the shortest merged
    piece, then the smallest."""
    return recounting(pre_tokens, num_merges, lambda counts: max(counts, key=counts.__getitem__))


@TRAIN_BYTES.mistake
def crashes_when_pairs_run_out(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """Once every pre-token is a single symbol, there is no best pair. Stop, and return what you
    have."""
    merges = train_bytes(pre_tokens, num_merges)
    if len(merges) < num_merges:
        raise ValueError("there is no pair to choose from")
    return merges


@TRAIN_BYTES.mistake
def ties_ignore_the_length(pre_tokens: dict[bytes, int], num_merges: int) -> list[Pair]:
    """Among equal counts you take the smallest merged piece at once. The shortest goes first, and
    the order of bytes decides only between pieces of one length."""
    return recounting(
        pre_tokens, num_merges, lambda counts: min(counts, key=lambda p: (-counts[p], b"".join(p)))
    )


TRAIN_BYTES.shows_working(first_wrong_merge)
