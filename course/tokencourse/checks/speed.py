"""Notice a right answer that is very slow. That costs no points."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tokencourse.checks.cases import Case
from tokencourse.checks.outcome import Outcome

SLOW_SECONDS = 2  # for one call; a plain right answer needs a small part of this
SMALL, LARGE = 500, 4000  # items in the two timed inputs; quadratic work on LARGE still ends soon
# On LARGE, linear work takes 8 times as long, and quadratic work 64 times. This lies between them,
# and is more than a coarse clock can make of 8.
SLOW_RATIO = 3 * LARGE / SMALL
NOTICEABLE_SECONDS = 0.04  # less is mostly noise: it is under three ticks of the clock on Windows
TRIES = 2  # a garbage collection can slow down one run
LARGEST_MODEL = 300  # bytes of encoded arguments; a larger case would grow into a huge input
SMALLEST_SIZE = 256  # a list with such a number holds sizes. One of smaller numbers holds ids


def slow_call(outcomes: Mapping[Case, Outcome]) -> list[str]:
    """Return a remark if a call without a time budget of its own was very slow."""
    if any(o.seconds > SLOW_SECONDS and not case.cpu_seconds for case, o in outcomes.items()):
        return [f"It is right, but very slow: one call took more than {SLOW_SECONDS} s."]
    return []


def slow_growth(run: Callable[[Case], Outcome], cases: Sequence[Case]) -> list[str]:
    """Return a remark if a function's time grows much faster than the length of its input.

    It is timed on two long inputs, one 8 times the other. Linear work takes 8 times as long.
    """
    ordinary = [case for case in cases if _can_grow(case)]
    if not ordinary:
        return []
    model = max(ordinary, key=lambda case: case.size)
    small, large = (Case(tuple(_grown(arg, n) for arg in model.args)) for n in (SMALL, LARGE))
    for _ in range(TRIES):
        outcome = run(large)
        if outcome.stopped:
            break
        if outcome.seconds < NOTICEABLE_SECONDS:
            return []
        if outcome.seconds < SLOW_RATIO * run(small).seconds:
            return []
    return [
        "It is right, but very slow on long inputs: its time grows much faster than their length.",
        "Look for a search inside a loop, such as `count`, `index` or `in` on a list.",
    ]


def _can_grow(case: Case) -> bool:
    return not case.raises and not case.has_empty_argument and case.size < LARGEST_MODEL


def _grown(value: Any, size: int) -> Any:
    """Lengthen a list or a dict with items like its own. Other values stay as they are."""
    if isinstance(value, dict):
        return _more_entries(value, size) | value
    if not isinstance(value, list):
        return value
    if all(isinstance(item, int | float) for item in value) and max(value) >= SMALLEST_SIZE:
        return value
    return [_new_item(value[n % len(value)], n) for n in range(size)]


def _more_entries(table: dict[Any, Any], size: int) -> dict[Any, Any]:
    key, value = next(iter(table.items()))
    keys = [n if isinstance(key, int) else _new_item(key, n) for n in range(size)]
    if all(type(entry) is int for entry in table.values()):  # in a vocabulary, ids must differ
        return {new: number for number, new in enumerate(keys, max(table.values()) + 1)}
    return dict.fromkeys(keys, value)


def _new_item(model: Any, number: int) -> Any:
    """Return an item of the model's shape, with new text. Numbers stay, since ids must be known."""
    if isinstance(model, str):
        return f"w{number}"
    if isinstance(model, bytes):
        return f"w{number}".encode()
    if isinstance(model, tuple):
        return tuple(_new_item(part, number) for part in model)
    if isinstance(model, list):
        return [_new_item(part, number) for part in model]
    return model
