"""What several exercises of this chapter use."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import Any

from tokencourse import translation
from tokengrader.exercises import Case, Inputs
from tokengrader.exercises.byte_level.oracles import PATTERNS, encoding_from_ranks
from tokengrader.exercises.byte_level.reference import (
    ALL_BYTES,
    BYTES,
    CL100K_PATTERN,
    build_ranks,
    pre_split,
    train_bytes,
)
from tokengrader.exercises.samples import english_passage
from tokengrader.exercises.working import bpe_working
from tokengrader.oracles.tiktoken_bytes import published
from tokengrader.reference.bpe import count_pairs, merge_pair

Ranks = dict[bytes, int]
Pair = tuple[bytes, bytes]

Word = tuple[bytes, ...]

# All in scripts old enough that every version of `regex` and tiktoken splits them alike.
LANGUAGES = [
    *("eng", "fra", "tur", "vie", "rus", "ell_monotonic", "arb", "heb"),
    *("hin", "tam", "tha", "amh", "cmn_hans", "jpn", "kor"),
]

AWKWARD = [
    "",
    " ",
    "I'LL say it's 1234567, or 3.14.",
    "def f(x):\n    if x:\r\n\t\treturn  x  \n\n",
    "😉👩\u200d🔬 \ufffd e\u0301\u00a0é\x00",
    "<|endoftext|>",
    "!" * 37 + " " * 21 + "a" * 45,
]
_FRAGMENTS = [*"aZ09.'é字ж😉\n\t", " ", "  ", "'s", "'T", " the", "ing", "123", "\r\n", "\u0301"]


def passage(random: Random, language: str, size: int) -> str:
    """Return `size` characters from a random place in the Declaration in this language."""
    text = "\n".join(translation(language).articles)
    start = random.randrange(len(text) - size)
    return text[start : start + size]


def passages(random: Random, size: int) -> Iterator[str]:
    """Yield a passage of `size` characters in each language."""
    return (passage(random, language, size) for language in LANGUAGES)


def jumble(random: Random) -> str:
    """Return a random text that puts many kinds of character next to each other."""
    return "".join(random.choices(_FRAGMENTS, k=25))


def count_pre_tokens(text: str) -> dict[bytes, int]:
    """Count the pre-tokens of a text under cl100k_base's pattern."""
    return dict(Counter(pre_split(text, CL100K_PATTERN)))


def numbered(pieces: str, start: int = 1) -> dict[bytes, int]:
    """`numbered("a _b")` is `{b"a": 1, b" b": 2}`."""
    spelled = (piece.replace("_", " ").encode() for piece in pieces.split())
    return {piece: rank for rank, piece in enumerate(spelled, start)}


def ids_and_ranks(name: str, ids: list[int]) -> tuple[list[int], dict[bytes, int]]:
    """Return the ids, and just the part of the named encoding's ranks that they use."""
    return ids, dict(sorted(zip(published(name).decode_tokens_bytes(ids), ids, strict=True)))


def encoded(*texts: str) -> Iterator[tuple[str, list[int]]]:
    """Yield an encoding's name and its ids, for each text under each published encoding."""
    return ((name, published(name).encode_ordinary(text)) for text in texts for name in PATTERNS)


def damaged(random: Random) -> Iterator[tuple[str, list[int]]]:
    """Yield real ids, shuffled and with half left out, so that their bytes may be broken UTF-8."""
    for name, ids in encoded(*islice(passages(random, 20), 8, None)):
        yield name, random.sample(ids, len(ids) // 2)


def corpus(**frequencies: int) -> dict[bytes, int]:
    """Return words as bytes, with their frequencies, as in `corpus(low=5)`."""
    return {word.encode(): frequency for word, frequency in frequencies.items()}


def random_corpus(random: Random, letters: str) -> dict[bytes, int]:
    words = ("".join(random.choices(letters, k=random.randint(1, 8))) for _ in range(6))
    return {word.encode(): random.randint(1, 6) for word in words}


def small_corpora(random: Random) -> Inputs:
    """Yield a trainer's arguments that are small enough to follow by hand."""
    yield corpus(ab=2), 0
    yield corpus(ab=2), 1
    yield corpus(ab=5, cd=1, cde=1), 2
    yield corpus(abc=3, ab=2, bc=1), 2
    yield corpus(abc=2, ab=9, bc=5, de=6), 4
    yield {b" an": 4, b" a": 3, b"an\n": 1}, 3


def ties_and_runs(random: Random) -> Inputs:
    """Yield a trainer's arguments with tied counts, runs of one byte, or too few pairs."""
    yield from [({}, 3), (corpus(a=4), 1), (corpus(ab=1), 3), (corpus(zy=1, ba=1), 2)]
    yield from [(corpus(aaa=1), 4), (corpus(aaaaa=2, ab=7), 9), (corpus(ababab=1), 9)]
    yield corpus(abc=2, ab=1, yz=2), 3
    for _ in range(25):
        yield random_corpus(random, "abc"), random.randint(4, 30)


def _same_ids(text: str, num_merges: int) -> Case:
    pre_tokens = count_pre_tokens(text)
    merges = train_bytes(pre_tokens, num_merges)

    def ids_from(merges: Any) -> list[int]:
        encoding = encoding_from_ranks(build_ranks(ALL_BYTES, merges), CL100K_PATTERN)
        return encoding.encode_ordinary(text)

    expected = ids_from(merges)

    def works_alike(answer: Any) -> bool:
        return list(map(tuple, answer)) == merges and ids_from(answer) == expected

    return Case((pre_tokens, num_merges), merges, accepts=works_alike)


def merges_in_tiktoken(random: Random) -> Inputs:
    """Yield cases on real text, in English and in other scripts, that tiktoken checks."""
    yield _same_ids(english_passage(random, 3000), 80)
    for languages in (("rus", "hin"), ("vie", "jpn")):
        yield _same_ids("\n".join(passage(random, language, 300) for language in languages), 60)


def symbols_of(pre_token: bytes) -> Word:
    """Split a pre-token into single bytes."""
    return tuple([BYTES[value] for value in pre_token])


def recounting(
    pre_tokens: dict[bytes, int], num_merges: int, choose: Callable[[dict[Pair, int]], Pair]
) -> list[Pair]:
    """Train BPE by counting all pairs again before each merge. `choose` picks the pair."""
    words = {symbols_of(pre_token): n for pre_token, n in pre_tokens.items()}
    merges: list[Pair] = []
    while len(merges) < num_merges and (counts := count_pairs(words)):
        merges.append(choose(counts))
        words = {merge_pair(word, merges[-1]): n for word, n in words.items()}
    return merges


def first_wrong_merge(case: Case, answer: Any) -> list[str]:
    """Return the working at the first merge where a trainer's answer differs."""
    words = {symbols_of(pre_token): n for pre_token, n in case.args[0].items()}
    return bpe_working(words, answer, case.returns)
