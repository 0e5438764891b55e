"""Put a failed case into words: the call, what came back, and what was expected."""

import math
import unicodedata
from collections.abc import Iterator
from typing import Any

from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance, as_builtin, same
from tokencourse.checks.outcome import Outcome, Raised
from tokencourse.checks.wire import is_instance

WIDTH = 200
CALL_WIDTH = 1200
SPACE = "␣"


def explain(name: str, case: Case, outcome: Outcome, tolerance: Tolerance) -> list[str]:
    """Return lines that show a failed call, what it did, and what was expected."""
    lines = [call_text(name, case), *_what_happened(case, outcome, tolerance)]
    if not (case.raises or outcome.raised or outcome.problem):
        lines += _look_alikes(outcome.value, case.expected)
    if any(SPACE in line for line in lines[1:]):
        lines.append(f"({SPACE} stands for a space)")
    return lines


def call_text(name: str, case: Case) -> str:
    """Return the call as code to paste into a cell, or in short if it is too long for that."""
    if case.size < 3 * CALL_WIDTH:
        call = f"{name}({', '.join(map(_as_code, case.args))})"
        if len(call) <= CALL_WIDTH:
            return call
    return f"{name}({', '.join(show(argument, space=' ') for argument in case.args)})"


def _as_code(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_code(k)}: {_as_code(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_code, value))}]"
    if isinstance(value, tuple):
        comma = "," if len(value) == 1 else ""
        return f"({', '.join(map(_as_code, value))}{comma})"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(_as_code, value))) + "}" if value else "set()"
    if is_instance(value, "numpy", "ndarray"):
        dtype = "" if value.dtype in (float, int) else f", dtype='{value.dtype}'"
        if not value.size:
            return f"np.zeros({value.shape}, dtype='{value.dtype}')"
        return f"np.array({_as_code(value.tolist())}{dtype})"
    if is_instance(value, "pandas", "DataFrame"):
        columns = {label: column.tolist() for label, column in value.items()}
        return f"pd.DataFrame({_as_code(columns)}, index={_as_code(value.index.tolist())})"
    if is_instance(value, "numpy", "generic"):
        return _as_code(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, str) and not unicodedata.is_normalized("NFKC", value):
        return ascii(value)  # or it would look like another string, and a paste might change it
    return printable(repr(value), CALL_WIDTH)


def is_unsolved(outcome: Outcome, name: str) -> bool:
    """Did the call end at the `raise NotImplementedError()` of this function's own stub?"""
    raised = outcome.raised
    return bool(raised and raised.classes[0] == "NotImplementedError" and raised.function == name)


def calls_unsolved(outcome: Outcome) -> bool:
    """Did the call end at the stub of any exercise?"""
    raised = outcome.raised
    return bool(raised and is_unsolved(outcome, raised.function) and raised.function)


def printable(text: str, limit: int = WIDTH) -> str:
    """Return the text as one short line, with escapes for what cannot be printed."""
    line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:limit])
    return line + "…" if len(text) > limit else line


def show(value: Any, space: str = SPACE) -> str:
    """Return a value as `repr` does, but cut short, and with the spaces in strings made visible."""
    text = ""
    for part in _parts(value, space):
        text += part
        if len(text) > WIDTH:
            return text[:WIDTH] + "…"
    return text


def _what_happened(case: Case, outcome: Outcome, tolerance: Tolerance) -> list[str]:
    if outcome.problem:
        return [f"it {printable(outcome.problem)}"]
    wanted = f"it to raise {case.raises.__name__}" if case.raises else show(case.expected)
    expected = f"expected {wanted}" + (f" (from {case.oracle})" if case.oracle else "")
    if outcome.raised:
        return [*_error_lines(outcome.raised), expected]
    if case.only_changed_arguments(outcome, tolerance):
        return ["returned the right answer, but changed its argument. Work on a copy."]
    if case.accepts and _is_large_set(case.expected) and _is_large_set(outcome.value):
        # The start of one right answer among many would look just like the start of this one.
        return [f"returned a set of {len(outcome.value)} items, which is not accepted"]
    returned = f"returned {show(outcome.value)}"
    if outcome.value is None and case.expected is not None:
        returned += " (is a `return` missing?)"
    if len(returned + expected) < 76:
        return [f"{returned}, {expected}"]
    if case.raises or same(outcome.value, case.expected, tolerance):
        return [returned, expected]
    return [returned, expected, *_first_difference(outcome.value, case.expected, tolerance, "")]


