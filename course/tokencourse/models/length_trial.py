"""A very small language model, trained on short windows of text and then given long ones.

It has one attention layer, reads characters, and differs between runs only in how it is told
about positions. Pairs of columns are complex numbers here, so to turn one is to multiply it.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SCHEMES = ("none", "learned", "sinusoidal", "RoPE", "ALiBi")
ALPHABET = " abcdefghijklmnopqrstuvwxyz"
WIDTH, HEADS, HIDDEN = 64, 4, 128
HEAD_WIDTH = WIDTH // HEADS
# Steeper than the published slopes, because these windows are far shorter than a real model's.
SLOPES = (1, 1 / 2, 1 / 4, 1 / 8)
BATCH, LEARNING_RATE = 16, 0.01


class TinyModel:
    """Predicts each next character. `weights` are changed in place by `train`."""

    def __init__(self, scheme: str, trained_length: int, dtype: type = np.float32) -> None:
        if scheme not in SCHEMES:
            raise ValueError(f"there is no scheme {scheme!r}. Choose from: {', '.join(SCHEMES)}.")
        self.scheme, self.trained_length, self.dtype = scheme, trained_length, dtype
        shapes = {
            "tokens": (len(ALPHABET), WIDTH),
            "attention": (WIDTH, 3 * WIDTH),
            "hidden": (2 * WIDTH, HIDDEN),
            "output": (HIDDEN, len(ALPHABET)),
        }
        if scheme == "learned":
            shapes["positions"] = (trained_length, WIDTH)
        random = np.random.default_rng(0)
        self.weights: dict[str, Array] = {
            name: random.normal(0, 0.5 if name in ("tokens", "positions") else 0.1, shape).astype(
                dtype
            )
            for name, shape in shapes.items()
        }

    def train(self, text: str, steps: int) -> None:
        """Adam on random windows of the trained length, with a rate that falls to zero."""
        ids, random = _ids(text, self.trained_length), np.random.default_rng(0)
        means = {name: np.zeros_like(value) for name, value in self.weights.items()}
        squares = {name: np.zeros_like(value) for name, value in self.weights.items()}
        for step in range(1, steps + 1):
            starts = random.integers(len(ids) - self.trained_length, size=BATCH)
            windows = ids[starts[:, None] + np.arange(self.trained_length + 1)]
            rate = LEARNING_RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for name, gradient in self.gradients(windows).items():
                means[name] += 0.1 * (gradient - means[name])
                squares[name] += 0.01 * (gradient**2 - squares[name])
                self.weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-8)

    def bits_by_position(self, text: str, length: int) -> Array:
        """The mean loss at each position of windows of `text`. NaN where a table has no row."""
        ids = _ids(text, length)
        windows = ids[: len(ids) - len(ids) % (length + 1)].reshape(-1, length + 1)
        usable = min(length, self.trained_length) if self.scheme == "learned" else length
        batches = np.split(windows[:, : usable + 1], range(BATCH, len(windows), BATCH))
        bits = np.full(length, np.nan)
        bits[:usable] = np.concatenate([self.losses(b) for b in batches]).mean(axis=0) / np.log(2)
        return bits

    def losses(self, windows: Array) -> Array:
        """The loss in nats for every character of each window but its first."""
        predicted = self._forward(windows[:, :-1])["predicted"]
        losses: Array = -np.log(np.take_along_axis(predicted, windows[:, 1:, None], -1)[..., 0])
        return losses

    def gradients(self, windows: Array) -> dict[str, Array]:
        """The gradient of the mean of `losses` for each weight. `d_x` is the gradient for `x`."""
        ids, weights = windows[:, :-1], self.weights
        kept = self._forward(ids)
        one_hot: Array = np.eye(len(ALPHABET), dtype=self.dtype)
        d_logits = (kept["predicted"] - one_hot[windows[:, 1:]]) / ids.size
        d_hidden = _times(d_logits, weights["output"].T) * (kept["hidden"] > 0)
        d_inputs, d_mixed = np.split(_times(d_hidden, weights["hidden"].T), 2, axis=-1)
        d_projected = self._attention_backward(_split_heads(d_mixed), kept)
        d_inputs = d_inputs + _times(d_projected, weights["attention"].T)
        gradients = {
            "tokens": _summed_outer(one_hot[ids], d_inputs),
            "attention": _summed_outer(kept["inputs"], d_projected),
            "hidden": _summed_outer(kept["joined"], d_hidden),
            "output": _summed_outer(kept["hidden"], d_logits),
        }
        if self.scheme == "learned":
            gradients["positions"] = d_inputs.sum(axis=0)
        return gradients

    def _forward(self, ids: Array) -> dict[str, Array]:
        inputs = self.weights["tokens"][ids] + self._added(ids.shape[1])
        projected = np.split(_times(inputs, self.weights["attention"]), 3, axis=-1)
        queries, keys, values = map(_split_heads, projected)
        queries, keys = self._turned(queries), self._turned(keys)
        shares = _softmax(queries @ keys.swapaxes(-1, -2) / HEAD_WIDTH**0.5 + self._bias(ids))
        joined = np.concatenate([inputs, _join_heads(shares @ values)], axis=-1)
        hidden = np.maximum(_times(joined, self.weights["hidden"]), 0)
        return {
            "inputs": inputs,
            "queries": queries,
            "keys": keys,
            "values": values,
            "shares": shares,
            "joined": joined,
            "hidden": hidden,
            "predicted": _softmax(_times(hidden, self.weights["output"])),
        }

    def _attention_backward(self, d_mixed: Array, kept: dict[str, Array]) -> Array:
        shares = kept["shares"]
        d_shares = d_mixed @ kept["values"].swapaxes(-1, -2)
        d_scores = shares * (d_shares - (d_shares * shares).sum(-1, keepdims=True))
        d_scores /= HEAD_WIDTH**0.5
        d_queries = self._turned(d_scores @ kept["keys"], backwards=True)
        d_keys = self._turned(d_scores.swapaxes(-1, -2) @ kept["queries"], backwards=True)
        d_values = shares.swapaxes(-1, -2) @ d_mixed
        return np.concatenate([_join_heads(d) for d in (d_queries, d_keys, d_values)], axis=-1)

    def _added(self, length: int) -> Array | float:
        if self.scheme == "learned":
            return self.weights["positions"][:length]
        if self.scheme == "sinusoidal":
            return waves(length, WIDTH).astype(self.dtype)
        return 0.0

    def _turned(self, vectors: Array, *, backwards: bool = False) -> Array:
        if self.scheme != "RoPE":
            return vectors
        pairs = np.ascontiguousarray(vectors).view(np.result_type(self.dtype, np.complex64))
        turns = hands(vectors.shape[-2], HEAD_WIDTH).astype(pairs.dtype)
        turned: Array = (pairs * (turns.conj() if backwards else turns)).view(self.dtype)
        return turned

    def _bias(self, ids: Array) -> Array:
        visible = np.tri(ids.shape[1])
        bias: Array = np.where(visible, 0, -np.inf)
        if self.scheme == "ALiBi":
            # A reward for being late: softmax cannot tell it from a penalty for being far back.
            bias = bias + np.multiply.outer(SLOPES, visible.cumsum(axis=1))
        return bias.astype(self.dtype)


def hands(length: int, width: int) -> Array:
    """Return where the tip of each clock hand is at each position, as a complex number."""
    one_step = np.exp(1j * np.geomspace(1, 1e-4, width // 2, endpoint=False))
    return np.vander(one_step, length, increasing=True).T.copy()


def waves(length: int, width: int) -> Array:
    """Return the tips of `hands` as real numbers: each one's height, then its reach sideways."""
    tips: Array = 1j * hands(length, width).conj()
    return tips.view(np.float64)


def _ids(text: str, length: int) -> Array:
    letters = re.sub("[^a-z]+", " ", text.lower())
    if len(letters) <= length:
        raise ValueError(f"the text needs more than {length} letters and spaces to fill a window")
    return np.array([ALPHABET.index(letter) for letter in letters])


def _softmax(scores: Array) -> Array:
    # The floor keeps subnormal numbers, which are very slow, out of the products that follow.
    raised = np.exp(np.maximum(scores - scores.max(axis=-1, keepdims=True), -40))
    shares: Array = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def _times(vectors: Array, matrix: Array) -> Array:
    """`vectors @ matrix` as one large product, which is faster than a product for each window."""
    product: Array = vectors.reshape(-1, len(matrix)) @ matrix
    return product.reshape(*vectors.shape[:-1], -1)


def _summed_outer(left: Array, right: Array) -> Array:
    return np.tensordot(left, right, axes=([0, 1], [0, 1]))


def _split_heads(vectors: Array) -> Array:
    return vectors.reshape(*vectors.shape[:2], HEADS, HEAD_WIDTH).swapaxes(1, 2)


def _join_heads(vectors: Array) -> Array:
    return vectors.swapaxes(1, 2).reshape(len(vectors), -1, WIDTH)
