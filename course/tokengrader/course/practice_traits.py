"""The kinds of value in a case, such as "an empty list as the first argument".

A rule of an exercise is nearly always about such a kind. So practice needs a case of each kind
that the hidden tests have, whether or not a known mistake depends on it.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from tokencourse.checks import Case, wire


def traits(case: Case) -> set[str]:
    """Return lines such as `args[0]['normalizer']: None`. `[*]` stands for any item."""
    found = {f"raises: {case.raises.__name__}"} if case.raises else set()
    for number, argument in enumerate(wire.normalise(case.args)):
        found.update(_traits(argument, f"args[{number}]"))
    return found


def _traits(value: Any, place: str) -> Iterator[str]:
    yield from (f"{place}: {kind}" for kind in _kinds(value))
    if isinstance(value, Mapping):
        is_record = _is_record(value)
        for key, item in value.items():
            yield from _traits(key, f"{place}.keys()")
            yield from _traits(item, f"{place}[{key!r}]" if is_record else f"{place}[*]")
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _traits(item, f"{place}[*]")


def _is_record(mapping: Mapping[Any, Any]) -> bool:
    """In a record each key has a meaning of its own. In a table all values are alike."""
    types = {float if type(item) is int else type(item) for item in mapping.values()}
    return len(types) > 1 and all(isinstance(key, str) for key in mapping)


def _kinds(value: Any) -> Iterator[str]:
    if value is None or isinstance(value, bool):
        yield repr(value)
    elif isinstance(value, int | float):
        yield _kind_of_number(value)
    elif wire.is_instance(value, "numpy", "ndarray"):
        yield f"array with {value.ndim} axes"
        yield f"array of kind {value.dtype.kind}" if value.size else "empty array"
        if value.dtype.kind in "if":
            yield from map(_kind_of_number, set(value.ravel().tolist()))
    elif isinstance(value, str | bytes | list | tuple | set | frozenset | Mapping):
        name = "dict" if isinstance(value, Mapping) else type(value).__name__
        yield name if value else f"empty {name}"
        if isinstance(value, str | bytes):
            yield from _kinds_of_text(value)


def _kind_of_number(number: float) -> str:
    if isinstance(number, float) and not math.isfinite(number):
        return repr(number)
    if number == 0:
        return "zero"
    return "negative" if number < 0 else "positive"


def _kinds_of_text(text: str | bytes) -> Iterator[str]:
    if isinstance(text, bytes):
        try:
            text = text.decode()
        except UnicodeDecodeError:
            yield "not UTF-8"
            return
    tests = {
        "not ASCII": not text.isascii(),
        "capitals": text != text.lower(),
        "a newline": "\n" in text,
        "a space": " " in text,
    }
    yield from (kind for kind, holds in tests.items() if holds)
