"""Two forms of question that many chapters use."""

import inspect
from collections.abc import Callable, Mapping
from itertools import combinations
from random import Random
from typing import Any

from tokengrader.exercises.exercise import advice_of
from tokengrader.questions.draws import Draw, Wrong, require

INPUTS_TRIED = 16
CLEAR_DIFFERENCE = 1.05  # two figures that are closer cannot be compared without a calculator


def debugging(
    buggy: Callable[..., Any],
    right: Callable[..., Any],
    new_input: Callable[[], tuple[Any, ...]],
    mistake: Callable[..., Any],
) -> Draw:
    """Return a question that asks which call shows the bug in `buggy`.

    Students see the source of `buggy`, so its docstring should say what it is meant to do.
    `mistake` is the known mistake whose advice explains the bug.
    """

    def show(arguments: tuple[Any, ...]) -> str:
        return f"`{buggy.__name__}({', '.join(map(repr, arguments))})`"

    inputs = [new_input() for _ in range(INPUTS_TRIED)]
    failing = [arguments for arguments in inputs if buggy(*arguments) != right(*arguments)]
    require(failing)
    key = failing[0]
    return Draw(
        f"This function has a bug.\n\n```\n{inspect.getsource(buggy)}```\n\n"
        "Which call returns a wrong result?",
        key,
        [
            Wrong(arguments, f"This call returns `{buggy(*arguments)!r}`, which is right.")
            for arguments in inputs
            if arguments not in failing
        ],
        f"It returns `{buggy(*key)!r}`, and should return `{right(*key)!r}`. {advice_of(mistake)}",
        show,
        {"buggy": buggy},
    )


def comparing(
    random: Random,
    text: str,
    measures: Mapping[str, Mapping[str, float]],
    formulas: str,
    given: Mapping[str, Any],
) -> Draw:
    """Return a question that asks which of several comparisons is true.

    `measures` holds each name's figure, under a claim that the first name's is the lower, such as
    "{} needs fewer tokens than {}". `formulas` begins the worked solution.
    """
    true = [
        (claim, *sorted(names, key=figures.__getitem__))
        for claim, figures in measures.items()
        for names in combinations(figures, 2)
    ]
    true = [(c, low, high) for c, low, high in true if _is_clear(measures[c], low, high)]
    require(true)
    key = random.choice(true)

    def figures_for(claim: str, *names: str) -> str:
        figures = (f"{_rounded(measures[claim][name])} for {name}" for name in names)
        return f"The figures are {' and '.join(figures)}."

    # Never a claim beside its opposite: one of those two would have to be the key.
    reversed_claims = [(c, high, low) for c, low, high in true if (c, low, high) != key]
    return Draw(
        f"{text}\n\nWhich claim is true?",
        key,
        [
            Wrong(each, f"It is the other way round. {figures_for(*each)}")
            for each in reversed_claims
        ],
        f"{formulas} {figures_for(*key)}",
        lambda each: each[0].format(*each[1:]) + ".",
        given,
    )


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def _is_clear(figures: Mapping[str, float], low: str, high: str) -> bool:
    gap = figures[high] - figures[low]
    return gap > 0 and gap >= (CLEAR_DIFFERENCE - 1) * abs(figures[low])
