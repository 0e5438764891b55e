"""An exercise's hidden tests: groups of cases for partial credit, and mistakes to recognise."""

import io
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any, TypeVar

from tokencourse.checks import wire
from tokencourse.checks.advice import advise
from tokencourse.checks.cases import Case
from tokencourse.checks.compare import DEFAULT_TOLERANCE, Tolerance
from tokencourse.checks.explain import is_unsolved, printable
from tokencourse.checks.outcome import Function, Outcome, Remote
from tokencourse.checks.results import KnownMistake, Results
from tokencourse.errors import CourseError
from tokengrader.errors import GraderFault
from tokengrader.exercises.cell_points import cell_points
from tokengrader.exercises.secret import course_secret
from tokengrader.exercises.verdict import Score, Verdict

Inputs = Iterable[tuple[Any, ...] | Case]
Working = Callable[[Case, Any], list[str]]
_Inputs = TypeVar("_Inputs", bound=Callable[[Random], Inputs])
_Function = TypeVar("_Function", bound=Function)
SHARES = {
    "passed": 1,
    "half": 0.5,
}  # half is for right results from a call that changes an argument


@dataclass(frozen=True)
class Group:
    """Cases that earn their share of the points together.

    `inputs` yields a tuple of arguments, whose answer the reference gives, or a whole `Case`.
    """

    name: str
    inputs: Callable[[Random], Inputs]
    weight: float = 1


