"""Say what the failing cases have in common. Each remark is a fact that holds for all of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tokencourse.checks import wire
from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance, as_builtin, same
from tokencourse.checks.outcome import Outcome

Pairs = list[tuple[Any, Any]]  # what was returned, and what was expected
KINDS = {str: "text", bytes: "bytes", int: "numbers", float: "numbers", type(None): "None"}


def describe(
    outcomes: Mapping[Case, Outcome], failed: list[Case], tolerance: Tolerance
) -> list[str]:
    """Return at most two remarks: on which cases fail, and on how the results differ."""
    valued = [c for c in failed if not (c.raises or outcomes[c].raised or outcomes[c].problem)]
    # What a function returns may be huge, and then there is nothing to say of it.
    sizes = ((len(wire.encode(outcomes[c].value)), len(wire.encode(c.expected))) for c in valued)
    if any(got > 10 * wanted + 2000 for got, wanted in sizes):
        valued = []
    pairs = [(_plain(outcomes[case].value), _plain(case.expected)) for case in valued]
    remarks = [_which_cases(outcomes, failed, tolerance) or _one_of_the_faults(outcomes, failed)]
    if pairs and not any(same(got, wanted, tolerance) for got, wanted in pairs):
        subject = "the result" if len(valued) == len(failed) else "a result that comes back"
        if how := _how(pairs, tolerance, subject):
            remarks.append(f"In every failing case, {how}.")
    return [remark for remark in remarks if remark]


def loose_type(outcomes: Mapping[Case, Outcome]) -> str:
    """Say how accepted answers have a type that can break a caller, in words that follow "it"."""
    pairs = [(o.value, c.expected) for c, o in outcomes.items() if c.size < 2000 and not c.raises]
    for got, wanted in pairs:
        is_key = (
            isinstance(wanted, tuple) and wanted and all(type(x) in (str, bytes) for x in wanted)
        )
        if is_key and isinstance(got, list):
            return (
                "returns a list where a tuple is expected. A list cannot be a key of a dict, "
                "and never equals a tuple"
            )
    wanted_types = {type(leaf) for _, wanted in pairs for leaf in _leaves(_plain(wanted))}
    got_types = {type(leaf) for got, _ in pairs for leaf in _leaves(_plain(got))}
    if wanted_types == {int} and float in got_types:
        return "returns floats where integers are expected. A float cannot be used as an index"
    return ""


def _which_cases(outcomes: Mapping[Case, Outcome], failed: list[Case], tolerance: Tolerance) -> str:
    raised = [outcomes[case].raised for case in failed]
    if any(outcomes[case].problem for case in failed) or len(failed) == len(outcomes):
        return ""
    if all(case.only_changed_arguments(outcomes[case], tolerance) for case in failed):
        return "Every result is right. The only fault is that an argument is changed."
    if all(case.raises for case in failed):
        opening = "Only inputs that should be refused fail"
        if all(raised):
            return f"{opening}: they raise another kind of error than the exercise asks for."
        return f"{opening}: the check for them is missing, or lets some through."
    if all(error and error.line.startswith("raise") for error in raised):
        return "Every failing case is a valid input that your own `raise` refuses."
    if all(case.has_empty_argument for case in failed):
        return "Only calls with an empty argument fail."
    return ""


def _one_of_the_faults(outcomes: Mapping[Case, Outcome], failed: list[Case]) -> str:
    """Name a fault that shows by itself, whatever else is wrong."""
    refused = [case for case in outcomes if case.raises]
    if any(outcomes[case].mutated for case in failed):
        return "One fault is that it changes an argument."
    if refused and not any(outcomes[case].raised or outcomes[case].problem for case in refused):
        return "One fault is that it accepts inputs that should be refused."
    return ""


def _how(pairs: Pairs, tolerance: Tolerance, subject: str) -> str:
    def always(test: Callable[[Any, Any], Any]) -> bool:
        try:
            return all(test(got, wanted) for got, wanted in pairs)
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return False  # the values are not of the shape that the test is about

    def alike(got: Any, wanted: Any) -> bool:
        return same(got, wanted, tolerance)

    unit = _unit(pairs)
    tests: dict[str, Callable[[Any, Any], Any]] = {
        "is None: some path through the function ends without a `return`": lambda g, _: g is None,
        "holds nan, which comes from 0 / 0, 0 * inf or inf - inf": lambda g, w: (
            _has_nan(g) and not _has_nan(w)
        ),
        "is right, but wrapped in one more list": lambda g, w: alike(g, [w]),
        "should be inside a list": lambda g, w: alike([g], w),
        "is empty": lambda g, _: len(g) == 0,
        "is right, but in reverse order": lambda g, w: (
            (len(pairs) > 1 or len(w) > 2) and alike(g[::-1], w)  # one swapped pair may be chance
        ),
        "is right, but its rows and columns are swapped": lambda g, w: alike(_transposed(g), w),
        "has its keys and values swapped": lambda g, w: alike({v: k for k, v in g.items()}, w),
        "has the right items in another order": lambda g, w: (
            type(g) is type(w) is list and Counter(map(repr, g)) == Counter(map(repr, w))
        ),
        f"holds only the first {unit}": lambda g, w: len(pairs) > 2 and alike(g, _cut(w, 0, 1)),
        f"lacks its last {unit}": lambda g, w: alike(g, _cut(w, 0, -1)),
        f"lacks its first {unit}": lambda g, w: alike(g, _cut(w, 1, None)),
        f"has one {unit} too many, at the end": lambda g, w: alike(_cut(g, 0, -1), w),
        f"has one {unit} too many, at the start": lambda g, w: alike(_cut(g, 1, None), w),
        "is right as far as it goes, but stops early": lambda g, w: alike(g, _cut(w, 0, len(g))),
        "starts right, but goes on too long": lambda g, w: alike(_cut(g, 0, len(w)), w),
        "has empty items that should not be there": lambda g, w: (
            isinstance(g, list) and alike([x for x in g if x not in ("", b"", [])], w)
        ),
        "has the right values, but lacks some keys": lambda g, w: alike(
            g, {k: w[k] for k, _ in g.items()}
        ),
        "has keys that should not be there": lambda g, w: alike({k: g[k] for k, _ in w.items()}, w),
        "has the right values, but is nested or shaped differently": lambda g, w: (
            not isinstance(w, dict) and alike(_leaves(g), _leaves(w))
        ),
        "differs only in its spaces": lambda g, w: g.split() == w.split(),
        "differs only in upper and lower case": lambda g, w: repr(g).lower() == repr(w).lower(),
    }
    found = next((words for words, test in tests.items() if always(test)), "")
    found = found or _other_kind(pairs) or _arithmetic(pairs)
    if found:
        return f"{subject} {found}"
    if always(lambda g, w: len(g) == len(w) == 2 and type(g) is type(w) is list) and len(pairs) > 2:
        for at, (wrong, right) in enumerate([("first", "second"), ("second", "first")]):
            if all(alike(got[1 - at], wanted[1 - at]) for got, wanted in pairs):
                part = f"the {wrong} part"
                inner = _how([(got[at], wanted[at]) for got, wanted in pairs], tolerance, part)
                return f"the {right} part is right, and {inner or f'{part} is wrong'}"
    for extra, words in [(-1, f"one {unit} short"), (1, f"one {unit} too long")]:
        if len(pairs) > 2 and always(lambda g, w: len(g) == len(w) + extra):  # noqa: B023
            return f"{subject} is {words}"
    return ""


def _unit(pairs: Pairs) -> str:
    """Return the word for one part of the expected results."""
    kinds = {type(wanted) for _, wanted in pairs}
    if kinds == {str}:
        return "character"
    return "byte" if kinds == {bytes} else "item"


def _other_kind(pairs: Pairs) -> str:
    got, wanted = (
        {KINDS.get(type(x)) for pair in pairs for x in _leaves(pair[at])} for at in (0, 1)
    )
    if len(got) == len(wanted) == 1 and got != wanted and None not in got | wanted:
        return f"holds {got.pop()}, and should hold {wanted.pop()}"
    return ""


def _arithmetic(pairs: Pairs) -> str:
    """Find one rule that turns every expected number into the returned one."""
    numbers: Pairs = []
    for got, wanted in pairs:
        if isinstance(got, dict) and isinstance(wanted, dict) and got.keys() == wanted.keys():
            got = {key: got[key] for key in wanted}
        elif isinstance(got, dict) or isinstance(wanted, dict):
            return ""
        if len(_leaves(got)) != len(_leaves(wanted)):
            return ""
        numbers += zip(_leaves(got), _leaves(wanted), strict=True)
    numbers = [(g, w) for g, w in numbers if not (g == w and w in (math.inf, -math.inf))]
    if not all(type(x) in (int, float) and abs(x) < 1e100 for pair in numbers for x in pair):
        return ""
    if len({w for _, w in numbers if w}) < 3 or all(g == w for g, w in numbers):
        return ""  # too few to tell a rule from chance
    got, wanted = max(numbers, key=lambda pair: abs(pair[1]))
    factor, offset = got / wanted, got - wanted
    rules: dict[str, Callable[[float], float]] = {
        "has the wrong sign": lambda w: -w,
        f"is {factor:.6g} times the right one": lambda w: w * factor,
        f"is too {'high' if offset > 0 else 'low'} by {abs(offset):.6g}": lambda w: w + offset,
        "is 1 divided by the right one": lambda w: 1 / w if w else 0,
        "is 1 minus the right one": lambda w: 1 - w,
        "is rounded down to whole numbers": math.floor,
        "is cut to whole numbers": math.trunc,
    }
    rules |= {f"is rounded to {n} decimal places": _rounding(n) for n in range(5)}
    for words, rule in rules.items():
        if all(math.isclose(g, rule(w), rel_tol=1e-5, abs_tol=1e-9) for g, w in numbers):
            return words
    return ""


def _rounding(places: int) -> Callable[[float], float]:
    return lambda number: round(number, places)


def _plain(value: Any) -> Any:
    value = as_builtin(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _leaves(value: Any) -> list[Any]:
    def walk(part: Any) -> Iterator[Any]:
        if isinstance(part, list | dict):
            for item in part.values() if isinstance(part, dict) else part:
                yield from walk(item)
        else:
            yield part

    return list(walk(value))


def _has_nan(value: Any) -> bool:
    return any(isinstance(leaf, float) and math.isnan(leaf) for leaf in _leaves(value))


def _cut(value: Any, start: int, end: int | None) -> Any:
    return dict(list(value.items())[start:end]) if isinstance(value, dict) else value[start:end]


def _transposed(rows: Any) -> Any:
    if isinstance(rows, dict):
        return {
            inner: {key: rows[key][inner] for key in rows}
            for inner in next(iter(rows.values()), ())
        }
    return [list(column) for column in zip(*rows, strict=True)]
