"""Is an answer right? Accept what a teacher would: a list for a tuple, a Counter for a dict."""

import math
from typing import Any, NamedTuple

from tokencourse.checks.wire import is_instance


class Tolerance(NamedTuple):
    """How far a float may be from the expected one. Integers are compared exactly."""

    relative: float = 1e-5
    absolute: float = 1e-9


DEFAULT_TOLERANCE = Tolerance()
EXACT = Tolerance(0, 0)


def same(actual: Any, expected: Any, tolerance: Tolerance = DEFAULT_TOLERANCE) -> bool:
    """Tell whether an answer equals the expected value.

    Both must be plain data, from `wire`. A list may stand for a tuple or an array, and floats may
    differ within `tolerance`.
    """
    if isinstance(expected, str | bytes | set | frozenset | None):
        return isinstance(actual, str | bytes | set | frozenset | None) and actual == expected
    if is_instance(expected, "numpy", "ndarray"):
        return _same_array(actual, expected, tolerance)
    if is_instance(expected, "pandas", "DataFrame"):
        return is_instance(actual, "pandas", "DataFrame") and same(
            as_builtin(actual), as_builtin(expected), tolerance
        )
    actual, expected = as_builtin(actual), as_builtin(expected)
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(same(actual[key], value, tolerance) for key, value in expected.items())
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(actual) == len(expected)
            and all(same(a, e, tolerance) for a, e in zip(actual, expected, strict=True))
        )
    return _same_number(actual, expected, tolerance)


def as_builtin(value: Any) -> Any:
    """Return an array as nested lists, and a table as dicts by label. Other values stay."""
    if is_instance(value, "numpy", "ndarray"):
        return value.tolist()
    if is_instance(value, "pandas", "Series") and value.index.is_unique:
        return dict(zip(value.index, value.tolist(), strict=True))
    if is_instance(value, "pandas", "DataFrame") and value.columns.is_unique:
        return {label: as_builtin(column) for label, column in value.items()}
    return value


def _same_number(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    if not isinstance(actual, int | float):
        return False
    if not isinstance(expected, float):
        return bool(actual == expected)
    try:
        return (math.isnan(actual) and math.isnan(expected)) or math.isclose(
            actual, expected, rel_tol=tolerance.relative, abs_tol=tolerance.absolute
        )
    except OverflowError:
        return False


def _same_array(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    import numpy as np

    if not isinstance(actual, np.ndarray):
        return same(actual, expected.tolist(), tolerance)
    if actual.shape != expected.shape:
        return False
    if expected.dtype.kind not in "fc":
        return bool(np.array_equal(actual, expected))
    with np.errstate(all="ignore"):
        return bool(np.allclose(actual, expected, *tolerance, equal_nan=True))