def _is_large_set(value: Any) -> bool:
    return isinstance(value, set | frozenset) and len(show(value)) > WIDTH


def _look_alikes(actual: Any, expected: Any) -> list[str]:
    """Return the code points of the first two strings that differ, if they look the same."""
    for got, wanted in zip(_strings(actual), _strings(expected), strict=False):
        if got != wanted:
            at = next(i for i in range(len(got) + 1) if got[i : i + 1] != wanted[i : i + 1])
            if _looks(got) != _looks(wanted):
                break
            one, other = (
                " ".join(f"U+{ord(c):04X}" for c in text[at : at + 4]) or "nothing"
                for text in (got, wanted)
            )
            return [f"the code points differ, from character {at}: {one}, expected {other}"]
    return []


def _looks(text: str) -> str:
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return "".join(visible).replace("▁", "_")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value:
            yield from _strings(item)


def _error_lines(raised: Raised) -> list[str]:
    function = printable(raised.function)
    if raised.classes[0] == "NotImplementedError" and function:
        return [f"it calls {function}, which is not attempted yet. Solve that one first."]
    lines = [printable(f"raised {raised.classes[0]}: {raised.message}".removesuffix(": "))]
    if raised.line:
        lines.append(f"in {function}, at: {printable(raised.line)}")
    return lines


def _first_difference(actual: Any, expected: Any, tolerance: Tolerance, path: str) -> list[str]:
    where = f"at {path}" if path else "in the result"
    shapes = getattr(actual, "shape", None), getattr(expected, "shape", None)
    if None not in shapes and shapes[0] != shapes[1]:
        return [f"{where}: the shape is {shapes[0]}, expected {shapes[1]}"]
    actual, expected = as_builtin(actual), as_builtin(expected)
    if isinstance(actual, dict) and isinstance(expected, dict):
        if missing := [key for key in expected if key not in actual]:
            return [f"{where}: the key {show(missing[0])} is missing"]
        if extra := [key for key in actual if key not in expected]:
            return [f"{where}: the key {show(extra[0])} should not be there"]
        places = list(expected)
    elif isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        places = list(range(min(len(actual), len(expected))))
    elif type(actual) is type(expected) and isinstance(actual, str | bytes) and len(actual) > 40:
        at = next(i for i in range(len(actual) + 1) if actual[i : i + 1] != expected[i : i + 1])
        got, wanted = show(actual[at : at + 20]), show(expected[at : at + 20])
        return [f"first difference at {path}[{at}:]: {got}, expected {wanted}"]
    elif path:
        return [f"first difference {where}: {show(actual)}, expected {show(expected)}"]
    else:
        return []
    for place in places:
        got, wanted = actual[place], expected[place]
        if not same(got, wanted, tolerance):
            inner = f"{path}[{show(place)}]"
            if len(show(got) + show(wanted)) < 60:
                return [f"first difference at {inner}: {show(got)}, expected {show(wanted)}"]
            return _first_difference(got, wanted, tolerance, inner)
    if len(actual) == len(expected):
        return [f"{where}: the values agree, but the type does not"]
    return [f"{where}: the length is {len(actual)}, expected {len(expected)}"]


def _parts(value: Any, space: str) -> Iterator[str]:
    if isinstance(value, str | bytes):
        yield repr(value[: WIDTH + 1]).replace(" ", space)
    elif isinstance(value, dict):
        yield "{"
        for number, (key, item) in enumerate(value.items()):
            if number:
                yield ", "
            yield show(key, space) + ": "
            yield from _parts(item, space)
        yield "}"
    elif isinstance(value, list | tuple):
        yield "[" if isinstance(value, list) else "("
        for number, item in enumerate(value):
            if number:
                yield ", "
            yield from _parts(item, space)
        yield "]" if isinstance(value, list) else ",)" if len(value) == 1 else ")"
    elif isinstance(value, set | frozenset) and value:
        yield "{" + ", ".join(sorted(show(item, space) for item in value)) + "}"
    elif is_instance(value, "numpy", "ndarray") and not 0 < value.size <= 24:
        yield f"<array of shape {value.shape}>"
    elif (builtin := as_builtin(value)) is not value:
        yield f"{type(value).__name__.removeprefix('nd')}({show(builtin, space)})"
    elif isinstance(value, float):
        yield repr(float(f"{value:.8g}"))
    else:
        yield printable(repr(value))
