"""The hidden cases and known mistakes of `product_gradients`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.own_model.reference import Array, product_gradients
from tokengrader.exercises.own_model.shared import NUDGING, ROUNDING, numbers, slopes

PRODUCT_GRADIENTS = Exercise("product_gradients", product_gradients, tolerance=ROUNDING)


def nudged(random: Random, rows: int, ins: int, outs: int) -> Case:
    """Return a case with gradients by finite differences, where the product's is `upstream`."""
    inputs, weights = numbers(random, rows, ins), numbers(random, ins, outs)
    upstream = numbers(random, rows, outs)
    for_inputs = slopes(lambda at: float((at @ weights * upstream).sum()), inputs)
    for_weights = slopes(lambda at: float((inputs @ at * upstream).sum()), weights)
    return Case((inputs, weights, upstream), (for_inputs, for_weights), oracle=NUDGING)


@PRODUCT_GRADIENTS.group("one row")
def one_row(random: Random) -> Inputs:
    for ins, outs in [(1, 2), (2, 1), (2, 2), (3, 2)]:
        yield nudged(random, 1, ins, outs)


@PRODUCT_GRADIENTS.group("square matrices")
def square(random: Random) -> Inputs:
    for size in (2, 2, 3):
        yield nudged(random, size, size, size)


@PRODUCT_GRADIENTS.group("any shapes")
def any_shapes(random: Random) -> Inputs:
    for shape in [(2, 3, 1), (3, 1, 2), (2, 3, 4), (5, 4, 3)]:
        yield nudged(random, *shape)


@PRODUCT_GRADIENTS.mistake
def averages_the_rows(inputs: Array, weights: Array, upstream: Array) -> tuple[Array, Array]:
    """You divide the weights' gradient by the number of rows. Add up the rows' shares: if the
    loss is a mean, `upstream` has been divided already."""
    for_inputs, for_weights = product_gradients(inputs, weights, upstream)
    return for_inputs, for_weights / len(inputs)


@PRODUCT_GRADIENTS.mistake
def weights_gradient_transposed(
    inputs: Array, weights: Array, upstream: Array
) -> tuple[Array, Array]:
    """The weights' gradient has its rows and columns swapped. Like the weights, it has a row for
    each column of `inputs`."""
    for_inputs, for_weights = product_gradients(inputs, weights, upstream)
    return for_inputs, for_weights.T


@PRODUCT_GRADIENTS.mistake
def swaps_the_gradients(inputs: Array, weights: Array, upstream: Array) -> tuple[Array, Array]:
    """Both gradients are right, but in the wrong order. The one for the inputs comes first."""
    for_inputs, for_weights = product_gradients(inputs, weights, upstream)
    return for_weights, for_inputs
