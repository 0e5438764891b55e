"""The hidden cases and known mistakes of `passages_that_fit`."""

from itertools import accumulate
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.multilingual import reference, shared

PASSAGES_THAT_FIT = Exercise("passages_that_fit", reference.passages_that_fit)


@PASSAGES_THAT_FIT.group("nothing reserved")
def whole_windows(random: Random) -> Inputs:
    for window in (2, 5, 10, 99):
        yield [3, 4, 6], window, 0


@PASSAGES_THAT_FIT.group("exact fits and no room")
def tight_windows(random: Random) -> Inputs:
    yield from [([], 5, 0), ([5], 5, 0), ([3, 4], 9, 2), ([3, 4], 9, 3), ([1], 4, 4)]
    yield [2, 0, 1], 2, 0
    yield Case(([1], 4, 5), raises=ValueError)
    yield Case(([], 4, 9), raises=ValueError)


@PASSAGES_THAT_FIT.group("generated lengths")
def generated_windows(random: Random) -> Inputs:
    yield from [([2, 9, 1], 6, 1), ([9, 1], 6, 1)]
    for _ in range(15):
        yield random.choices(range(1, 12), k=8), random.randint(10, 50), random.randint(0, 9)


@PASSAGES_THAT_FIT.group("real articles")
def real_windows(random: Random) -> Inputs:
    for language in ("English", "Russian", "Hindi", "Amharic"):
        ids = shared.ids_of(list(shared.articles(language)), "cl100k_base")
        yield list(map(len, ids)), 2048, random.randint(200, 600)


@PASSAGES_THAT_FIT.for_practice
def more_practice(random: Random) -> Inputs:
    yield from [([2, 1], 6, 6), ([0, 0, 1], 3, 3), ([2, 3], 5, 0), ([2, 3], 9, 1)]
    yield Case(([1], 6, 7), raises=ValueError)


@PASSAGES_THAT_FIT.mistake
def forgets_the_reserve(lengths: list[int], window: int, reserved: int) -> int:
    """The passages are given the whole window. The reserved tokens come out of it first."""
    if reserved > window:
        raise ValueError("more is reserved than the window holds")
    return sum(total <= window for total in accumulate(lengths))


@PASSAGES_THAT_FIT.mistake
def exact_fit_refused(lengths: list[int], window: int, reserved: int) -> int:
    """A passage that uses the very last free token still fits. Check your comparison."""
    if reserved > window:
        raise ValueError("more is reserved than the window holds")
    return sum(total < window - reserved for total in accumulate(lengths))


@PASSAGES_THAT_FIT.mistake
def skips_long_passages(lengths: list[int], window: int, reserved: int) -> int:
    """After a passage that is too long, later short ones are still taken, which leaves a hole in
    the document. Stop at the first that does not fit."""
    if reserved > window:
        raise ValueError("more is reserved than the window holds")
    taken: list[int] = []
    for length in lengths:
        if reserved + sum(taken) + length <= window:
            taken.append(length)
    return len(taken)


@PASSAGES_THAT_FIT.mistake
def counts_the_overflowing_passage(lengths: list[int], window: int, reserved: int) -> int:
    """The passage that goes past the end is counted too. Check that it fits before you count it."""
    if reserved > window:
        raise ValueError("more is reserved than the window holds")
    return min(len(lengths), 1 + sum(n <= window - reserved for n in accumulate(lengths)))


@PASSAGES_THAT_FIT.mistake
def refuses_a_full_reserve(lengths: list[int], window: int, reserved: int) -> int:
    """You raise an error when the reserve takes the whole window. That leaves no room, but it is
    allowed. Only a reserve larger than the window is an error."""
    if reserved == window:
        raise ValueError("there is no room")
    return reference.passages_that_fit(lengths, window, reserved)
