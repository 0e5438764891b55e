"""Byte-level BPE as tiktoken does it: pre-tokenize by a pattern, then merge by rank."""

import codecs
import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress, count, repeat
from operator import add
from typing import TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray

from tokengrader.reference.bpe import Pair, train_bpe

# Two ways to follow one rule: keep joining the two neighbouring symbols whose piece has the lowest
# rank, and the leftmost of equals. One way suits a long pre-token, the other many short ones.

Ranks: TypeAlias = Mapping[bytes, int]
_Table: TypeAlias = NDArray[np.int64]

_WIDEST_TABLE = 128  # bytes; a table takes time in the square of its width
_SLOTS = 100_003  # a prime
_RANK_BITS = 31
_NO_RANK = (1 << _RANK_BITS) - 1


def merge_by_rank(pre_token: bytes, ranks: Ranks) -> list[bytes]:
    """The tokens of one pre-token, in time n log n. A symbol is known by where it starts."""
    size = len(pre_token)
    following = list(range(1, size + 2))
    preceding = list(range(-1, size))
    seams: list[int | None] = [None] * size  # the rank of each symbol joined to the next
    heap: list[int] = []  # rank and place in one number, which compares faster than a tuple

    def look_up(start: int) -> None:
        end = following[following[start]]
        rank = seams[start] = ranks.get(pre_token[start:end]) if end <= size else None
        if rank is not None:
            heapq.heappush(heap, rank * size + start)

    for start in range(size):
        look_up(start)
    while heap:
        rank, start = divmod(heapq.heappop(heap), size)
        if seams[start] != rank:
            continue  # one of its two symbols has merged since
        absorbed = following[start]
        seams[absorbed] = None
        following[start] = following[absorbed]
        preceding[following[start]] = start
        look_up(start)
        if start:
            look_up(preceding[start])

    tokens, start = [], 0
    while start < size:
        tokens.append(pre_token[start : following[start]])
        start = following[start]
    return tokens


def ids_of_many(pre_tokens: list[bytes], order: Iterable[int], ranks: Ranks) -> list[int]:
    """The ids of a text that is made of these pre-tokens, which `order` calls by their places."""
    parts = list(_encode_each(pre_tokens, ranks))
    starts, counts = np.zeros((2, len(pre_tokens)), np.int64)
    stored = 0
    for places, table in parts:
        starts[places] = stored + table.shape[1] * np.arange(len(places))
        counts[places] = table.shape[1]
        stored += table.size
    store = np.concatenate([table.ravel() for _, table in parts])

    text = np.fromiter(order, np.int64)
    starts, counts = starts[text], counts[text]
    # How far each pre-token's ids are, in the store, from where they go in the result.
    shifts = starts - (counts.cumsum() - counts)
    ids: list[int] = store[shifts.repeat(counts) + np.arange(counts.sum())].tolist()
    return ids


def _encode_each(pre_tokens: list[bytes], ranks: Ranks) -> Iterator[tuple[_Table, _Table]]:
    """The places of some of the pre-tokens, and a table with a row of ids for each."""
    # Not only a short cut: Llama 3 has pieces that no merges lead to.
    whole = np.fromiter(map(ranks.get, pre_tokens, repeat(_NO_RANK)), np.int64)
    known = whole != _NO_RANK
    yield np.flatnonzero(known), whole[known, None]

    sizes = np.fromiter(map(len, pre_tokens), np.int64)
    widths = np.where(known, 0, sizes)
    for place in np.flatnonzero(widths > _WIDEST_TABLE):
        ids = [ranks[token] for token in merge_by_rank(pre_tokens[place], ranks)]
        yield np.array([place]), np.array([ids])

    # A merge makes a row one narrower, so it can go on beside the pre-tokens of that width.
    values, starts = np.frombuffer(b"".join(pre_tokens), np.uint8), sizes.cumsum() - sizes
    widest = widths.max(initial=0, where=widths <= _WIDEST_TABLE)
    batch = _Batch(ranks, widest)
    for width in range(widest, 0, -1):
        places = np.flatnonzero(widths == width)
        batch.add(places, values[starts[places, None] + np.arange(width)])
        yield batch.take_finished()
        batch.merge_once()


class _Batch:
    """Pre-tokens with equally many symbols, one to a row, so that NumPy merges in all at once.

    A symbol is known by its rank. Seam n joins symbols n and n + 1; the last joins nothing.
    """

    def __init__(self, ranks: Ranks, width: int) -> None:
        self._joined = _JoinedRanks(ranks)
        self._byte_ranks = np.array([ranks.get(bytes([value]), _NO_RANK) for value in range(256)])
        self._places: _Table = np.empty(0, np.int64)
        self._symbols: _Table = np.empty((0, width), np.int64)
        self._seams: _Table = np.empty((0, width), np.int64)

    def add(self, places: _Table, values: NDArray[np.uint8]) -> None:
        symbols = self._byte_ranks[values]
        if (symbols == _NO_RANK).any():
            raise KeyError(values[symbols == _NO_RANK][:1].tobytes())
        seams = np.full_like(symbols, _NO_RANK)
        seams[:, :-1] = self._joined.of(symbols[:, :-1], symbols[:, 1:])
        self._places = np.concatenate([self._places, places])
        self._symbols = np.concatenate([self._symbols, symbols])
        self._seams = np.concatenate([self._seams, seams])

    def take_finished(self) -> tuple[_Table, _Table]:
        done = self._seams.min(axis=1) == _NO_RANK
        finished = self._places[done], self._symbols[done]
        live = ~done
        self._places = self._places[live]
        self._symbols, self._seams = self._symbols[live], self._seams[live]
        return finished

    def merge_once(self) -> None:
        height, width = self._symbols.shape
        rows, at = np.arange(height), self._seams.argmin(axis=1)
        self._symbols[rows, at + 1] = self._seams[rows, at]
        kept = np.arange(width) != at[:, None]
        symbols = self._symbols = self._symbols[kept].reshape(height, width - 1)
        seams = self._seams = self._seams[kept].reshape(height, width - 1)
        # Only the seams on either side of the new symbol change.
        before, after = at > 0, at < width - 2
        rows = np.concatenate([rows[before], rows[after]])
        at = np.concatenate([at[before] - 1, at[after]])
        seams[rows, at] = self._joined.of(symbols[rows, at], symbols[rows, at + 1])


