"""Notice a right answer that is very slow. That costs no points."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tokencourse.checks.cases import Case
from tokencourse.checks.outcome import Outcome

SLOW_SECONDS = 2
SMALL, LARGE = 500, 4000
SMALLEST_SIZE = 256  # a list with such a number holds sizes. One of smaller numbers holds ids


def slow_call(outcomes: Mapping[Case, Outcome]) -> list[str]:
    if any(o.seconds > SLOW_SECONDS and not case.cpu_seconds for case, o in outcomes.items()):
        return [f"It is right, but very slow: one call took more than {SLOW_SECONDS} s."]
    return []


def slow_growth(run: Callable[[Case], Outcome], cases: Sequence[Case]) -> list[str]:
    """Time it on two long inputs, one 8 times the other. Linear work takes 8 times as long."""
    ordinary = [c for c in cases if not (c.raises or c.has_empty_argument) and c.size < 300]
    if not ordinary:
        return []
    model = max(ordinary, key=lambda case: case.size)
    small, large = (Case(tuple(_grown(arg, n) for arg in model.args)) for n in (SMALL, LARGE))
    for _ in range(2):  # one run can be unlucky
        outcome = run(large)
        if outcome.stopped:
            break
        if outcome.seconds < 0.04 or outcome.seconds < 24 * run(small).seconds:
            return []
    return [
        "It is right, but very slow on long inputs: its time grows much faster than their length.",
        "Look for a search inside a loop, such as `count`, `index` or `in` on a list.",
    ]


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
