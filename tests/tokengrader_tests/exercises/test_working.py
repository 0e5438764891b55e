"""The working that a verdict shows at the first step that differs."""

import math

import numpy as np
import pytest

from tokencourse.checks import Case
from tokencourse.checks.outcome import Outcome
from tokengrader.exercises.bpe import TRAIN_BPE
from tokengrader.exercises.byte_level import TRAIN_BYTES, TRAIN_FAST
from tokengrader.exercises.embeddings import SKIPGRAM_STEP
from tokengrader.exercises.multilingual import HELD_OUT_COUNTS, TRAINING_MIX
from tokengrader.exercises.subword_models import EXPECTED_COUNTS, TRAIN_WORDPIECE, VITERBI

WITH_STEPS = [
    *(TRAIN_BPE, TRAIN_BYTES, TRAIN_FAST, TRAIN_WORDPIECE, VITERBI, EXPECTED_COUNTS),
    *(SKIPGRAM_STEP, TRAINING_MIX, HELD_OUT_COUNTS),
]
with_steps = pytest.mark.parametrize("exercise", WITH_STEPS, ids=lambda exercise: exercise.name)
GARBAGE = [
    *(
        None,
        7,
        math.nan,
        "x\n" * 9999,
        b"\xff",
        {1},
        {},
        {"a": "\x1b"},
        [],
        [None],
        [[]],
        ["\ud800"],
    ),
    *([("a",) * 999] * 999, [10**5000], np.ones((2, 2, 2)), np.full((2, 2, 2), 1e308) * -1),
]


def small_cases(exercise):
    return [c for group in exercise.cases().values() for c in group if len(c.arguments) < 1500]


def working(exercise, args, answer):
    return exercise.working_for(Case(args, exercise.reference(*args)), Outcome(answer))


@with_steps
def test_every_wrong_value_of_a_known_mistake_gets_a_few_short_lines(exercise):
    shown = 0
    for mistake in exercise.mistakes:
        for case in small_cases(exercise):
            outcome = case.run(mistake)
            lines = exercise.working_for(case, outcome)
            is_wrong = not outcome.raised and not case.is_right(outcome.value, exercise.tolerance)
            assert bool(lines) == is_wrong, (mistake.__name__, case.args)
            assert len(lines) <= 10 and all(len(line) <= 160 for line in lines), lines
            shown += is_wrong
    assert shown >= 5


@with_steps
def test_any_value_is_safe(exercise, recwarn):
    for case in small_cases(exercise)[:4]:
        for value in GARBAGE:
            lines = exercise.working_for(case, Outcome(value))
            assert len(lines) <= 10 and all(x.isprintable() and len(x) <= 201 for x in lines)
    assert not recwarn  # nbgrader gives no points to a cell that writes to stderr


def test_the_verdict_holds_the_working():
    assert "highest counts" in str(TRAIN_BPE.assess(TRAIN_BPE.mistakes[0], 1))


@pytest.mark.parametrize(
    ("second", "remark"),
    [
        ([("w", "e")], "you chose ('w', 'e'), whose count is 2; expected ('lo', 'w')"),
        ([["o", "w"]], "you chose ['o', 'w'], which the words do not hold; expected ('lo', 'w')"),
        ([], "you stopped there, expected ('lo', 'w')"),
    ],
)
def test_a_trainer_shows_the_counts_at_the_first_wrong_merge(second, remark):
    args = {tuple("low"): 5, tuple("lowe"): 2}, 2
    assert working(TRAIN_BPE, args, [("l", "o"), *second]) == [
        "Merge 2 is the first that differs.",
        "  words by then: ('lo', 'w') × 5, ('lo', 'w', 'e') × 2",
        "  highest counts: ('lo', 'w') 7, ('w', 'e') 2",
        f"  {remark}",
    ]


def test_ties_and_extra_merges_are_told_apart():
    assert (
        "'cd', which loses the tie" in working(TRAIN_WORDPIECE, ({"ab": 1, "cd": 1}, 1), ["cd"])[3]
    )
    merges = [(b"a", b"b"), (b"ab", b"c")]
    assert "no pair is left" in working(TRAIN_BYTES, ({b"ab": 1}, 5), merges)[0]
    assert "merges to make is 1" in working(TRAIN_BYTES, ({b"abc": 1}, 1), merges)[0]


def test_viterbi_shows_the_candidates_where_the_path_falls_behind():
    args = "xabc", {"a": -1.0, "b": -1.0, "c": -1.0, "ab": -3.0}
    assert working(VITERBI, args, ["x", "ab", "c"]) == [
        "Your path first falls behind at position 3. The ways to get there:",
        "  from position 2 (best total -14), add 'b' (-1): -15  (best)",
        "  from position 1 (best total -13), add 'ab' (-3): -16  (yours)",
        "The best total at each position, from 0: 0, -13, -14, -15, -16",
    ]


def test_expected_counts_show_the_forward_and_backward_sums():
    args = {"ab": 3, "a": 1}, {"a": 0.5, "b": 0.2, "ab": 0.3}
    assert working(EXPECTED_COUNTS, args, {"a": 1.25})[1:] == [
        "  forward sums:  1, 0.5, 0.4",
        "  backward sums: 0.4, 0.2, 1",
        "  its share at position 0: forward × probability × backward / total",
        "    = 1 × 0.5 × 0.2 / 0.4 = 0.25",
        "  frequency × shares: 3 × (0.25)",
        "    = 0.75; other words add 1",
    ]


def test_a_skipgram_step_shows_the_error_and_the_move():
    inputs, outputs = np.array([[2.0, 0.0], [1.0, 1.0]]), np.array([[1.0, 1.0], [0.0, 4.0]])
    assert working(SKIPGRAM_STEP, (inputs, outputs, 0, 1, [], 0.5), (inputs, outputs)) == [
        "Row 0 of inputs is the first that differs.",
        "  context word 1: dot product 0, probability 0.5, error -0.5",
        "  the row's gradient is [0, -2]",
        "  so it should move by  [0, 1]",
        "  yours moved by        [0, 0]",
    ]


def test_a_training_mix_shows_each_quota():
    args = {"English": ["ab"], "Greek": ["γ"]}, {"English": 0.5, "Greek": 0.5}, 6
    assert working(TRAINING_MIX, args, ["ab", "ab", "γ"]) == [
        "Line 4 is the first that differs.",
        "  characters by then, of each quota: English 4 of 3, Greek 1 of 3",
        "  you stopped there, expected 'γ'",
    ]
