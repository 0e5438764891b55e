"""A slope through a ReLU."""

from random import Random

import numpy as np

from tokengrader.exercises.own_model import PRODUCT_GRADIENTS
from tokengrader.questions import Draw, Kind, Slip, numbers, whole, wrong_answers

KIND = Kind.TRACE
TEXT = """A network makes three hidden units from one input x. Each is the ReLU of x times its own
weight, and the weights are {first}. The logit is the sum of the units times {second}. Here x is
{x}, and the loss's slope for the logit is {slope}. What is the loss's slope for x?"""


def slope_for_x(first: list[int], second: list[int], slope: int, passes: list[bool]) -> int:
    """Return the gradient for the input: the sum over the hidden units that let it pass."""
    return slope * sum(a * b for a, b, is_on in zip(first, second, passes, strict=True) if is_on)


def draw(random: Random) -> Draw:
    x, slope = random.choice([-3, -2, 2, 3]), random.choice([-3, -2, 2, 3])
    signs = random.sample([1, 1, -1], 3)  # two units are on
    first = [sign * x // abs(x) * random.randint(2, 6) for sign in signs]
    second = [random.choice([-1, 1]) * size for size in random.sample(range(2, 7), 3)]
    on = [sign > 0 for sign in signs]
    hidden = np.maximum(x * np.array([first]), 0)
    for_units = PRODUCT_GRADIENTS.reference(hidden, np.array([second]).T, np.array([[slope]]))[0]
    for_x = PRODUCT_GRADIENTS.reference(np.array([[x]]), np.array([first]), for_units * on)[0]
    wrong = wrong_answers(
        slope_for_x,
        {"first": first, "second": second, "slope": slope, "passes": on},
        Slip("No slope passes through a unit that is off.", passes=[True] * 3),
        Slip("A unit is on if x times its weight is above 0.", passes=[not each for each in on]),
        Slip("The logit's own slope is a factor too.", slope=1),
        Slip("The slope for x has the weight as a factor, not x.", first=[x] * 3),
        Slip("That is the direction of a step. The slope is its opposite.", slope=-slope),
    )
    terms = [f"({a}) × ({b})" for a, b, is_on in zip(first, second, on, strict=True) if is_on]
    return Draw(
        TEXT.format(first=numbers(first), second=numbers(second), x=x, slope=slope),
        int(for_x[0, 0]),
        wrong,
        f"Multiply along each path whose unit is on, and add: {slope} × ({' + '.join(terms)}).",
        whole,
        {"x": x, "first": first, "second": second, "slope": slope},
    )
