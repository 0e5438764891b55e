"""Positional encodings. A pair of columns is a complex number, so a turn is a product."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def frequencies(width: int, base: float) -> Array:
    """Radians per position for each pair of columns, fastest first."""
    if width % 2:
        raise ValueError(f"columns come in pairs, so the width cannot be {width}")
    return np.geomspace(1, 1 / base, width // 2, endpoint=False)


def sinusoidal_table(length: int, width: int, base: float) -> Array:
    turns = _turns(np.arange(length), width, base)
    return _as_columns(turns.imag + 1j * turns.real)


def add_positions(vectors: Array, table: Array, offset: int) -> Array:
    """Add the table's rows, from `offset` on, to a sequence of vectors or to a batch."""
    length = vectors.shape[-2]
    if not 0 <= offset <= len(table) - length:
        raise ValueError(f"{len(table)} rows do not hold {length} positions from {offset}")
    total: Array = vectors + table[offset + np.arange(length)]
    return total


def position_ids(mask: Array) -> Array:
    """For a real token, the number of real tokens before it in its row. For padding, 0."""
    positions = np.zeros(mask.shape, dtype=np.int64)
    for row, real in zip(positions, mask != 0, strict=True):
        row[real] = np.arange(real.sum())
    return positions


def rope(vectors: Array, positions: Array, base: float) -> Array:
    """Turn neighbouring columns together: the interleaved layout."""
    return _as_columns(_as_pairs(vectors) * _turns(positions, vectors.shape[-1], base))


def scores_by_distance(query: Array, key: Array, distances: Array, base: float) -> Array:
    """RoPE's dot product when the key stands each distance before the query."""
    products = _as_pairs(query) * _as_pairs(key).conj()
    scores: Array = (_turns(distances, len(query), base) @ products).real
    return scores


def alibi_slopes(heads: int) -> Array:
    """Return ALiBi's slope for each head, also if their number is not a power of two."""
    # Every slope is on the ladder for twice the largest power of two: even rungs, then odd ones.
    rungs = 1 << heads.bit_length()
    ladder = np.logspace(-8 / rungs, -8, rungs, base=2)
    return np.concatenate([ladder[1::2], ladder[::2]])[:heads]


def alibi_bias(slopes: Array, length: int, offset: int) -> Array:
    """Return ALiBi's bias by head, query and key, for `length` queries after `offset` tokens."""
    visible = np.tri(length, offset + length, offset, dtype=bool)
    ahead = visible.cumsum(axis=1) - visible.sum(axis=1, keepdims=True)
    return np.where(visible, np.multiply.outer(slopes, ahead), -np.inf)


def padded_input(
    batch: list[list[int]], pad_id: int, token_table: Array, position_table: Array
) -> tuple[Array, Array]:
    """The input vectors and attention mask of sequences of ids, padded on the left."""
    length = max(map(len, batch))
    vectors = np.tile(token_table[pad_id] + position_table[0], (len(batch), length, 1))
    mask = np.zeros((len(batch), length), dtype=np.int64)
    for row, ids in enumerate(batch):
        vectors[row, length - len(ids) :] = add_positions(token_table[ids], position_table, 0)
        mask[row, length - len(ids) :] = 1
    return vectors, mask


def _turns(positions: Array, width: int, base: float) -> Array:
    turns: Array = np.exp(1j * np.outer(positions, frequencies(width, base)))
    return turns


def _as_pairs(vectors: Array) -> Array:
    return np.ascontiguousarray(vectors, dtype=np.float64).view(np.complex128)


def _as_columns(pairs: Array) -> Array:
    return np.ascontiguousarray(pairs).view(np.float64)
