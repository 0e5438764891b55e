"""What a function did on an exercise's cases, and what to tell its author."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import tokencourse
from tokencourse.checks import differences, speed
from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance, as_builtin, same
from tokencourse.checks.explain import explain, show
from tokencourse.checks.outcome import Outcome
from tokencourse.errors import CourseError

READABLE = 900  # bytes of arguments
SMALL = 2000  # the same, for a case that is cheap to run many times
# These come from a typing slip or a stub, never from a misunderstanding.
SLIPS = {"NameError", "NotImplementedError", "RecursionError"}


class KnownMistake(NamedTuple):
    """A common wrong answer: its name, the advice for it, and what it does on a case."""

    name: str
    advice: str
    outcome: Callable[[Case], Outcome]


@dataclass(frozen=True, eq=False)
class Results:
    """What a function did on each case. `outcomes` lacks the cases after a stopped call."""

    name: str
    cases: Sequence[Case]
    outcomes: Mapping[Case, Outcome]
    tolerance: Tolerance
    tokenizer: str = ""  # whose ids the function returns
    long_inputs: bool = False  # it must keep up with a long list of words or ids
    mistakes: Sequence[KnownMistake] = ()  # to compare it with

    @cached_property
    def failed(self) -> list[Case]:
        return [
            c for c, outcome in self.outcomes.items() if not c.passed_by(outcome, self.tolerance)
        ]

    @property
    def case_to_show(self) -> Case:
        """Return a small failing case, and an ordinary one before one that is empty or refused."""

        def oddness(case: Case) -> tuple[bool, bool, bool, int]:
            only_changed = case.only_changed_arguments(self.outcomes[case], self.tolerance)
            unusual = case.has_empty_argument or bool(case.raises)
            return case.size > READABLE, only_changed, unusual, case.size

        return min(self.failed, key=oddness)

    def failure(self) -> list[str]:
        """Return `case_to_show` in words: the call, its result and the expected one."""
        case = self.case_to_show
        lines = explain(self.name, case, self.outcomes[case], self.tolerance)
        return lines + self._ids_as_text(case, as_builtin(self.outcomes[case].value))

    def remarks(self) -> list[str]:
        """Return what the failures have in common; or, of a right answer, what could be better."""
        if self.failed:
            return differences.describe(self.outcomes, self.failed, self.tolerance)
        remarks = speed.slow_call(self.outcomes)
        if self.loose_type:
            remarks.insert(0, f"This passes, but it {self.loose_type}, so a caller may fail.")
        return remarks

    @cached_property
    def loose_type(self) -> str:
        """How a right answer's type could break a caller, such as a list for a tuple. Or empty."""
        return "" if self.failed else differences.loose_type(self.outcomes)

    def match(self, mistake: Callable[[Case], Outcome]) -> bool:
        """Does `mistake` fail the same cases in the same way, and pass the others?"""
        errors = {case: o.raised.classes[0] for case, o in self.outcomes.items() if o.raised}
        # Any typing slip crashes on nearly every case, so that alone is no likeness.
        if len(errors) > 0.6 * len(self.outcomes) and not all(
            (theirs := mistake(case).raised) and theirs.classes[0] == error
            for case, error in errors.items()
            if case in self.failed
        ):
            return False
        return all(
            not case.passed_by(mistake(case), self.tolerance)
            and fail_alike(self.outcomes[case], mistake(case), self.tolerance)
            for case in sorted(self.failed, key=lambda case: case.size)
        ) and all(
            case.passed_by(mistake(case), self.tolerance)
            for case in self.outcomes
            if case not in self.failed
        )

    def _ids_as_text(self, case: Case, got: Any) -> list[str]:
        wanted = case.expected
        if not (_are_ids(got) and _are_ids(wanted) and got and wanted) or same(got, wanted):
            return []
        at = next(i for i in range(len(got) + 1) if list(got[i : i + 1]) != list(wanted[i : i + 1]))
        start = max(0, at - 2)
        # An id may have no piece, and a browser has no tokenizers.
        with suppress(LookupError, ValueError, CourseError, ImportError):
            pieces = [[self._piece(case, i) for i in ids[start : at + 6]] for ids in (got, wanted)]
            return [f"as text, from [{start}]: {show(pieces[0])}, expected {show(pieces[1])}"]
        return []

    def _piece(self, case: Case, token_id: int) -> object:
        for vocabulary in (argument for argument in case.args if isinstance(argument, dict)):
            for piece, number in vocabulary.items():
                if isinstance(piece, str | bytes) and type(number) is int and number == token_id:
                    return piece
        if not self.tokenizer:
            raise LookupError(token_id)
        return tokencourse.load_tokenizer(self.tokenizer).decode([token_id])


def _are_ids(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(type(item) is int for item in value)


def fail_alike(student: Outcome, mistake: Outcome, tolerance: Tolerance) -> bool:
    """Tell whether two calls went wrong in the same way.

    Any two errors count as alike, unless the student's is one of `SLIPS`.
    """
    if student.problem != mistake.problem:
        return False
    if student.raised and mistake.raised:
        return not SLIPS.intersection(student.raised.classes)
    if student.raised or mistake.raised or student.mutated != mistake.mutated:
        return False
    return same(student.value, mistake.value, tolerance)