class _JoinedRanks:
    """Looks up the ranks of many pairs of symbols, and seldom the same pair twice."""

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks
        singles = (bytes([value]) for value in range(256))
        self._pieces = {ranks[byte]: byte for byte in singles if byte in ranks}  # those met so far
        # A hash table that NumPy can search: a slot holds the last pair that fell on it.
        self._slots = np.full((_SLOTS, 2), -1)

    def of(self, left: _Table, right: _Table) -> _Table:
        keys = left << _RANK_BITS | right
        held = self._slots.take(keys % _SLOTS, axis=0)
        found, missing = held[..., 1], held[..., 0] != keys
        new, places = np.unique(keys[missing], return_inverse=True)
        ranks = self._look_up(new)
        found[missing] = ranks[places]
        slots, first = np.unique(new % _SLOTS, return_index=True)
        self._slots[slots] = np.column_stack([new, ranks])[first]
        return found

    def _look_up(self, keys: _Table) -> _Table:
        lefts = map(self._pieces.__getitem__, (keys >> _RANK_BITS).tolist())
        rights = map(self._pieces.__getitem__, (keys & _NO_RANK).tolist())
        pieces = list(map(add, lefts, rights))
        found = np.fromiter(map(self._ranks.get, pieces, repeat(_NO_RANK)), np.int64, len(pieces))
        known = found != _NO_RANK
        self._pieces.update(
            zip(found[known].tolist(), compress(pieces, known.tolist()), strict=True)
        )
        return found


# From text to ids, and back.

GPT2_PATTERN = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s"
CL100K_PATTERN = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s+$|\s*[\r\n]|\s+(?!\S)|\s"
)
ALL_BYTES = bytes(range(256))
BYTES = [bytes([value]) for value in ALL_BYTES]


def pre_split(text: str, pattern: str) -> list[bytes]:
    """Return the pattern's matches as UTF-8. Raise ValueError if they skip any of the text."""
    matches = _matches(text, pattern)
    if "".join(matches) != _encodable(text):
        raise ValueError("the pattern skips part of the text")
    return [match.encode() for match in matches]


def train_bytes(pre_tokens: Mapping[bytes, int], num_merges: int) -> list[Pair[bytes]]:
    """Learn BPE merges from pre-tokens with their counts, starting from single bytes."""
    words = {tuple([BYTES[value] for value in word]): n for word, n in pre_tokens.items()}
    return train_bpe(words, num_merges)


def build_ranks(alphabet: bytes, merges: Iterable[Pair[bytes]]) -> dict[bytes, int]:
    """Number the bytes in the order of `alphabet`, then each new piece as it was learned."""
    pieces = dict.fromkeys([*(BYTES[value] for value in alphabet), *map(b"".join, merges)])
    return {piece: rank for rank, piece in enumerate(pieces)}


def encode(text: str, pattern: str, ranks: Ranks) -> list[int]:
    """The ids of tiktoken's `encode_ordinary`. Nothing is remembered from one call to the next."""
    places: defaultdict[str, int] = defaultdict(count().__next__)  # each new key gets the next
    order = list(map(places.__getitem__, _matches(text, pattern)))
    return ids_of_many(list(map(str.encode, places)), order, ranks)


def decode(ids: Iterable[int], ranks: Ranks) -> str:
    """Return the text of these ids. Bytes that are not valid UTF-8 become U+FFFD."""
    return b"".join(pieces_of(ids, ranks)).decode(errors="replace")


def decode_stream(ids: Iterable[int], ranks: Ranks) -> list[str]:
    """The text that each id completes, and then whatever is left when the stream ends."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    return [*map(decoder.decode, pieces_of(ids, ranks)), decoder.decode(b"", final=True)]


def pieces_of(ids: Iterable[int], ranks: Ranks) -> list[bytes]:
    """Return the bytes of each id. Raise ValueError for an unknown one."""
    pieces = {rank: piece for piece, rank in ranks.items()}
    try:
        return [pieces[id_] for id_ in ids]
    except KeyError as error:
        raise ValueError(f"no piece has the id {error}") from None


def overlap(ranks: Ranks, other: Ranks, first: int) -> float:
    """The share of the `first` earliest merged pieces of `ranks` that `other` has too."""
    earliest = heapq.nsmallest(first, (p for p in ranks if len(p) > 1), key=ranks.__getitem__)
    if not earliest:
        raise ValueError("there is no merged piece to compare")
    return len(other.keys() & earliest) / len(earliest)


def _matches(text: str, pattern: str) -> list[str]:
    compiled, text = regex.compile(pattern), _encodable(text)
    if compiled.groups:  # `findall` would give the groups
        return [match[0] for match in compiled.finditer(text)]
    # Otherwise `regex` gives up the interpreter's lock and takes it back for every match.
    return compiled.findall(text, concurrent=False)


def _encodable(text: str) -> str:
    """As in tiktoken, a lone surrogate becomes U+FFFD, and a pair becomes its character."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text
