"""One draw of a question: its text, its key, and the wrong answers that mistakes lead to."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple

from tokengrader.exercises import Exercise
from tokengrader.exercises.exercise import advice_of


class Kind(StrEnum):
    """What a question asks the student to do."""

    TRACE = "trace"  # run an algorithm by hand
    COMPUTE = "compute"
    PREDICT = "predict"  # what a real tokenizer does
    DEBUG = "debug"  # which input shows the bug
    JUDGE = "judge"  # which claim the data supports


class Wrong(NamedTuple):
    """A wrong answer, and the explanation for a student who chooses it."""

    answer: Any
    why: str


@dataclass(frozen=True)
class Draw:
    """One instance of a question: its text, its right answer (`key`), and wrong answers.

    All text is Markdown. Three of `wrong` are shown, so more make a fairer question.
    """

    text: str
    key: Any
    wrong: Sequence[Wrong]
    working: str  # the worked solution
    show: Callable[[Any], str] = str  # writes an answer as an option
    given: Mapping[str, Any] = field(default_factory=dict)  # the input, for a test of the key


class UnsuitableDraw(Exception):
    """This input would make an unclear question, or an easier one. Another is drawn."""


def require(condition: object) -> None:
    """Draw again unless the condition holds."""
    if not condition:
        raise UnsuitableDraw


class Slip:
    """A mistake that amounts to working with other arguments, such as `Slip(why, stride=0)`."""

    def __init__(self, why: str, **arguments: Any) -> None:
        self.why, self.arguments = why, arguments


def wrong_answers(
    right: Exercise | Callable[..., Any],
    given: Mapping[str, Any],
    *slips: Slip,
    part: Callable[[Any], Any] = lambda result: result,
) -> list[Wrong]:
    """Return what an exercise's known mistakes and these slips give, alone and two at a time.

    `given` holds the arguments, in order. `part` picks from a result what the question asks for.
    Pairs matter: if each wrong option were one step from the key, the key would stand out.
    """
    found = []
    for function, made in _ways_to_go_wrong(right, slips):
        arguments = dict(given)
        for slip in made:
            arguments |= slip.arguments
        try:
            answer = part(function(*deepcopy(list(arguments.values()))))
        except (ArithmeticError, LookupError, ValueError):
            continue  # this mistake leads to no answer here
        found.append(Wrong(answer, " Also: ".join(slip.why for slip in made)))
    return found


def _ways_to_go_wrong(
    right: Exercise | Callable[..., Any], slips: Sequence[Slip]
) -> Iterator[tuple[Callable[..., Any], list[Slip]]]:
    """Single mistakes come first, so that an answer gets its simplest explanation."""
    reference = right.reference if isinstance(right, Exercise) else right
    known = right.mistakes if isinstance(right, Exercise) else []
    for mistake in known:
        yield mistake, [Slip(advice_of(mistake))]
    for slip in slips:
        yield reference, [slip]
    for one, other in combinations(slips, 2):
        if one.arguments.keys().isdisjoint(other.arguments):
            yield reference, [one, other]
    for mistake in known:
        for slip in slips:
            yield mistake, [Slip(advice_of(mistake)), slip]
