"""The hidden cases and known mistakes of `adam_step`."""

from random import Random

import numpy as np

from tokengrader.exercises import Case, Exercise, Inputs, Tolerance
from tokengrader.exercises.own_model import oracles
from tokengrader.exercises.own_model.reference import Array, adam_step
from tokengrader.exercises.own_model.shared import PYTORCH, numbers

# In float32, 1 - 0.999 keeps only four digits.
ADAM_STEP = Exercise("adam_step", adam_step, tolerance=Tolerance(relative=1e-4, absolute=2e-5))
Moved = tuple[Array, Array, Array]


def rate_of(random: Random) -> float:
    """Return a random learning rate."""
    return random.choice([0.1, 0.2, 0.5])


@ADAM_STEP.group("the first step")
def first_step(random: Random) -> Inputs:
    for shape in [(1,), (3,), (2, 2)]:
        values, gradient = numbers(random, *shape), 4 * numbers(random, *shape)
        yield values, gradient, np.zeros(shape), np.zeros(shape), 1, rate_of(random)


@ADAM_STEP.group("later steps", weight=2)
def later_steps(random: Random) -> Inputs:
    for step, shape in [(2, (1,)), (3, (2,)), (10, (2, 3)), (5000, (2,))]:
        values, gradient, mean, root = (numbers(random, *shape) for _ in range(4))
        yield values, gradient, mean, root**2 / 8, step, rate_of(random)
    states = [tuple(map(np.array, state)) for state in oracles.ADAM_STATES]
    for step, slopes in enumerate(oracles.ADAM_GRADIENTS, start=1):
        values, mean, square = states[step - 1]
        args = values, np.array(slopes), mean, square, step, oracles.ADAM_RATE
        yield Case(args, states[step], oracle=PYTORCH)


@ADAM_STEP.group("gradients that are zero or tiny")
def tiny_gradients(random: Random) -> Inputs:
    for scale in (0, 1e-8, 1e-5):
        gradient = numbers(random, 2) * [1, scale]
        yield numbers(random, 2), gradient, np.zeros(2), np.zeros(2), 1, rate_of(random)
    yield numbers(random, 2), np.zeros(2), numbers(random, 2), np.ones(2), 4, rate_of(random)


@ADAM_STEP.mistake
def no_correction(
    values: Array, gradient: Array, mean: Array, square: Array, step: int, rate: float
) -> Moved:
    """You move by the averages as they are. They start at 0, so in early steps they are too
    small: correct both before you use them."""
    _, mean, square = adam_step(values, gradient, mean, square, step, rate)
    return values - rate * mean / (np.sqrt(square) + 1e-8), mean, square


@ADAM_STEP.mistake
def returns_corrected_averages(
    values: Array, gradient: Array, mean: Array, square: Array, step: int, rate: float
) -> Moved:
    """The values are right, but you return the corrected averages, so the next step would correct
    them again. Return them as they were before the correction."""
    values, mean, square = adam_step(values, gradient, mean, square, step, rate)
    return values, mean / (1 - 0.9**step), square / (1 - 0.999**step)


@ADAM_STEP.mistake
def epsilon_under_the_root(
    values: Array, gradient: Array, mean: Array, square: Array, step: int, rate: float
) -> Moved:
    """Numbers with tiny gradients move too little. Add 1e-8 after you take the square root."""
    _, mean, square = adam_step(values, gradient, mean, square, step, rate)
    size = np.sqrt(square / (1 - 0.999**step) + 1e-8)
    return values - rate * mean / (1 - 0.9**step) / size, mean, square


@ADAM_STEP.mistake
def climbs_the_loss(
    values: Array, gradient: Array, mean: Array, square: Array, step: int, rate: float
) -> Moved:
    """Every number moves the wrong way. The gradient points towards a higher loss, so subtract."""
    return adam_step(values, gradient, mean, square, step, -rate)


@ADAM_STEP.mistake
def changes_its_arguments(
    values: Array, gradient: Array, mean: Array, square: Array, step: int, rate: float
) -> Moved:
    """The step is right, but it overwrites an array that it was given, as `-=` and `*=` do.
    Return new arrays."""
    values[:], mean[:], square[:] = adam_step(values, gradient, mean, square, step, rate)
    return values, mean, square
