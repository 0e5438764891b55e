"""Run one exercise as a page of the site asks, in Pyodide, and give its verdict."""

import inspect
import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, Literal

from tokencourse.checks.advice import unwrapped
from tokencourse.checks.as_grader.description import Grader
from tokencourse.checks.guard import printing_at_most
from tokencourse.checks.page_kernel import Kernel, PageCell
from tokencourse.checks.page_messages import (
    KEPT,
    LIBRARIES,
    PASSES_ANYWAY,
    describe,
    describe_failure,
    describe_newer,
    describe_refusal,
)
from tokencourse.checks.practice import Report
from tokencourse.checks.program import functions_used, global_names
from tokencourse.checks.visible import MOST_PRINTED, reports_drawn_by

Verdict = Literal["passed", "failed", "notebook"]
Say = Callable[[str], object]
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)  # what parsing can raise


def run(
    cells: Sequence[Sequence[Any]],
    say: Say,
    say_first: Say | None = None,
    grader: Grader | None = None,
) -> Verdict:
    """Run the cells afresh. The last answer is the one to check, by the tests that follow it.

    `say_first` gets what belongs above all that was said. By default, the grader is this Python.
    """
    notebook = [PageCell(*cell) for cell in cells]
    last = max(at for at, cell in enumerate(notebook) if cell.is_readers)
    kernel = Kernel(grader or Grader(), notebook)
    check = _Check(kernel, notebook[last])
    output: Any = _Output(say)
    with redirect_stdout(output), printing_at_most(10 * MOST_PRINTED), _as_main_program(kernel):
        verdict = check.run(notebook[:last], notebook[last + 1 :])
        if check.last:
            print(*check.last, sep="\n")
    if check.first:
        _Output(say_first or say).write("\n\n".join(dict.fromkeys(check.first)) + "\n\n")
    return verdict


@contextmanager
def _as_main_program(kernel: Kernel) -> Iterator[None]:
    """One Python serves all runs, and a line that has been deleted must not help the next."""
    main, limit = sys.modules["__main__"], sys.getrecursionlimit()
    sys.modules["__main__"] = kernel.module  # a dataclass looks up its annotations there
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        sys.setrecursionlimit(limit)


class _Output(io.TextIOBase):
    """Passes text on at once, since the page may stop the run at any time."""

    def __init__(self, say: Say) -> None:
        super().__init__()
        self._say = say

    def write(self, text: str) -> int:
        self._say(text.encode("utf-8", "backslashreplace").decode())
        return len(text)


class _Check:
    """One run of one answer. `first` and `last` go above and below what its code prints."""

    def __init__(self, kernel: Kernel, answer: PageCell) -> None:
        self.kernel, self.answer = kernel, answer
        self.first: list[str] = []
        self.last: list[str] = []
        self._broken: dict[str, str] = {}  # the first error of each earlier answer
        self._has_failed = False

    def run(self, before: list[PageCell], after: list[PageCell]) -> Verdict:
        with printing_at_most(0):
            for cell in before:
                try:
                    self.kernel.load(cell)
                except UNREADABLE as error:
                    self._broken[cell.name] = describe(error)
        try:
            with printing_at_most(MOST_PRINTED):
                self.kernel.load(self.answer)
        except UNREADABLE as error:
            return self._unreadable(error)
        self.kernel.retry()
        self._explain_failures()
        if lack := self._lack():
            self.last.append(f"{lack} {KEPT}")
            return "notebook"
        self._test(after)
        if self._has_failed:
            return self._verdict()
        if self.first:
            self.first.append(PASSES_ANYWAY)
        return "passed"

    def _unreadable(self, error: Exception) -> Verdict:
        self.last.append(describe(error))
        if re.match(r"\s*[%!]\w", getattr(error, "text", None) or ""):
            self.first.append(f"Only the notebook has IPython's % and ! commands. {KEPT}")
            return "notebook"
        return "failed"

    def _explain_failures(self) -> None:
        reached = self.kernel.reached_from(self.answer)
        newer_ones, own = [], []
        for failure in self.kernel.failures:
            cell = failure.statement.cell
            newer = describe_newer(failure, self.kernel.python)
            if newer and (cell == self.answer or failure.statement.binds & reached):
                newer_ones.append(newer)
            elif cell == self.answer:
                own.append(describe_failure(failure))
            elif not (failure.needs_notebook or failure.worked_later):
                self._broken.setdefault(cell.name, newer or describe_failure(failure))
        self.first += newer_ones + own
        self.kernel.python.forget_errors_that_escaped()

    def _lack(self) -> str:
        """Say what the answer uses, itself or through other functions, that is missing here."""
        for name, function in self.kernel.names.items():
            if inspect.isfunction(function) and function.__code__.co_filename == self.answer.file:
                for user, used in ({name: function} | functions_used(function, ())).items():
                    through = "" if user == name else f" calls {user}, which"
                    for needed in global_names(used.__code__):
                        if reason := self._why_not_here(needed):
                            return f"{name}{through} uses {needed}, and {reason}."
        return ""

    def _why_not_here(self, name: str) -> str:
        if name in self.kernel.overwritten:
            return "a cell above sets that name again in the notebook. Give yours another name"
        return "only the notebook has that" if self.kernel.lacks(name) else ""

    def _test(self, cells: list[PageCell]) -> None:
        try:
            with reports_drawn_by(self._draw), unwrapped():
                for cell in cells:
                    if cell.role == "test":
                        self.kernel.test(cell)
                    elif cell.role == "setup":
                        self.kernel.load(cell)
        except BaseException as error:
            self._has_failed = True
            if isinstance(error, NameError) and not self.kernel.lacks(error.name):
                self.last.append(f"The tests could not run, since {error.name} is not defined.")
            else:
                self.last.append(describe(error))

    def _draw(self, report: Report) -> None:
        if report.failed:
            self._has_failed = True
        if not report.is_missing:  # a site may be built with the examples alone
            self.last += report.lines()

    def _verdict(self) -> Verdict:
        """Return the verdict on an answer that failed its tests, and add what may be the cause."""
        python = self.kernel.python
        refusals = list(python.refusals.values())
        if escaped := [refusal for refusal in refusals if not refusal.was_caught]:
            self.first[:0] = [describe_refusal(refusal, python) for refusal in escaped]
            self.last.clear()  # its advice comes from edits that ran on the page's own Python
            return "failed"
        self.first[:0] = [describe_refusal(refusal, python) for refusal in refusals]
        if reason := self._reason_for_notebook():
            self.first.append(f"{reason} {KEPT}")
            return "notebook"
        for name, error in self._broken.items():
            self.last.append(f"\nAlso, your earlier answer {name} has an error.\n{error}")
        return "failed"

    def _reason_for_notebook(self) -> str:
        report = "\n".join(self.last)
        for name in filter(self.kernel.lacks, re.findall(r"name '(\w+)' is not defined", report)):
            return f"This uses {name}, and only the notebook has that."
        if "No module named" in report:
            return LIBRARIES
        if any(f.needs_notebook and f.statement.cell == self.answer for f in self.kernel.failures):
            return "The tests failed without that line. Delete it, if your answer does not need it."
        return ""
