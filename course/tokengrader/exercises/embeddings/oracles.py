"""GPT-2's real rows, and gradients by finite differences."""

from collections.abc import Callable, Sequence

import numpy as np

from tokencourse import gpt2_tensor, load_tokenizer
from tokengrader.exercises.embeddings.reference import Array, skipgram_loss

# GPT-2's real rows for tiktoken's ids, in slices small enough to send.


def gpt2_ids(text: str) -> list[int]:
    return load_tokenizer("gpt2").encode(text)


def gpt2_rows(ids: Sequence[int]) -> Array:
    """Return the rows of GPT-2's token table for these ids."""
    table = gpt2_tensor("wte.weight")
    return np.stack([table[token_id] for token_id in ids])


def table_slice(ids: Sequence[int]) -> tuple[Array, Array]:
    """The distinct rows that `ids` need, and the ids renumbered to fit that smaller table."""
    kept, renumbered = np.unique(ids, return_inverse=True)
    return gpt2_rows(kept.tolist()), renumbered


# Gradients found by nudging each number in turn, with no calculus to get wrong.

NUDGE = 1e-5


def gradient(loss: Callable[[Array], float], at: Array) -> Array:
    """Measure the gradient of `loss` at a point by central differences."""
    point, slopes = at.astype(float), np.zeros(at.shape)
    for place, value in np.ndenumerate(at.astype(float)):
        point[place] = value + NUDGE
        above = loss(point)
        point[place] = value - NUDGE
        slopes[place] = (above - loss(point)) / (2 * NUDGE)
        point[place] = value
    return slopes


def lookup_gradient(ids: Array, upstream: Array, vocab_size: int) -> Array:
    """Measure the table's gradient, through a loss whose gradient for the vectors is `upstream`."""
    origin = np.zeros((vocab_size, upstream.shape[-1]))
    return gradient(lambda table: float((table[ids] * upstream).sum()), origin)


def skipgram_step(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: Sequence[int], rate: float
) -> tuple[Array, Array]:
    """Return both tables after one step, with gradients measured by finite differences."""
    for_inputs = gradient(lambda x: skipgram_loss(x, outputs, centre, context, negatives), inputs)
    for_outputs = gradient(lambda x: skipgram_loss(inputs, x, centre, context, negatives), outputs)
    return inputs - rate * for_inputs, outputs - rate * for_outputs
