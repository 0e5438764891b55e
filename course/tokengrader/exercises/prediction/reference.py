"""The right answers of 10-prediction, written from the definitions and apart from the solutions."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Vocabulary = list[bytes]  # by id; the end token is b""
Moves = dict[int, dict[bytes, int]]  # state, then byte, then the next state
Index = dict[int, dict[int, int]]  # state, then token id, then the next state
Windows = list[tuple[list[int], list[int]]]


def prediction_windows(ids: list[int], length: int, start_id: int) -> Windows:
    """Return (inputs, targets) windows of at most `length`, in which each id is a target once."""
    windows: Windows = []
    for place, (before, target) in enumerate(pairwise([start_id, *ids])):
        if place % length == 0:
            windows.append(([], []))
        windows[-1][0].append(before)
        windows[-1][1].append(target)
    return windows


def log_softmax(logits: Array) -> Array:
    log_total: Array = np.logaddexp.reduce(logits, axis=-1, keepdims=True)
    return logits - log_total


def target_bits(logits: Array, targets: list[int]) -> list[float]:
    """Return the surprise of each target."""
    rows = zip(logits, targets, strict=True)
    return [-float(log_softmax(row)[target]) / math.log(2) for row, target in rows]


def bits_per_byte(logits: Array, targets: list[int], vocabulary: Vocabulary) -> float:
    """Return the bits spent on the targets, over their bytes. Tokens with no text do not count."""
    text = b"".join(vocabulary[target] for target in targets)
    if not text:
        raise ValueError("the targets hold no text")
    costs = zip(target_bits(logits, targets), targets, strict=True)
    return math.fsum(bits for bits, target in costs if vocabulary[target]) / len(text)


def followers_of(training: list[int]) -> defaultdict[int, list[int]]:
    """Return the tokens that come after each token, repeats included."""
    followers = defaultdict(list)
    for before, after in pairwise(training):
        followers[before].append(after)
    return followers


def fallback(training: list[int], id_: int, vocab_size: int) -> float:
    """Return an id's unigram probability, with add-one smoothing."""
    return (training.count(id_) + 1) / (len(training) + vocab_size)


def witten_bell(followers: Sequence[int], id_: int, alone: float) -> float:
    """Mix the share of `id_` among the followers with `alone`, its probability in no context."""
    if not followers:
        return alone
    trust = len(followers) / (len(followers) + len(set(followers)))
    return trust * followers.count(id_) / len(followers) + (1 - trust) * alone


def bigram_log_probs(training: list[int], ids: list[int], vocab_size: int) -> list[float]:
    """Return the natural log of each id's probability, under a Witten-Bell bigram model."""
    followers = followers_of(training)
    return [
        math.log(witten_bell(followers[before], id_, fallback(training, id_, vocab_size)))
        for before, id_ in pairwise([-1, *ids])
    ]


def continuations(vocabulary: Vocabulary, prefix: bytes) -> list[int]:
    """Return the ids of the pieces that begin with `prefix`, or that `prefix` begins with."""
    return [
        id_
        for id_, piece in enumerate(vocabulary)
        if piece and all(a == b for a, b in zip(piece, prefix, strict=False))
    ]


def spelled(ids: list[int], vocabulary: Vocabulary) -> bytes:
    """Return the bytes of these ids, joined."""
    return b"".join(vocabulary[id_] for id_ in ids)


def longer_pieces(vocabulary: Vocabulary, tail: bytes) -> list[bytes]:
    """Return the pieces that begin with `tail`, and are longer than it."""
    return [piece for piece in vocabulary if piece[: len(tail)] == tail != piece]


def heal_prompt(ids: list[int], vocabulary: Vocabulary) -> tuple[list[int], bytes]:
    """Remove the longest run of last tokens that a longer piece could continue.

    Return the ids that are kept, which are at least one, and the bytes that were removed.
    """
    longest = max(map(len, vocabulary))
    for kept in range(max(1, len(ids) - longest), len(ids)):
        tail = spelled(ids[kept:], vocabulary)
        if all(vocabulary[id_] for id_ in ids[kept:]) and longer_pieces(vocabulary, tail):
            return ids[:kept], tail
    return list(ids), b""


def walk(moves: Moves, state: int, piece: bytes) -> list[int]:
    """Return the states that a piece visits, from `state` until it ends or has no move."""
    path = [state]
    while piece and piece[:1] in moves[path[-1]]:
        path.append(moves[path[-1]][piece[:1]])
        piece = piece[1:]
    return path


def allowed_tokens(
    vocabulary: Vocabulary, moves: Moves, finals: set[int], state: int
) -> dict[int, int]:
    """Return each id that the automaton accepts in `state`, with the state that it leads to.

    A token with no text is allowed only in a final state.
    """
    paths = ((id_, piece, walk(moves, state, piece)) for id_, piece in enumerate(vocabulary))
    return {
        id_: path[-1]
        for id_, piece, path in paths
        if (len(path) > len(piece) if piece else state in finals)
    }


def tokens_to_finish(index: Index, finals: set[int]) -> dict[int, int]:
    """Return the fewest tokens from each state to a final one, where one can be reached."""
    fewest = {}
    for start in index:
        reached = {start}
        for count in range(len(index)):
            if reached & finals:
                fewest[start] = count
                break
            reached = {after for state in reached for after in index[state].values()}
    return fewest


def choose_token(
    logits: Array, allowed: dict[int, int], needed: dict[int, int], budget: int
) -> int:
    """Return the likeliest allowed id after which the format can still end within `budget`."""
    for id_ in np.argsort(-logits, kind="stable").tolist():
        if id_ in allowed and 1 + needed.get(allowed[id_], math.inf) <= budget:
            return int(id_)
    raise ValueError("no token can complete the format within the budget")
