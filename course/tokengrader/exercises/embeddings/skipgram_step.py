"""The hidden cases and known mistakes of `skipgram_step`."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

import numpy as np

from tokencourse.checks.compare import same
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.embeddings import oracles
from tokengrader.exercises.embeddings.oracles import table_slice
from tokengrader.exercises.embeddings.reference import Array, lookup_gradient, skipgram_step
from tokengrader.exercises.embeddings.shared import NUDGING, ROUNDING, random_table, real_ids, rows
from tokengrader.exercises.working import brief, listed

SKIPGRAM_STEP = Exercise("skipgram_step", skipgram_step, tolerance=ROUNDING)


def step_case(*args: Any) -> Case:
    """Return a case whose expected tables come from finite differences."""
    return Case(args, oracles.skipgram_step(*args), oracle=NUDGING)


def random_step(random: Random, centre: int, context: int, negatives: Sequence[int]) -> Case:
    """Return a `step_case` for these ids, with random tables and a random rate."""
    size = 1 + max(centre, context, *negatives)
    inputs, outputs = (random_table(random, size, 3) / 4 for _ in range(2))
    return step_case(inputs, outputs, centre, context, negatives, random.choice([0.2, 0.5, 0.8]))


@SKIPGRAM_STEP.group("no negatives")
def steps_without_negatives(random: Random) -> Inputs:
    yield step_case(rows([1, 0], [0, 2]), rows([3, 1], [1, 1]), 0, 1, [], 0.5)
    for centre, context in [(1, 0), (0, 2), (3, 1)]:
        yield random_step(random, centre, context, [])


@SKIPGRAM_STEP.group("distinct negatives")
def steps_with_negatives(random: Random) -> Inputs:
    for count in (1, 1, 2, 4):
        centre, context, *negatives = random.sample(range(count + 3), count + 2)
        yield random_step(random, centre, context, negatives)


@SKIPGRAM_STEP.group("a word drawn more than once")
def steps_with_repeats(random: Random) -> Inputs:
    for context, negatives in [(1, [2, 2]), (1, [1]), (1, [0]), (0, [1]), (2, [1, 2, 1, 0, 1])]:
        yield random_step(random, 0, context, negatives)


@SKIPGRAM_STEP.group("GPT-2's rows for real text")
def real_steps(random: Random) -> Inputs:
    for _ in range(2):
        table, renumbered = table_slice(real_ids(random, 7))
        centre, context, *negatives = renumbered.tolist()
        yield step_case(table[:, :24], table[:, 24:48], centre, context, negatives, 0.5)


@SKIPGRAM_STEP.mistake
def climbs_the_loss(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: list[int], rate: float
) -> tuple[Array, Array]:
    """Every row moves the wrong way. The gradient points towards a higher loss, so subtract it."""
    return skipgram_step(inputs, outputs, centre, context, negatives, -rate)


@SKIPGRAM_STEP.mistake
def uses_the_moved_centre(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: list[int], rate: float
) -> tuple[Array, Array]:
    """The output rows move along the centre's new vector. Use the old one: a row taken from an
    array is a view, and changes when the array does."""
    moved, _ = skipgram_step(inputs, outputs, centre, context, negatives, rate)
    words = np.array([context, *negatives])
    errors = 1 / (1 + np.exp(-outputs[words] @ inputs[centre])) - np.eye(len(words))[0]
    shares = np.outer(errors, moved[centre])
    return moved, outputs - rate * lookup_gradient(words, shares, len(outputs))


@SKIPGRAM_STEP.mistake
def uses_the_moved_outputs(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: list[int], rate: float
) -> tuple[Array, Array]:
    """The centre moves along output rows that have already moved. Work out both gradients from
    the old tables before you change either."""
    _, moved = skipgram_step(inputs, outputs, centre, context, negatives, rate)
    words = np.array([context, *negatives])
    errors = 1 / (1 + np.exp(-outputs[words] @ inputs[centre])) - np.eye(len(words))[0]
    new_inputs = inputs.copy()
    new_inputs[centre] -= rate * errors @ moved[words]
    return new_inputs, moved


@SKIPGRAM_STEP.mistake
def loses_repeated_words(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: list[int], rate: float
) -> tuple[Array, Array]:
    """An output row that is listed twice moves only once. As in `lookup_gradient`, every use must
    add its share."""
    moved, _ = skipgram_step(inputs, outputs, centre, context, negatives, rate)
    words = np.array([context, *negatives])
    errors = 1 / (1 + np.exp(-outputs[words] @ inputs[centre])) - np.eye(len(words))[0]
    new_outputs = outputs.copy()
    new_outputs[words] -= rate * np.outer(errors, inputs[centre])
    return moved, new_outputs


@SKIPGRAM_STEP.mistake
def changes_the_tables(
    inputs: Array, outputs: Array, centre: int, context: int, negatives: list[int], rate: float
) -> tuple[Array, Array]:
    """The step is right, but it overwrites the tables that it was given. Return new ones."""
    inputs[:], outputs[:] = skipgram_step(inputs, outputs, centre, context, negatives, rate)
    return inputs, outputs


def _moves(old: Array, new: Any, factor: float = 1) -> str:
    changes = (factor * (float(b) - float(a)) for a, b in zip(old, new, strict=True))
    return f"[{listed(brief(round(change, 7)) for change in changes)}]"


def _errors(case: Case, table: int, row: int) -> Iterator[str]:
    """Yield the error of each judged word that moves this row."""
    inputs, outputs, centre, context, negatives, _ = case.args
    for word, role, truth in [(context, "context", 1), *((n, "negative", 0) for n in negatives)]:
        if row == (centre, word)[table]:
            score = float(outputs[word] @ inputs[centre])
            chance = (1 + math.tanh(score / 2)) / 2
            yield (
                f"  {role} word {word}: dot product {brief(score)}, probability {brief(chance)}, "
                f"error {brief(chance - truth)}"
            )


@SKIPGRAM_STEP.shows_working
def first_wrong_row(case: Case, tables: Any) -> list[str]:
    """Work out the move of the first row that differs."""
    if [np.shape(table) for table in tables] != [table.shape for table in case.returns]:
        return []
    table, row = next(
        (table, row)
        for table, row in product(range(2), range(len(tables[0])))
        if not same(tables[table][row], case.returns[table][row], ROUNDING)
    )
    old, yours, right = (version[table][row] for version in (case.args, tables, case.returns))
    heading = f"Row {row} of {('inputs', 'outputs')[table]} is the first that differs."
    if not (errors := list(_errors(case, table, row))):
        return [heading, f"  it should not move, but yours moved by {_moves(old, yours)}"]
    return [
        heading,
        *errors,
        f"  the row's gradient is {_moves(old, right, -1 / case.args[-1])}",
        f"  so it should move by  {_moves(old, right)}",
        f"  yours moved by        {_moves(old, yours)}",
    ]