@dataclass(eq=False)
class Exercise:
    """A function's hidden tests. Pass in the parts, or register them with the decorators."""

    name: str
    reference: Function
    groups: Sequence[Group] = ()
    mistakes: Sequence[Function] = ()
    tolerance: Tolerance = DEFAULT_TOLERANCE
    from_scratch: bool = True  # calling a tokenizer library is then flagged
    working: Working | None = None
    practice: Callable[[Random], Inputs] | None = None  # more inputs, for practice alone
    tokenizer: str = ""  # whose ids it returns, so that a verdict can show them as text
    long_inputs: bool = False  # say so if its time grows faster than its lists of words or ids
    measure: Callable[[Results], dict[str, float]] = lambda _: {}  # how good an answer is
    _cases: dict[str, dict[str, list[Case]]] = field(default_factory=dict, init=False)
    _mistaken: dict[tuple[Function, Case], Outcome] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self._set_groups(self.groups)

    def _set_groups(self, groups: Iterable[Group]) -> None:
        groups = list(groups)
        names = [group.name for group in groups]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise GraderFault(f"{self.name} has two groups named {repeated[0]!r}. Rename one.")
        self.groups, self._cases = groups, {}

    def group(self, name: str, weight: float = 1) -> Callable[[_Inputs], _Inputs]:
        """Return a decorator that adds a function's inputs as the next `Group`."""

        def register(inputs: _Inputs) -> _Inputs:
            self._set_groups([*self.groups, Group(name, inputs, weight)])
            return inputs

        return register

    def mistake(self, function: _Function) -> _Function:
        """Add a known mistake: a wrong function, named for what it does.

        Its docstring is the advice that students read. Of two that match an answer, the earlier is
        named.
        """
        self.mistakes = [*self.mistakes, function]
        return function

    def shows_working(self, working: Working) -> Working:
        """Set the function that shows a student the first step at which their answer goes wrong.

        It takes a case and a wrong answer, and returns a few short lines.
        """
        self.working = working
        return working

    def for_practice(self, inputs: _Inputs) -> _Inputs:
        """Add inputs for practice alone, where too few of the groups' cases suit it."""
        self.practice = inputs
        return inputs

    def working_for(self, case: Case, outcome: Outcome) -> list[str]:
        """Return the working for a wrong answer; or nothing, if it has no steps to compare."""
        if not self.working or case.raises or outcome.raised or outcome.problem:
            return []
        try:
            if case.is_right(outcome.value, self.tolerance):
                return []
            lines = self.working(case, outcome.value)
        except Exception:
            return []  # an answer of the wrong shape
        return [printable(line) for line in lines]

    def grade(self, function: Function | Remote, *, points: float | None = None) -> Score:
        """Print the verdict, and return the points earned. End a hidden test cell with this.

        Without `points`, the score is out of the points in the cell's nbgrader metadata.
        """
        results = self.results(function)
        verdict = self._verdict(results, cell_points(self.name) if points is None else points)
        print(verdict)
        return Score.of(verdict, results)

    def assess(self, function: Function | Remote, points: float) -> Verdict:
        """Return the verdict on `function`, out of `points`, without printing it."""
        return self._verdict(self.results(function), points)

    def results(self, function: Function | Remote) -> Results:
        """Call `function` on each case, until one has to be stopped."""
        cases = [case for group in self.cases().values() for case in group]
        outcomes: dict[Case, Outcome] = {}
        with _silence():
            for case in cases:
                outcomes[case] = case.run(function)
                if outcomes[case].stopped:
                    break
        known = [
            KnownMistake(mistake_name(each), advice_of(each), partial(self.outcome_of, each))
            for each in self.mistakes
        ]
        return Results(
            self.name, cases, outcomes, self.tolerance, self.tokenizer, self.long_inputs, known
        )

    def _verdict(self, results: Results, points: float) -> Verdict:
        if all(is_unsolved(outcome, self.name) for outcome in results.outcomes.values()):
            return Verdict(self.name, 0, points, attempted=False)
        with _silence():
            groups = {name: _result(cases, results) for name, cases in self.cases().items()}
            earned = sum(group.weight * SHARES.get(groups[group.name], 0) for group in self.groups)
            earned = round(points * (earned / sum(group.weight for group in self.groups)), 2)
            verdict = Verdict(self.name, earned, points, groups, from_scratch=self.from_scratch)
            verdict = replace(verdict, measures=self.measure(results))
            if results.failed:
                case = results.case_to_show
                verdict = replace(
                    verdict,
                    failure=results.failure() + self.working_for(case, results.outcomes[case]),
                    failure_group=next(n for n, cases in self.cases().items() if case in cases),
                )
            return verdict.with_advice(advise(results))

    def cases(self) -> dict[str, list[Case]]:
        """Return each group's cases, small before large. Built once per process and secret."""
        if not self.groups:
            raise GraderFault(f"{self.name} has no group of cases. Give it one.")
        secret = course_secret()
        if secret not in self._cases:
            self._cases[secret] = {g.name: self._build(g, secret) for g in self.groups}
        return self._cases[secret]

    def _build(self, group: Group, secret: str) -> list[Case]:
        with self.explaining_errors(group):
            cases = sorted(self.draw(group, secret), key=lambda case: case.size)
            if not cases:
                raise CourseError("It has no cases. Give it some.")
        return cases

    def draw(self, group: Group, seed: str) -> Iterator[Case]:
        """Yield the cases that this seed gives a group."""
        return map(self.as_case, group.inputs(Random(f"{seed}/{self.name}/{group.name}")))

    @contextmanager
    def explaining_errors(self, group: Group) -> Iterator[None]:
        """Turn an error in drawing this group's cases into a message for their author."""
        try:
            yield
        except Exception as error:
            raise GraderFault(
                f"The hidden tests of {self.name} could not be built, in the group "
                f"{group.name!r}. {self._cause_and_cure(error, group)}"
            ) from error

    def _cause_and_cure(self, error: Exception, group: Group) -> str:
        if isinstance(error, CourseError):  # such as missing data
            return str(error)
        frames = traceback.extract_tb(error.__traceback__)
        kind = type(error).__name__
        what = f"{kind} ({error})" if str(error) else kind
        if any(frame.name == self._reference_answer.__name__ for frame in frames):
            return (
                f"The reference raised {what}{_where(frames, self.reference)}. Fix it. If that "
                f"input must raise, yield Case(args, raises={kind}) in its place."
            )
        return (
            f"Making its inputs raised {what}{_where(frames, group.inputs)}. Fix the group's "
            "function: it must yield tuples of plain data, or whole cases."
        )

    def as_case(self, item: tuple[Any, ...] | Case) -> Case:
        """Return a group's item as a `Case`. For bare arguments, the reference gives the answer."""
        if isinstance(item, Case):
            return item
        # The reference gets a copy, as a student's function does, so it cannot change the case.
        return Case(item, self._reference_answer(wire.normalise(item)))

    def _reference_answer(self, args: tuple[Any, ...]) -> Any:
        """A call of its own, so that a traceback tells the reference's errors from the inputs'."""
        return self.reference(*args)

    def outcome_of(self, mistake: Function, case: Case) -> Outcome:
        """Return what a known mistake does on a case. Each is run only once."""
        if (mistake, case) not in self._mistaken:
            with _silence():
                self._mistaken[mistake, case] = case.run(mistake)
        return self._mistaken[mistake, case]


def _where(frames: traceback.StackSummary, function: Callable[..., Any]) -> str:
    """Name the last line that ran in the function's own file or cell, and not in a library."""
    code = getattr(getattr(function, "func", function), "__code__", None)  # it may be a partial
    for frame in reversed(frames):
        if code and frame.filename == code.co_filename:
            file = "its cell" if frame.filename.startswith("<") else frame.filename
            return f", in `{frame.name}`, at line {frame.lineno} of {file}"
    return ""


def mistake_name(mistake: Function) -> str:
    """Return the name that students and reports see, such as `wrong-tie-rule`."""
    return mistake.__name__.replace("_", "-")


def advice_of(mistake: Function) -> str:
    """Return a known mistake's advice, which is its docstring on one line."""
    return " ".join((mistake.__doc__ or "").split())


@contextmanager
def _silence() -> Iterator[None]:
    """A print would show hidden inputs, and nbgrader scores any stderr as 0."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def _result(cases: list[Case], results: Results) -> str:
    failed = [case for case in cases if case in results.failed]
    if not all(c.only_changed_arguments(results.outcomes[c], results.tolerance) for c in failed):
        return "failed"
    if not all(case in results.outcomes for case in cases):
        return "not run"
    return "half" if failed else "passed"
