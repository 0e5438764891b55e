"""The hidden cases and known mistakes of `forward`."""

from random import Random
from typing import Any

import numpy as np

from tokencourse.checks.compare import same
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.own_model import oracles
from tokengrader.exercises.own_model.reference import Array, Layers, Model, forward
from tokengrader.exercises.own_model.shared import (
    PYTORCH,
    ROUNDING,
    all_units_on,
    as_model,
    random_ids,
    random_model,
)

FORWARD = Exercise("forward", forward, tolerance=ROUNDING)


@FORWARD.group("one token of context")
def one_token(random: Random) -> Inputs:
    for count in (1, 1, 2):
        yield all_units_on(random_model(random, 3, 1, 2, 2)), random_ids(random, 3, count, 1)


@FORWARD.group("longer contexts")
def longer(random: Random) -> Inputs:
    for contexts in ([[2, 0]], [[0, 1], [2, 2]], [[1, 2, 0], [0, 0, 1]]):
        yield all_units_on(random_model(random, 3, len(contexts[0]), 2, 3)), np.array(contexts)


@FORWARD.group("units that are off")
def units_off(random: Random) -> Inputs:
    for count, length, width in [(1, 1, 2), (2, 2, 1), (2, 2, 2), (5, 3, 4)]:
        yield random_model(random, 3, length, width, 4), random_ids(random, 3, count, length)
    args = as_model(oracles.MODEL), np.array(oracles.CONTEXTS)
    yield Case(args, as_model(oracles.LAYERS), oracle=PYTORCH)


def _from_hidden(model: Model, joined: Array, hidden: Array) -> Layers:
    query = hidden @ model["second"]
    return {"joined": joined, "hidden": hidden, "query": query, "logits": query @ model["table"].T}


@FORWARD.mistake
def no_relu(model: Model, contexts: Array) -> Layers:
    """Your hidden units can be negative. Replace each negative number by 0, before you go on to
    the query."""
    joined = forward(model, contexts)["joined"]
    return _from_hidden(model, joined, joined @ model["first"])


@FORWARD.mistake
def returns_hidden_before_relu(model: Model, contexts: Array) -> Layers:
    """Your logits are right, but "hidden" holds the numbers from before the ReLU. Return those
    from after it."""
    layers = forward(model, contexts)
    return layers | {"hidden": layers["joined"] @ model["first"]}


@FORWARD.mistake
def interleaves_the_rows(model: Model, contexts: Array) -> Layers:
    """You join the rows column by column. The whole row of the first token comes first, and then
    the whole row of the second."""
    joined = model["table"][contexts].transpose(0, 2, 1).reshape(len(contexts), -1)
    return _from_hidden(model, joined, np.maximum(joined @ model["first"], 0))


@FORWARD.mistake
def relu_on_the_query(model: Model, contexts: Array) -> Layers:
    """Your query is never negative. Only the hidden units go through the ReLU."""
    layers = forward(model, contexts)
    query = np.maximum(layers["query"], 0)
    return layers | {"query": query, "logits": query @ model["table"].T}


@FORWARD.shows_working
def first_wrong_layer(case: Case, layers: Any) -> list[str]:
    name = next(n for n, right in case.expected.items() if not same(layers[n], right, ROUNDING))
    return [f'"{name}" is the first layer that differs. Each later one is made from it.']
