"""The right answers of 13-own-model, written from the definitions and apart from the solutions."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Model = dict[str, Array]
Layers = dict[str, Array]
Runs = dict[str, tuple[int, list[float]]]


def make_batch(ids: Array, positions: Array, length: int, start_id: int) -> tuple[Array, Array]:
    """Return the `length` ids before each position, padded with `start_id`, and the targets."""
    contexts = [
        [ids[at] if at >= 0 else start_id for at in range(position - length, position)]
        for position in positions
    ]
    return np.array(contexts), np.array([ids[position] for position in positions])


def forward(model: Model, contexts: Array) -> Layers:
    """Return each layer's values for a batch of contexts, by name."""
    joined = np.array([np.concatenate([model["table"][id_] for id_ in row]) for row in contexts])
    sums = np.einsum("bi,iu->bu", joined, model["first"])
    hidden = np.where(sums > 0, sums, 0.0)
    query = np.einsum("bu,ud->bd", hidden, model["second"])
    logits = np.einsum("bd,vd->bv", query, model["table"])
    return {"joined": joined, "hidden": hidden, "query": query, "logits": logits}


def log_probabilities(logits: Array) -> Array:
    result: Array = logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)
    return result


def loss_and_gradient(logits: Array, targets: Array) -> tuple[float, Array]:
    """Return the mean cross-entropy in nats, and its gradient for the logits."""
    one_hot, logs = np.eye(logits.shape[1])[targets], log_probabilities(logits)
    return float(-(one_hot * logs).sum() / len(targets)), (np.exp(logs) - one_hot) / len(targets)


def product_gradients(inputs: Array, weights: Array, upstream: Array) -> tuple[Array, Array]:
    """Return the gradients of `inputs @ weights` for the inputs and for the weights."""
    return np.einsum("bo,io->bi", upstream, weights), np.einsum("bi,bo->io", inputs, upstream)


def backward(model: Model, contexts: Array, layers: Layers, upstream: Array) -> Model:
    """Return the gradient for each of the model's arrays, given that for the logits."""
    for_query = np.einsum("bv,vd->bd", upstream, model["table"])
    for_sums = np.einsum("bd,ud,bu->bu", for_query, model["second"], np.sign(layers["hidden"]))
    for_rows = np.einsum("bu,iu->bi", for_sums, model["first"]).reshape(*contexts.shape, -1)
    one_hot = np.eye(len(model["table"]))[contexts]
    return {
        "second": np.einsum("bu,bd->ud", layers["hidden"], for_query),
        "first": np.einsum("bi,bu->iu", layers["joined"], for_sums),
        "table": np.einsum("bv,bd->vd", upstream, layers["query"])
        + np.einsum("bkv,bkd->vd", one_hot, for_rows),
    }


def adam_step(
    values: Array, gradient: Array, mean: Array, square: Array, step: int, rate: float
) -> tuple[Array, Array, Array]:
    """Return the values and both running averages after one step of Adam. `step` starts at 1."""
    new_mean = mean + (gradient - mean) / 10
    new_square = square + (gradient * gradient - square) / 1000
    size = np.sqrt(new_square) / math.sqrt(1 - 0.999**step) + 1e-8
    return values - rate / (1 - 0.9**step) * new_mean / size, new_mean, new_square


def kept_ids(logits: Array, top_k: int) -> list[int]:
    """Return the ids of the `top_k` highest logits, in order of id. A tie keeps the lower id."""
    return sorted(sorted(range(len(logits)), key=lambda id_: (-logits[id_], id_))[:top_k])


def running_totals(logits: Array, temperature: float, kept: Sequence[int]) -> dict[int, float]:
    """Return where each kept piece's stretch of the line from 0 to 1 ends."""
    probabilities = np.exp(log_probabilities(logits[list(kept)] / temperature))
    return dict(zip(kept, accumulate(probabilities.tolist()), strict=True))


def first_above(totals: dict[int, float], draw: float) -> int:
    """Return the first id whose running total of probability is above `draw`."""
    return next(id_ for id_, total in totals.items() if total > draw)


def sample_token(logits: Array, temperature: float, top_k: int, draw: float) -> int:
    """Return the id that `draw`, from 0 to 1, picks. Temperature 0 gives the likeliest."""
    if temperature == 0:
        return kept_ids(logits, 1)[0]
    return first_above(running_totals(logits, temperature, kept_ids(logits, top_k)), draw)


def products_per_token(vocab_size: int, length: int, width: int, units: int) -> list[int]:
    """Return the multiplications in each of the three matrix products, for one token."""
    return [length * width * units, units * width, width * vocab_size]


def steps_within(
    budget: int, batch_size: int, vocab_size: int, length: int, width: int, units: int
) -> int:
    """Return the training steps that fit a budget of multiplications.

    The backward pass costs twice as much as the forward pass.
    """
    forwards = batch_size * sum(products_per_token(vocab_size, length, width, units))
    return budget // (forwards + 2 * forwards)


def scores_of(runs: Runs, size: int) -> dict[str, list[float]]:
    """Turn each run's loss in nats per token into bits per byte, for a text of `size` bytes."""
    return {
        name: [loss * tokens * math.log2(math.e) / size for loss in losses]
        for name, (tokens, losses) in runs.items()
    }


def unbeaten(scores: dict[str, list[float]]) -> dict[str, float]:
    """Return the mean score of each entry that no other beats in every pair of runs."""

    def beats(one: str, other: str) -> bool:
        return all(a < b for a in scores[one] for b in scores[other])

    return {
        name: math.fsum(own) / len(own)
        for name, own in scores.items()
        if not any(beats(other, name) for other in scores)
    }


def contenders(runs: Runs, size: int) -> dict[str, float]:
    """Return the mean bits per byte of each entry that no other clearly beats."""
    return unbeaten(scores_of(runs, size))
