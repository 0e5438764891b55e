"""The hidden cases and known mistakes of `loss_and_gradient`."""

import math
from random import Random

import numpy as np

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.own_model import oracles
from tokengrader.exercises.own_model.reference import Array, loss_and_gradient
from tokengrader.exercises.own_model.shared import (
    NUDGING,
    PYTORCH,
    ROUNDING,
    numbers,
    random_ids,
    slopes,
)

LOSS_AND_GRADIENT = Exercise("loss_and_gradient", loss_and_gradient, tolerance=ROUNDING)


def nudged(logits: Array, targets: Array) -> Case:
    """Return a case whose expected gradient is measured by finite differences."""

    def loss(at: Array) -> float:
        return loss_and_gradient(at, targets)[0]

    return Case((logits, targets), (loss(logits), slopes(loss, logits)), oracle=NUDGING)


@LOSS_AND_GRADIENT.group("one prediction")
def one_row(random: Random) -> Inputs:
    for size in (2, 3, 4, 6):
        yield nudged(numbers(random, 1, size), random_ids(random, size, 1))


@LOSS_AND_GRADIENT.group("a batch", weight=2)
def batches(random: Random) -> Inputs:
    for size, targets in [(3, [2, 0]), (2, [1, 1, 0]), (3, [1, 2, 0]), (5, [4, 0, 4, 2])]:
        yield nudged(numbers(random, len(targets), size), np.array(targets))
    args = np.array(oracles.LAYERS["logits"]), np.array(oracles.TARGETS)
    yield Case(args, (oracles.LOSS, np.array(oracles.UPSTREAM)), oracle=PYTORCH)


@LOSS_AND_GRADIENT.group("extreme logits")
def extreme(random: Random) -> Inputs:
    for shifts in ([[1000]], [[-1000]], [[2000], [-2000]]):
        yield numbers(random, len(shifts), 3) + shifts, random_ids(random, 3, len(shifts))
    for gap in (900, 3000):
        yield numbers(random, 1, 3) - [0, gap, 0], np.array([1])


@LOSS_AND_GRADIENT.mistake
def gradient_of_the_sum(logits: Array, targets: Array) -> tuple[float, Array]:
    """Your loss is a mean, but your gradient is that of a sum. Divide the gradient by the number
    of rows too."""
    loss, gradient = loss_and_gradient(logits, targets)
    return loss, gradient * len(targets)


@LOSS_AND_GRADIENT.mistake
def sums_the_loss(logits: Array, targets: Array) -> tuple[float, Array]:
    """You add up the rows' surprises. The loss is their mean, so divide both the loss and its
    gradient by the number of rows."""
    loss, gradient = loss_and_gradient(logits, targets)
    return loss * len(targets), gradient * len(targets)


@LOSS_AND_GRADIENT.mistake
def loss_in_bits(logits: Array, targets: Array) -> tuple[float, Array]:
    """Your loss is in bits. Use the natural logarithm, which the gradient's formula assumes."""
    loss, gradient = loss_and_gradient(logits, targets)
    return loss / math.log(2), gradient


@LOSS_AND_GRADIENT.mistake
def gradient_points_downhill(logits: Array, targets: Array) -> tuple[float, Array]:
    """Your gradient has the wrong sign. Raising the target's logit lowers the loss, so that slope
    is negative: the probability minus 1."""
    loss, gradient = loss_and_gradient(logits, targets)
    return loss, -gradient


@LOSS_AND_GRADIENT.mistake
def log_of_a_tiny_probability(logits: Array, targets: Array) -> tuple[float, Array]:
    """A very unlikely target gets the probability 0, and an infinite loss. Work out the
    log-probabilities first, as in assignment 10, and the probabilities from them."""
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    chosen = weights[np.arange(len(targets)), targets] / weights.sum(axis=1)
    with np.errstate(divide="ignore"):
        return float(-np.log(chosen).mean()), loss_and_gradient(logits, targets)[1]


@LOSS_AND_GRADIENT.mistake
def overflows(logits: Array, targets: Array) -> tuple[float, Array]:
    """`np.exp` overflows on large logits, and gives 0 for very negative ones. First subtract each
    row's own largest logit."""
    one_hot = np.eye(logits.shape[1])[targets]
    with np.errstate(all="ignore"):
        probabilities = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        loss = -np.log(probabilities[one_hot == 1]).mean()
    return float(loss), (probabilities - one_hot) / len(targets)
