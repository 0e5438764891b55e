"""Word2vec's skip-gram model with negative sampling, trained on counts.

The original visits one pair of words at a time and draws its negatives at random, which is slow in
Python. Here the pairs are counted first, and each negative counts as often as it would be drawn on
average. The loss is the same, and a round over the whole text is three matrix products.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float32]

_NOISE_POWER = 0.75  # word2vec draws rare words a little more often than the text has them
_RATE = 0.1
_MOMENTUM = 0.8
_MEMORY = 0.95


class Company(NamedTuple):
    """`counts[i, j]` is how often `words[j]` stands near `words[i]`."""

    words: list[str]
    counts: Table


class Training(NamedTuple):
    """The input table before and after, a pair's mean loss in each round, and the output table."""

    start: Table
    table: Table
    losses: list[float]
    outputs: Table


def count_company(text: Sequence[str], *, vocab_size: int, window: int) -> Company:
    """Count the pairs at most `window` words apart, among the most frequent words of `text`."""
    _require_positive(vocab_size=vocab_size, window=window)
    if isinstance(text, str):
        raise TypeError("count_company needs a list of words: split the text first")
    words = [word for word, _ in Counter(text).most_common(vocab_size)]
    index = {word: number for number, word in enumerate(words)}
    ids = np.array([index.get(word, -1) for word in text], dtype=np.int64)
    counts = np.zeros(len(words) ** 2, dtype=np.float32)
    for distance in range(1, window + 1):
        left, right = ids[:-distance], ids[distance:]
        pairs = (left * len(words) + right)[(left >= 0) & (right >= 0)]
        counts += np.bincount(pairs, minlength=counts.size)
    following = counts.reshape(len(words), len(words))
    return Company(words, following + following.T)


def train_word2vec(
    counts: Table, *, width: int, rounds: int, negatives: int = 5, seed: int = 0
) -> Training:
    """Learn a row of `width` numbers for each row of `counts`, from a random start."""
    _require_positive(width=width, rounds=rounds, negatives=negatives)
    if not counts.any():
        raise ValueError("there are no pairs to learn from: give a longer text")
    random = np.random.default_rng(seed)
    inputs, outputs = (
        _Learner(random.normal(0, 0.1, (size, width)).astype(counts.dtype)) for size in counts.shape
    )
    start, losses = inputs.table.copy(), []
    trials = counts + _expected_negatives(counts, negatives)
    for done in range(rounds):
        loss, slopes = _loss_and_slopes(inputs.table @ outputs.table.T, counts, trials)
        losses.append(loss / float(counts.sum()))
        for_inputs, for_outputs = slopes @ outputs.table, slopes.T @ inputs.table
        rate = _RATE * (1 - done / rounds)
        inputs.descend(for_inputs, rate)
        outputs.descend(for_outputs, rate)
    return Training(start, inputs.table, losses, outputs.table)


class _Learner:
    """A table whose steps are scaled by its recent gradients, so that rare words keep up."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._direction = np.zeros_like(table)
        self._power = np.zeros_like(table[:, :1])

    def descend(self, gradient: Table, rate: float) -> None:
        self._direction += (1 - _MOMENTUM) * (gradient - self._direction)
        self._power += (1 - _MEMORY) * ((gradient**2).mean(axis=1, keepdims=True) - self._power)
        self.table -= rate * self._direction / (np.sqrt(self._power) + 1e-8)


def _expected_negatives(counts: Table, negatives: int) -> Table:
    noise = counts.sum(axis=0) ** _NOISE_POWER
    return np.outer(negatives * counts.sum(axis=1), noise / noise.sum())


def _loss_and_slopes(scores: Table, counts: Table, trials: Table) -> tuple[float, Table]:
    """Each pair is shown `trials` times, and the right verdict is "real" in `counts` of them."""
    odds = np.exp(np.minimum(scores, 80))  # float32 overflows a little above that
    total = 1 + odds
    loss = np.vdot(trials, np.log(total)) - np.vdot(counts, scores)
    odds /= total
    odds *= trials
    odds -= counts
    return float(loss), odds


def _require_positive(**settings: int) -> None:
    for name, value in settings.items():
        if value < 1:
            raise ValueError(f"{name} must be at least 1, but is {value}")
