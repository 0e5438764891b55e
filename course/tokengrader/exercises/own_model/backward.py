"""The hidden cases and known mistakes of `backward`."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from tokencourse.checks.compare import same
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.own_model import oracles
from tokengrader.exercises.own_model.reference import Array, Layers, Model, backward, forward
from tokengrader.exercises.own_model.shared import (
    NUDGING,
    PYTORCH,
    ROUNDING,
    all_units_on,
    as_model,
    numbers,
    random_model,
    slopes,
)

BACKWARD = Exercise("backward", backward, tolerance=ROUNDING)
# The order in which the gradients are finished, so that feedback points to the earliest fault.
ORDER = ("second", "first", "table")


def nudged(random: Random, contexts: Array, width: int, units: int, *, all_on: bool) -> Case:
    """Return a case with gradients by finite differences, where the logits' is `upstream`."""
    vocab_size = int(contexts.max()) + 2  # so one row is never looked up
    while True:
        model = random_model(random, vocab_size, contexts.shape[1], width, units)
        model = all_units_on(model) if all_on else model
        layers = forward(model, contexts)
        sums = layers["joined"] @ model["first"]
        # The ReLU has no slope at exactly 0.
        if sums.all() and (sums > 0).any(axis=1).all() and (all_on or (sums < 0).any()):
            break
    upstream = numbers(random, len(contexts), vocab_size)

    def loss_by(name: str) -> Callable[[Array], float]:
        return lambda at: float((forward(model | {name: at}, contexts)["logits"] * upstream).sum())

    gradients = {name: slopes(loss_by(name), model[name]) for name in ORDER}
    return Case((model, contexts, layers, upstream), gradients, oracle=NUDGING)


@BACKWARD.group("one token, and every unit on")
def one_token(random: Random) -> Inputs:
    for id_, width, units in [(0, 1, 2), (1, 2, 1), (0, 2, 2), (1, 2, 3)]:
        yield nudged(random, np.array([[id_]]), width, units, all_on=True)


@BACKWARD.group("a batch of longer contexts")
def batches(random: Random) -> Inputs:
    for contexts in ([[1, 0]], [[1], [0]], [[2, 0, 1]], [[3, 0], [1, 2]]):
        yield nudged(random, np.array(contexts), 2, 3, all_on=True)


@BACKWARD.group("units that are off")
def units_off(random: Random) -> Inputs:
    for contexts, units in [([[0]], 2), ([[1], [0]], 2), ([[0, 1]], 3), ([[0, 2], [3, 1]], 5)]:
        yield nudged(random, np.array(contexts), 2, units, all_on=False)


@BACKWARD.group("repeated ids")
def repeated(random: Random) -> Inputs:
    for contexts in ([[0, 0]], [[0], [0]], [[1, 0], [1, 1]]):
        yield nudged(random, np.array(contexts), 2, 2, all_on=True)
    model, layers = as_model(oracles.MODEL), as_model(oracles.LAYERS)
    args = model, np.array(oracles.CONTEXTS), layers, np.array(oracles.UPSTREAM)
    yield Case(args, {name: np.array(oracles.GRADIENTS[name]) for name in ORDER}, oracle=PYTORCH)


@BACKWARD.mistake
def table_only_as_input(model: Model, contexts: Array, layers: Layers, upstream: Array) -> Model:
    """The table's gradient has only the lookup's share. The table also makes the logits, so add
    the share from that product, which reaches every row."""
    right = backward(model, contexts, layers, upstream)
    return right | {"table": right["table"] - upstream.T @ layers["query"]}


@BACKWARD.mistake
def table_only_as_output(model: Model, contexts: Array, layers: Layers, upstream: Array) -> Model:
    """The table's gradient has only the share from the logits. Go on back to the joined rows, and
    add each one's gradient to the row that it was copied from."""
    return backward(model, contexts, layers, upstream) | {"table": upstream.T @ layers["query"]}


@BACKWARD.mistake
def ignores_the_relu(model: Model, contexts: Array, layers: Layers, upstream: Array) -> Model:
    """Your gradient passes through units that were off. Where "hidden" is 0, a small nudge changes
    nothing, so set the gradient there to 0."""
    all_on = layers | {"hidden": np.ones_like(layers["hidden"])}
    second = backward(model, contexts, layers, upstream)["second"]
    return backward(model, contexts, all_on, upstream) | {"second": second}


@BACKWARD.mistake
def loses_repeated_ids(model: Model, contexts: Array, layers: Layers, upstream: Array) -> Model:
    """An id that occurs twice gets only one of its shares. `gradient[ids] += shares` writes each
    row once: use `np.add.at`, or a loop."""
    for_sums = upstream @ model["table"] @ model["second"].T * (layers["hidden"] > 0)
    for_table = upstream.T @ layers["query"]
    for_table[contexts] += (for_sums @ model["first"].T).reshape(*contexts.shape, -1)
    return backward(model, contexts, layers, upstream) | {"table": for_table}


@BACKWARD.mistake
def divides_by_the_batch(model: Model, contexts: Array, layers: Layers, upstream: Array) -> Model:
    """You divide by the number of contexts. `loss_and_gradient` has done that already, so here
    the shares only add up."""
    return backward(model, contexts, layers, upstream / len(contexts))


@BACKWARD.shows_working
def first_wrong_gradient(case: Case, gradients: Any) -> list[str]:
    name = next(n for n in ORDER if not same(gradients[n], case.expected[n], ROUNDING))
    return [f'Going back from the logits, "{name}" is the first gradient that differs.']
