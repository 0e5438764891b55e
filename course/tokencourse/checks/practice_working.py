"""Find stored working by the place where an answer first goes wrong.

The functions that write working use the reference, so students get only the lines that they wrote.
"""

from collections.abc import Iterator
from typing import Any

from tokencourse.checks.compare import Tolerance, as_builtin, same
from tokencourse.checks.explain import printable, show

# Lines by place: "" is the whole answer, "[2]" is an item, and "[1]['a']" is an item of an item.
Working = dict[str, list[str]]
ANSWER, ITEM = "{answer}", "{item}"  # gaps in a line, for the student's own values
MISSING = object()
DEPTH = 2


def look_up(working: Working, answer: Any, expected: Any, tolerance: Tolerance) -> list[str]:
    """Return the lines of the deepest place on the way to the first difference."""
    for place, item in reversed(list(places(answer, expected, tolerance))):
        if place in working:
            lines = [line for line in working[place] if item is not MISSING or ITEM not in line]
            return [_fill(_fill(line, ITEM, item), ANSWER, answer) for line in lines]
    return []


def places(answer: Any, expected: Any, tolerance: Tolerance) -> Iterator[tuple[str, Any]]:
    """Yield each place on the way to the first difference, with what the answer has there."""
    place = ""
    yield place, answer
    for _ in range(DEPTH):
        yours, right = items_of(answer), items_of(expected)
        if yours is None or right is None:
            return
        key = first_wrong_key(yours, right, tolerance)
        if key is MISSING:
            return
        place += f"[{key!r}]"
        answer, expected = yours.get(key, MISSING), right.get(key, MISSING)
        yield place, answer


def items_of(value: Any) -> dict[Any, Any] | None:
    """Return the items by key or by index; or None, if the value has none."""
    value = as_builtin(value)
    if isinstance(value, dict):
        return value
    if isinstance(value, list | tuple | str | bytes):
        return dict(enumerate(value))
    return None


def first_wrong_key(answer: dict[Any, Any], expected: dict[Any, Any], tolerance: Tolerance) -> Any:
    """Return the first expected key that is missing or wrong, or else the first extra key."""
    for key, value in expected.items():
        if key not in answer or not same(answer[key], value, tolerance):
            return key
    return next((key for key in answer if key not in expected), MISSING)


def _fill(line: str, gap: str, value: Any) -> str:
    return line.replace(gap, printable(show(value, " "))) if gap in line else line
