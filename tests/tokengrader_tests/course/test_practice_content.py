"""What practice.json holds for an instructor's own exercise, and how it is read back."""

import json
import math
from itertools import accumulate

import pytest

from tokencourse.checks import Case, example, practice_file
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.practice_accepts import AnyOf, SetOf
from tokengrader.course.practice import practice_for
from tokengrader.exercises import Exercise, Group

EXAMPLE = example(["a", "low", "er"], returns=[1, 4, 6], hint="Add up the lengths.")


def released(exercise, *examples):
    content = practice_file.dumps({"f": practice_for(exercise, list(examples))})
    json.loads(content, parse_constant=pytest.fail)  # NaN is not JSON
    return practice_file.load(practice_file.entries(content)["f"])


def some_tokens(random):
    for _ in range(10):
        yield (["x" * random.randint(1, 30) for _ in range(4)],)


def token_ends(working):
    def reference(tokens):
        return list(accumulate(map(len, tokens)))

    return Exercise("token_ends", reference, [Group("any", some_tokens)], working=working)


def first_wrong_end(case, answer):
    at = next(at for at, end in enumerate(case.returns) if answer[at] != end)
    return [
        f"Token {at} has {len(case.args[0][at])} characters, so it ends at {case.returns[at]}.",
        f"You have {answer[at]} there.",
        f"That is {answer[at] - case.returns[at]} too many.",
    ]


@pytest.mark.parametrize(
    ("answer", "lines"),
    [
        ([1, 99, 0], ["Token 1 has 3 characters, so it ends at 4.", "You have 99 there."]),
        ((1, 4, -7), ["Token 2 has 2 characters, so it ends at 6.", "You have -7 there."]),
        ([1], ["Token 1 has 3 characters, so it ends at 4."]),
        ([1, 4, 6], []),
        (None, []),
        ({"a": [math.nan]}, ["Token 0 has 1 characters, so it ends at 1."]),
    ],
)
def test_working_follows_the_first_difference_of_any_answer(answer, lines):
    practice = released(token_ends(first_wrong_end), EXAMPLE)
    assert practice.working(EXAMPLE, Outcome(answer)) == lines


def test_every_practice_case_has_working_and_an_error_has_none():
    practice = released(token_ends(first_wrong_end))
    for case in practice.cases:
        assert practice.working(case, Outcome([0]))[1] == "You have 0 there."
        assert practice.working(case, case.run(lambda tokens: 1 / 0)) == []


def test_the_working_for_a_single_value_can_quote_it():
    def compare(case, answer):
        return [f"You chose {answer!r}. The lengths are {list(map(len, case.args[0]))}."]

    exercise = Exercise("longest", lambda t: max(t, key=len), [Group("any", some_tokens)])
    exercise.shows_working(compare)
    shown = example(["a", "low", "er"], returns="low", hint="Compare lengths.")
    assert released(exercise, shown).working(shown, Outcome("lower")) == [
        "You chose 'lower'. The lengths are [1, 3, 2]."
    ]


def test_a_working_function_that_raises_stops_no_release():
    practice = released(token_ends(lambda case, answer: [1 / 0]), EXAMPLE)
    assert practice.cases and practice.working(EXAMPLE, Outcome([0])) == []


def test_a_rare_kind_of_input_is_chosen_though_no_mistake_needs_it():
    def settings(random):
        for _ in range(60):
            yield ({"name": "a", "size": random.randrange(1, 10**9)},)
        yield ({"name": None, "size": random.randrange(1, 10**9)},)

    practice = released(Exercise("size", lambda s: s["size"], [Group("any", settings)]))
    assert len(practice.cases) < 30
    assert any(case.args[0]["name"] is None for case in practice.cases)


@pytest.mark.parametrize(
    ("accepts", "right", "wrong"),
    [
        (AnyOf([{1}, [math.inf]]), [{1}, [math.inf]], [{2}, None]),
        (
            SetOf(frozenset({1}), frozenset({2, 3}), 2),
            [{1}, {1, 3}],
            [{2}, {1, 4}, {1, 2, 3}, [1]],
        ),
    ],
)
def test_a_case_with_several_right_answers_keeps_them(accepts, right, wrong):
    exercise = Exercise("pick", lambda: {1}, practice=lambda _: [Case((), {1}, accepts=accepts)])
    [case] = released(exercise).cases
    assert all(case.passed_by(Outcome(answer)) for answer in right)
    assert not any(case.passed_by(Outcome(answer)) for answer in wrong)


def test_a_file_of_format_1_still_opens_and_a_later_one_is_refused():
    entry = {
        "tolerance": [1e-5, 1e-9],
        "examples": [],
        "tokenizer": "",
        "long_inputs": False,
        "cases": [{"args": ['["list","a","low"]'], "returns": '"low"'}],
        "mistakes": [{"name": "first", "advice": "Look on.", "fails": {"0": {"returns": '"a"'}}}],
    }

    def content(number):
        return json.dumps({"format": number, "exercises": {"f": entry}}).encode()

    practice = practice_file.load(practice_file.entries(content(1))["f"])
    [case] = practice.cases
    assert (case.args, case.returns) == ((["a", "low"],), "low")
    assert practice.mistakes[0].outcome(case) == Outcome("a")
    assert practice.working(case, Outcome("a")) == []
    with pytest.raises(ValueError, match="format 3"):
        practice_file.entries(content(3))
