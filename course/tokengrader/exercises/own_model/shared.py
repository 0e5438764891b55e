"""What several exercises of this chapter use."""

from collections.abc import Callable
from math import prod
from random import Random

import numpy as np

from tokengrader.exercises import Tolerance
from tokengrader.exercises.embeddings.oracles import gradient
from tokengrader.exercises.own_model.reference import Array, Model

# Wide enough for float32 in any order of summation. No case trains a model, so none depends on
# how rounding errors grow.
ROUNDING = Tolerance(relative=1e-4, absolute=1e-5)

NUDGING = "finite differences"
PYTORCH = "PyTorch"

_QUARTERS = [number / 4 for number in range(-6, 7) if number]


def numbers(random: Random, *shape: int) -> Array:
    """Return quarters, which are easy to read in feedback, and exact in float32."""
    return np.reshape(random.choices(_QUARTERS, k=prod(shape)), shape)


def random_ids(random: Random, vocab_size: int, *shape: int) -> Array:
    return np.reshape(random.choices(range(vocab_size), k=prod(shape)), shape)


def random_model(random: Random, vocab_size: int, length: int, width: int, units: int) -> Model:
    return {
        "table": numbers(random, vocab_size, width),
        "first": numbers(random, length * width, units),
        "second": numbers(random, units, width),
    }


def all_units_on(model: Model) -> Model:
    """Return a like model in which the ReLU never has anything to do."""
    return model | {"table": abs(model["table"]), "first": abs(model["first"])}


def as_model(lists: dict[str, list[list[float]]]) -> Model:
    return {name: np.array(values) for name, values in lists.items()}


def slopes(loss: Callable[[Array], float], at: Array) -> Array:
    """Return the gradient by finite differences, without the noise in its last digits."""
    return gradient(loss, at).round(7) + 0.0
