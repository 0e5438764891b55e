"""The small language model that lesson 13 trains: a table, one hidden layer, an output table.

It is untied, so that the lesson can watch its two tables learn separately. The model of the
assignment is tied.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]
Ids = NDArray[np.int64]

WIDTH, UNITS, BATCH_SIZE, RATE = 32, 128, 128, 0.01
_ROWS_AT_ONCE = 256  # when scoring, so that the logits of a long text need little memory


def contexts_of(ids: Sequence[int] | Ids, length: int, start_id: int) -> Ids:
    """Return the `length` tokens before each token. Copies of `start_id` come before the text."""
    padded = np.concatenate([np.full(length, start_id), np.asarray(ids, dtype=np.int64)])
    return sliding_window_view(padded, length)[:-1]


class SmallModel:
    """Predicts a token from the `length` before it. `seed` decides its start and its batches."""

    def __init__(self, vocab_size: int, length: int = 3, *, seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self.table = self._noise(vocab_size, WIDTH, 0.1)
        self.first = self._noise(length * WIDTH, UNITS, (length * WIDTH) ** -0.5)
        self.second = self._noise(UNITS, WIDTH, UNITS**-0.5)
        self.output_table = self._noise(vocab_size, WIDTH, 0.1)

    @property
    def step_cost(self) -> int:
        """The multiplications in the matrix products of one training step."""
        return 3 * BATCH_SIZE * (self.first.size + self.second.size + self.output_table.size)

    def layers(self, contexts: Ids) -> tuple[Array, Array, Array, Array]:
        """Return the joined rows, the hidden units, the query and the logits of each context."""
        joined = np.hstack(list(self.table[np.transpose(contexts)]))
        hidden = (joined @ self.first).clip(min=0)
        query = hidden @ self.second
        return joined, hidden, query, query @ self.output_table.T

    def logits(self, contexts: Ids) -> Array:
        """Return a row for each context, which scores every piece as the next token."""
        return self.layers(contexts)[-1]

    def bits(self, contexts: Ids, targets: Ids) -> float:
        """Return the total surprise at the targets."""
        total = 0.0
        for at in range(0, len(targets), _ROWS_AT_ONCE):
            rows = slice(at, at + _ROWS_AT_ONCE)
            total += _surprises(_softmax(self.logits(contexts[rows])), targets[rows]).sum()
        return float(total)

    def gradients(self, contexts: Ids, targets: Ids) -> tuple[float, list[Array]]:
        """Return the mean loss in nats, and its gradient for each of `parameters`."""
        joined, hidden, query, logits = self.layers(contexts)
        errors = _softmax(logits)
        loss = float(_surprises(errors, targets).mean() * np.log(2))
        errors[np.arange(len(targets)), targets] -= 1
        errors /= len(targets)
        at_query = errors @ self.output_table
        at_units = np.where(hidden > 0, at_query @ self.second.T, 0)
        at_table = np.zeros_like(self.table)
        np.add.at(at_table, contexts.ravel(), (at_units @ self.first.T).reshape(-1, WIDTH))
        return loss, [at_table, joined.T @ at_units, hidden.T @ at_query, errors.T @ query]

    @property
    def parameters(self) -> list[Array]:
        """The arrays that training changes, in the order of `gradients`."""
        return [self.table, self.first, self.second, self.output_table]

    def train(self, contexts: Ids, targets: Ids, steps: int) -> list[float]:
        """Train by Adam, at a rate that falls to 0. Return each batch's loss, in nats."""
        if len(contexts) != len(targets) or not len(targets):
            raise ValueError(
                f"training needs one context for each target, and at least one target, "
                f"but got {len(contexts)} contexts and {len(targets)} targets"
            )
        optimizers = [_Adam(parameter) for parameter in self.parameters]
        losses = []
        for done in range(steps):
            batch = self._random.integers(len(targets), size=BATCH_SIZE)
            loss, gradients = self.gradients(contexts[batch], targets[batch])
            for optimizer, gradient in zip(optimizers, gradients, strict=True):
                optimizer.move(gradient, RATE * (1 - done / steps))
            losses.append(loss)
        return losses

    def _noise(self, rows: int, columns: int, spread: float) -> Array:
        return self._random.normal(0, spread, (rows, columns)).astype(np.float32)


class _Adam:
    """Moves one parameter in place."""

    def __init__(self, parameter: Array) -> None:
        self.parameter, self.steps = parameter, 0
        self.mean, self.square = np.zeros_like(parameter), np.zeros_like(parameter)

    def move(self, gradient: Array, rate: float) -> None:
        self.steps += 1
        # With these shares, each average is free of its start at 0 from the first step on.
        self.mean += (gradient - self.mean) * (0.1 / (1 - 0.9**self.steps))
        self.square += (gradient * gradient - self.square) * (0.001 / (1 - 0.999**self.steps))
        self.parameter -= rate * self.mean / (np.sqrt(self.square) + 1e-8)


def _softmax(logits: Array) -> Array:
    """Overwrites the logits, which are by far the largest array of a step."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(logits, out=logits)
    logits /= logits.sum(axis=1, keepdims=True)
    return logits


def _surprises(probabilities: Array, targets: Ids) -> Array:
    chosen = probabilities[np.arange(len(targets)), targets]
    bits: Array = -np.log2(chosen.clip(min=np.finfo(np.float32).tiny))
    return bits
