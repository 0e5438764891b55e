"""What is said of a failure is true, and can be acted on."""

import math

import numpy as np
import pandas as pd
import pytest

from tokencourse.checks import Case, Tolerance, speed, wire
from tokencourse.checks.compare import EXACT, same
from tokencourse.checks.explain import call_text
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.results import Results

LISTS = [[], [1, 2], [7, 3, 5], [9, 4, 6, 8]]


def results(function, cases=None, **options):
    cases = cases or [Case((items,), items) for items in LISTS]
    return Results("f", cases, {c: c.run(function) for c in cases}, Tolerance(), **options)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x[::-1], "in reverse order"),
        (lambda x: sorted(x), "the right items in another order"),
        (lambda x: [3 * n for n in x], "3 times the right one"),
        (lambda x: [-n for n in x], "the wrong sign"),
        (lambda x: [n + 1 for n in x], "too high by 1"),
        (lambda x: [math.nan for _ in x], "holds nan"),
        (lambda x: x[:-1], "lacks its last item"),
        (lambda x: [0] * (len(x) - 1), "one item short"),
        (lambda x: list(map(str, x)), "holds text, and should hold numbers"),
        (lambda x: x or None, "Only calls with an empty argument fail"),
        (lambda x: [list(x), x.clear()][0], "The only fault is that an argument is changed"),
    ],
)
def test_the_difference_is_described(function, words):
    assert words in " ".join(results(function).remarks())


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: "?" * (len(x) + 1), "one character too long"),
        (lambda x: x[:-1], "last character"),
    ],
)
def test_a_string_is_measured_in_characters(function, words):
    [remark] = results(function, [Case((x,), x) for x in ("ab", "cde", "fghi")]).remarks()
    assert words in remark


def test_a_fault_that_shows_by_itself_is_named_beside_another():
    cases = [Case(([1, 2],), 3), Case(([5, 9],), 14), Case(([],), raises=ValueError)]
    assert "accepts inputs that should be refused" in results(len, cases).remarks()[0]
    assert "changes an argument" in results(list.pop, cases).remarks()[0]


def test_a_likeness_in_one_case_is_not_claimed_for_all():
    assert results(lambda x: x[::-1] if len(x) == 2 else [n * n for n in x]).remarks() == []


def test_one_swapped_pair_is_not_called_reversed():
    [remark] = results(lambda x: x[::-1] if len(x) == 2 else x).remarks()
    assert remark.endswith("has the right items in another order.")


def test_an_error_that_is_returned():
    found = results(lambda x: ValueError(x), [Case((0,), raises=ValueError)])
    assert found.failure()[1] == "it returned a ValueError, and did not raise it"


def test_an_ordinary_case_comes_before_an_empty_one():
    assert results(lambda x: 0).failure()[0] == "f([1, 2])"


@pytest.mark.parametrize(
    "argument",
    [
        {f"word{n}": (n, b"\xff") for n in range(25)},
        np.linspace(0, 1, 30).reshape(5, 6),
        np.zeros((0, 3), int),
        pd.DataFrame({"a": [1, 2]}, index=["x", "y"]),
        [math.inf, 1 / 3, set(), {"e\u0301\u2028"}, ("a",)],
    ],
)
def test_the_call_can_be_pasted(argument):
    pasted = eval(call_text("f", Case((argument,))), {"f": lambda x: x, "np": np, "pd": pd})
    assert same(pasted, argument, EXACT)


def test_look_alikes_are_shown_by_their_code_points():
    lines = results(lambda: ["e\u0301"], [Case((), ["é"])]).failure()
    assert lines[-1].endswith("U+0065 U+0301, expected U+00E9")


def test_ids_are_shown_as_text():
    lines = results(lambda _: [1, 0], [Case(({"a": 0, "b": 1},), [1, 1])]).failure()
    assert lines[-1] == "as text, from [0]: ['b', 'a'], expected ['b', 'b']"


def test_a_type_that_can_break_a_caller_is_named_but_passes():
    for got, wanted, words in [(["a"], ("a",), "a list"), (np.ones(2), [1, 1], "floats")]:
        found = results(lambda got=got: got, [Case((), wanted)])
        assert not found.failed and f"returns {words} where" in found.remarks()[0]
        assert results(lambda wanted=wanted: wanted, [Case((), wanted)]).remarks() == []


@pytest.mark.parametrize(("power", "is_slow"), [(1, False), (2, True)])
def test_time_that_grows_too_fast_is_mentioned(power, is_slow):
    def run(case):
        return Outcome(seconds=(len(case.args[0]) / 4000) ** power)

    assert bool(speed.slow_growth(run, [Case((["a", "b"], 5))])) == is_slow


@pytest.mark.parametrize(
    "argument",
    [
        [("a", "b"), ("b", "c")],
        [("low", 5)],
        [["a"], []],
        [b"a"],
        [None, 1],
        [{"role": "user"}],
        [0.5],
        {("a", "b"): 2},
        {"a": [1]},
        {"a": "b"},
        {3: b"a"},
    ],
    ids=str,
)
def test_any_list_or_dict_is_lengthened_with_items_of_its_kind(argument):
    def kinds(items):
        return set(map(type, items))

    def run(case):
        [grown] = wire.decode(case.arguments)
        assert kinds(grown) == kinds(argument)
        return Outcome(seconds=(len(grown) / 4000) ** 2)

    assert speed.slow_growth(run, [Case((argument,))])
