"""The tests that a student sees: a few small examples, each with a hint, and then practice."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from tokencourse.checks.cases import Case
from tokencourse.checks.compare import DEFAULT_TOLERANCE, Tolerance
from tokencourse.checks.explain import calls_unsolved, explain, is_unsolved
from tokencourse.checks.guard import Guard, printing_at_most
from tokencourse.checks.outcome import Function, Outcome, Remote
from tokencourse.errors import CourseError

if TYPE_CHECKING:
    from tokencourse.checks.practice import Report

EXAMPLE_SECONDS = 10
MOST_PRINTED = 20_000
WHAT_IS_COVERED = (
    "The hidden tests try more cases, and give most of the points. nbgrader's Validate skips them."
)


class CheckFailed(CourseError, AssertionError):
    """A visible example gave the wrong answer."""


def _print_report(report: "Report") -> None:
    print(*report.lines(), WHAT_IS_COVERED, sep="\n", flush=True)


# `check` cannot return the report: nbgrader reads the last value of a test cell as its score.
_draw_report = ContextVar[Callable[["Report"], None]]("draw_report", default=_print_report)


@contextmanager
def reports_drawn_by(draw: Callable[["Report"], None]) -> Iterator[None]:
    """Inside this block, `check` gives what practice found to `draw`, and does not print it."""
    token = _draw_report.set(draw)
    try:
        yield
    finally:
        _draw_report.reset(token)


def example(
    *args: Any, returns: Any = None, raises: type[BaseException] | None = None, hint: str
) -> Case:
    """Return a visible example for `check`: `args` should give `returns`, or raise `raises`.

    The student sees `hint` if it fails.
    """
    return Case(args, returns, raises, hint)


def check(
    function: Function | Remote, *examples: Case, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> None:
    """Try `function` on each example, and stop with an explanation at the first that fails.

    Then show what the cases in practice.json find, or say that the file is missing.
    """
    name = getattr(function, "__name__", "your function")
    execution = os.environ.get("NBGRADER_EXECUTION")
    is_graded = isinstance(function, Remote) or execution == "autograde"
    for number, case in enumerate(examples, start=1):
        with printing_at_most(MOST_PRINTED):
            # A grader has limits of its own, and a guard's slowness must not cost points.
            outcome = case.run(function, None if is_graded else Guard(seconds=EXAMPLE_SECONDS))
        if is_unsolved(outcome, name):
            raise CheckFailed(
                f"{name}: not attempted yet.\n"
                "  Replace `raise NotImplementedError()` with your code, and run both cells again."
            )
        if not case.passed_by(outcome, tolerance):
            report = _practise(function, examples, tolerance, (case, outcome))
            heading = f"{name}: example {number} of {len(examples)} failed."
            lines = _failure_lines(name, case, outcome, tolerance, report)
            raise CheckFailed("\n  ".join([heading, *lines]))
    print(f"{name}: all {len(examples)} examples passed.", flush=True)
    if report := _practise(function, examples, tolerance, None):
        _draw_report.get()(report)
    elif not is_graded:
        print(WHAT_IS_COVERED)


def _failure_lines(
    name: str, case: Case, outcome: Outcome, tolerance: Tolerance, report: "Report | None"
) -> list[str]:
    advice = report.advice.lines(name) if report else []
    if report and report.advice.fix_first:
        return advice  # the call and the hint are about this function, which may be right
    if report and report.failure:
        lines = list(report.failure)
    else:
        lines = explain(name, case, outcome, tolerance)
    if not calls_unsolved(outcome):
        lines.append(f"Hint: {case.hint}")
    if report and report.skipped and not report.is_missing:
        lines.append(report.skipped)
    return lines + advice


def _practise(
    function: Function | Remote,
    examples: tuple[Case, ...],
    tolerance: Tolerance,
    failure: tuple[Case, Outcome] | None,
) -> "Report | None":
    if isinstance(function, Remote) or "NBGRADER_EXECUTION" in os.environ:
        return None  # nobody reads what is printed under nbgrader
    from tokencourse.checks.practice import Report, practise  # late: a grader pays for each import

    try:
        return practise(function, examples, tolerance, failure)
    except Exception as error:  # practice must never decide whether the cell passes
        return Report(
            "",
            skipped=f"Practice stopped early, because the checker failed: {error!a}",
        )
