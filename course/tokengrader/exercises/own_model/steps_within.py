"""The hidden cases and known mistakes of `steps_within`."""

from collections.abc import Iterator
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.own_model.reference import products_per_token, steps_within

STEPS_WITHIN = Exercise("steps_within", steps_within)


def designs(random: Random) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield the cost of a step, and the arguments after the budget."""
    for vocab_size in (10, 50, 256, 4096):
        batch_size, length, width, units = random.sample(range(2, 10), 4)
        cost = 3 * batch_size * sum(products_per_token(vocab_size, length, width, units))
        yield cost, (batch_size, vocab_size, length, width, units)


@STEPS_WITHIN.group("a budget that is used up")
def exact(random: Random) -> Inputs:
    for scale, (cost, design) in enumerate(designs(random)):
        yield cost * random.randint(2, 9) * 10**scale, *design


@STEPS_WITHIN.group("a budget with some left over")
def left_over(random: Random) -> Inputs:
    for steps, (cost, design) in zip((0, 1, 7, 900), designs(random), strict=True):
        yield cost * (steps + 1) - random.randint(1, 9), *design


@STEPS_WITHIN.mistake
def counts_only_forwards(
    budget: int, batch_size: int, vocab_size: int, length: int, width: int, units: int
) -> int:
    """You count only the forward pass. Going back, `product_gradients` makes two more products of
    the same cost for each one."""
    return steps_within(3 * budget, batch_size, vocab_size, length, width, units)


@STEPS_WITHIN.mistake
def counts_one_product_back(
    budget: int, batch_size: int, vocab_size: int, length: int, width: int, units: int
) -> int:
    """You let the backward pass cost as much as the forward pass. It costs twice as much: each
    product has a gradient for its inputs, and another for its weights."""
    return steps_within(3 * budget, 2 * batch_size, vocab_size, length, width, units)


@STEPS_WITHIN.mistake
def logits_are_free(
    budget: int, batch_size: int, vocab_size: int, length: int, width: int, units: int
) -> int:
    """Your cost does not depend on the vocabulary. The lookup is free, but the logits are a
    product with the whole table."""
    return steps_within(budget, batch_size, 0, length, width, units)


@STEPS_WITHIN.mistake
def goes_over_the_budget(
    budget: int, batch_size: int, vocab_size: int, length: int, width: int, units: int
) -> int:
    """You count a last step that the budget cannot pay for in full. Round down."""
    return -steps_within(-budget, batch_size, vocab_size, length, width, units)
