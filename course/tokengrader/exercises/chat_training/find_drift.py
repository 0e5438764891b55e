"""The hidden cases and known mistakes of `find_drift`."""

from itertools import pairwise
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.chat_training.reference import Drift, find_drift, stretches
from tokengrader.exercises.chat_training.shared import passage

FIND_DRIFT = Exercise("find_drift", find_drift)


def _pieces(text: bytes, sizes: str) -> list[bytes]:
    """`_pieces(b"abc", "21")` is `[b"ab", b"c"]`."""
    pieces = []
    for size in map(int, sizes):
        pieces.append(text[:size])
        text = text[size:]
    return pieces


def _both_ways(random: Random, *pairs: tuple[str, str]) -> Inputs:
    for one, other in pairs:
        text = bytes(random.sample(b"abcdefghijklmnopqrstuvwxyz", 20))
        yield _pieces(text, one), _pieces(text, other)
        yield _pieces(text, other), _pieces(text, one)


def _at_random(random: Random, text: bytes) -> list[bytes]:
    inside = [at for at in range(1, len(text)) if random.random() < 0.5]
    return [text[start:end] for start, end in pairwise([0, *inside, len(text)])]


@FIND_DRIFT.group("one stretch, or none")
def one_stretch(random: Random) -> Inputs:
    yield [], []
    yield from _both_ways(random, ("21", "3"), ("1121", "1211"), ("113", "1121"), ("21", "21"))


@FIND_DRIFT.group("several stretches", weight=2)
def several_stretches(random: Random) -> Inputs:
    yield from _both_ways(random, ("11212", "2221"), ("1111", "22"), ("31112", "111131"))


@FIND_DRIFT.group("long stretches and repeated pieces")
def long_stretches(random: Random) -> Inputs:
    yield from _both_ways(random, ("1222", "2221"), ("11113", "52"))
    yield [b"a", b"aa", b"aa"], [b"aa", b"aa", b"a"]
    for _ in range(6):
        text = bytes(random.choices(b"ab", k=10))
        yield _at_random(random, text), _at_random(random, text)


@FIND_DRIFT.group("different texts")
def different_texts(random: Random) -> Inputs:
    for _ in range(2):
        text = bytes(random.sample(b"abcdefghijklmnopqrstuvwxyz", 5))
        written = _pieces(text, "221")
        yield written, _pieces(text, "41")
        for encoded in ([*written[:2], b"?"], written[:2], [*written, b"s"], []):
            yield Case((written, encoded), raises=ValueError)
    yield Case(([], [b"a"]), raises=ValueError)


@FIND_DRIFT.group("GPT-2's pieces")
def real_pieces(random: Random) -> Inputs:
    gpt2 = load_tokenizer("gpt2")
    for language in ("eng", "fra", "rus", "jpn"):
        text = passage(random, language)
        chunks = [text[at : at + 7] for at in range(0, len(text), 7)]
        yield [piece for chunk in chunks for piece in gpt2.pieces(chunk)], gpt2.pieces(text)


@FIND_DRIFT.for_practice
def parts_of_characters(random: Random) -> Inputs:
    text = "né à 東".encode()
    yield _pieces(text, "21133"), _pieces(text, "312121")


@FIND_DRIFT.mistake
def only_the_first_stretch(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """Only the first drift is reported. The two sides meet again at their next shared boundary, so
    carry on from there."""
    return find_drift(written, encoded)[:1]


@FIND_DRIFT.mistake
def counts_in_the_encoded(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """The position is an index into `encoded`. After a drift the two sides can have had different
    numbers of tokens, and it must be an index into `written`."""
    return [(at, ours, theirs) for at, theirs, ours in find_drift(encoded, written)]


@FIND_DRIFT.mistake
def counts_bytes(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """The position counts bytes. Find the boundaries in bytes, but report an index into
    `written`."""
    drifts = find_drift(written, encoded)
    return [(len(b"".join(written[:at])), ours, theirs) for at, ours, theirs in drifts]


@FIND_DRIFT.mistake
def joins_neighbouring_stretches(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """Two drifts that touch are reported as one. A stretch ends at the very next shared boundary,
    even if the pieces after it differ too."""
    joined: list[Drift] = []
    for at, ours, theirs in find_drift(written, encoded):
        if joined and joined[-1][0] + len(joined[-1][1]) == at:
            start, our_last, their_last = joined.pop()
            joined.append((start, our_last + ours, their_last + theirs))
        else:
            joined.append((at, ours, theirs))
    return joined


@FIND_DRIFT.mistake
def compares_only_counts(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """A stretch is missed if both sides have the same number of pieces in it. Compare the pieces
    themselves."""
    return [drift for drift in find_drift(written, encoded) if len(drift[1]) != len(drift[2])]


@FIND_DRIFT.mistake
def accepts_different_texts(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """Pieces that spell different texts get an answer. That is more than drift, so first join each
    side, compare them, and raise ValueError."""
    return [
        (at, ours, theirs) for at, ours, theirs in stretches(written, encoded) if ours != theirs
    ]
