"""GPT-2 with its real weights, for one sequence: its first two blocks, or all twelve."""

import os
from collections.abc import Sequence
from math import pi, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokencourse.data.folder import State, item_state
from tokencourse.data.gpt2 import gpt2_tensor
from tokencourse.data.manifest import GPT2_SHAPES, MANIFEST

Array = NDArray[np.floating]

BLOCKS = 2  # that run_blocks traces; the others are a separate download
ALL_BLOCKS = 12
HEADS = 12
_EPSILON = 1e-5


class Trace(NamedTuple):
    """What happened to a sequence on its way through the blocks."""

    vectors: Array  # (stage, token, width): stage 0 enters block 0, and stage 1 leaves it
    attention: Array  # (block, head, token that looks, token that is looked at)


def run_blocks(ids: Sequence[int]) -> Trace:
    """Send GPT-2's ids through its first blocks."""
    stages, attention = [_enter(ids)], []
    for block in range(BLOCKS):
        vectors, weights = _block(stages[-1], block)
        stages.append(vectors)
        attention.append(weights)
    return Trace(np.stack(stages), np.stack(attention))


def final_vectors(ids: Sequence[int]) -> Array:
    """Return each token's vector after all twelve blocks and the last normalisation."""
    vectors: Array = _enter(ids).astype(np.float32)  # float64 would copy every weight, each call
    for block in range(ALL_BLOCKS):
        vectors, _ = _block(vectors, block)
    return _normalise(vectors, "ln_f")


def logits(ids: Sequence[int]) -> Array:
    """Return a row for each token, which scores every piece as the token after it."""
    return final_vectors(ids) @ gpt2_tensor("wte.weight").T


def next_logits(ids: Sequence[int]) -> Array:
    """Return only the last row of `logits(ids)`, which is quicker."""
    last: Array = final_vectors(ids)[-1]
    return gpt2_tensor("wte.weight") @ last


def can_run() -> bool:
    """Return whether an optional cell should run the whole model. If not, print why.

    It fetches nothing.
    """
    if "NBGRADER_EXECUTION" in os.environ:
        print("This cell runs GPT-2 and earns no points, so the grader leaves it out.")
        return False
    missing = [name for name in GPT2_SHAPES if item_state(MANIFEST[name]) is not State.READY]
    if missing:
        print(
            "This optional cell needs all of GPT-2's weights. To get them, run lesson 10, or "
            f"`tokencourse data {' '.join(missing)}` in a terminal."
        )
    return not missing


def _block(vectors: Array, block: int) -> tuple[Array, Array]:
    gathered, weights = _attend(_normalise(vectors, f"h.{block}.ln_1"), f"h.{block}.attn")
    mixed = vectors + gathered
    return mixed + _feed_forward(_normalise(mixed, f"h.{block}.ln_2"), f"h.{block}.mlp"), weights


def _enter(ids: Sequence[int]) -> Array:
    tokens, places = gpt2_tensor("wte.weight"), gpt2_tensor("wpe.weight")
    if not 1 <= len(ids) <= len(places):
        raise ValueError(f"GPT-2 reads from 1 to {len(places):,} tokens, not {len(ids):,}")
    if strays := [token_id for token_id in ids if token_id not in range(len(tokens))]:
        raise ValueError(
            f"GPT-2 has no id {strays[0]!r}. Encode the text with GPT-2's own tokenizer."
        )
    # In float64, the figures that a lesson prints do not depend on the processor.
    return np.array([tokens[i] + places[at] for at, i in enumerate(ids)], dtype=np.float64)


def _attend(vectors: Array, name: str) -> tuple[Array, Array]:
    length = len(vectors)
    projected = _linear(vectors, f"{name}.c_attn").reshape(length, 3, HEADS, -1)
    queries, keys, values = projected.transpose(1, 2, 0, 3)
    scores = queries @ keys.mT / sqrt(keys.shape[-1])
    scores[:, ~np.tri(length, dtype=bool)] = -np.inf  # no token sees a later one
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return _linear(np.concatenate(weights @ values, axis=-1), f"{name}.c_proj"), weights


def _feed_forward(vectors: Array, name: str) -> Array:
    wide = _linear(vectors, f"{name}.c_fc")
    cubed = wide * wide * wide  # many times quicker than a power
    gate = (1 + np.tanh(sqrt(2 / pi) * (wide + 0.044715 * cubed))) / 2  # GPT-2's form of GELU
    return _linear(wide * gate, f"{name}.c_proj")


def _normalise(vectors: Array, name: str) -> Array:
    centred = vectors - vectors.mean(axis=-1, keepdims=True)
    scaled: Array = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + _EPSILON)
    return scaled * gpt2_tensor(f"{name}.weight") + gpt2_tensor(f"{name}.bias")


def _linear(vectors: Array, name: str) -> Array:
    return vectors @ gpt2_tensor(f"{name}.weight") + gpt2_tensor(f"{name}.bias")
