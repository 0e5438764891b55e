"""Make wrong answers that differ from a right one at each of its places, and in several ways."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

from tokencourse.checks import Case, wire
from tokencourse.checks.compare import as_builtin
from tokencourse.checks.practice_working import DEPTH, items_of

MOST_STAND_INS = 16  # for a whole answer, or for an extra key
FEW = 3  # for each item, of which there can be many


def wrong_answers(case: Case) -> Iterator[Any]:
    """Yield many altered copies of a case's expected answer. A few may be right by chance."""
    return _probes(case.expected, list(_values_in(case.args)), DEPTH, MOST_STAND_INS)


def _probes(value: Any, given: Sequence[Any], depth: int, most: int) -> Iterator[Any]:
    yield from _altered(value)
    yield from _stand_ins(value, given)[:most]
    items = items_of(value)
    if items is None or depth == 0:
        return
    if isinstance(as_builtin(value), dict):
        edits = _edited_dicts(items, given, depth)
    else:
        edits = _edited_lists(list(items.values()), given, depth)
    for edit in edits:
        with suppress(TypeError, ValueError):  # such as an array with rows of different lengths
            yield _like(value, edit)


def _edited_lists(items: list[Any], given: Sequence[Any], depth: int) -> Iterator[Any]:
    for at, item in enumerate(items):
        before, after = items[:at], items[at + 1 :]
        yield before
        yield before + after
        others = _probes(item, [*after, *given], _depth_inside(item, depth), FEW)
        # A student's later items may be right or wrong.
        for other, rest in zip(others, cycle([after, list(map(_spoiled, after))]), strict=False):
            yield [*before, other, *rest]
    # An empty list does not say what its items look like.
    extras = [*items[:1], *_altered(items[-1])] if items else given[:MOST_STAND_INS]
    for extra in extras:
        yield [*items, extra]
        yield [*items, extra, extra]


def _edited_dicts(items: dict[Any, Any], given: Sequence[Any], depth: int) -> Iterator[Any]:
    for at, (key, item) in enumerate(items.items()):
        yield {other: value for other, value in items.items() if other != key}
        spoiled = {later: _spoiled(items[later]) for later in list(items)[at + 1 :]}
        others = _probes(item, [], _depth_inside(item, depth), FEW)
        for other, rest in zip(others, cycle([{}, spoiled]), strict=False):
            yield items | {key: other} | rest
    key, item = next(iter(items.items()), (0, 0))
    for extra in [key, *_stand_ins(key, given)[:MOST_STAND_INS]]:
        if extra not in items:
            yield from (items | {extra: other} for other in [item, *_altered(item)])


def _depth_inside(item: Any, depth: int) -> int:
    """A token in a list is one step of an answer, and its characters are not."""
    return 0 if isinstance(item, str | bytes) else depth - 1


def _spoiled(value: Any) -> Any:
    return next(iter(_altered(value)), value)


def _altered(value: Any) -> list[Any]:
    """Return a few other values of the same type and shape."""
    if value is None or isinstance(value, bool):
        return [not value, None, 0]
    if isinstance(value, int | float) or wire.is_instance(value, "numpy", "ndarray"):
        return [value + 1, value + 2, -value - 1]
    if isinstance(value, str | bytes):
        mark: Any = "x" if isinstance(value, str) else b"x"
        return [value + mark, value[1:], value[:-1], value[:0]]
    if isinstance(value, list | tuple) and value:
        return [type(value)(items) for items in zip(*map(_altered, value), strict=False)]
    if isinstance(value, set | frozenset):
        return [type(value)(), value | {None}, value | {""}]
    return []


def _stand_ins(value: Any, given: Sequence[Any]) -> list[Any]:
    """A wrong answer is often another of the values that the function was given."""
    alike = {repr(other): other for other in given if type(other) is type(value)}
    alike.pop(repr(value), None)
    return list(alike.values())


def _values_in(value: Any) -> Iterator[Any]:
    """Yield the keys, indexes and items of a value, at every depth."""
    if isinstance(value, set | frozenset):
        yield from sorted(value, key=repr)
    elif not isinstance(value, str | bytes):
        items = items_of(value) or {}
        yield from items
        for item in items.values():
            yield item
            yield from _values_in(item)


def _like(value: Any, items: Any) -> Any:
    """Return the items in the type of `value`, which is what a working function expects."""
    if isinstance(value, str):
        return "".join(items)
    if wire.is_instance(value, "numpy", "ndarray"):
        import numpy as np

        return np.array(items)
    return type(value)(items)
