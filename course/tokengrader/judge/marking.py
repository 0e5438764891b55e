"""Run a master's test cells here in the judge, with stand-ins for the student's functions."""

import ast
import builtins
import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from nbformat import NotebookNode

from tokencourse.checks import CheckFailed, wire
from tokencourse.checks.explain import printable
from tokencourse.checks.outcome import Outcome, Raised, Remote
from tokencourse.checks.results import Results
from tokencourse.errors import CourseError
from tokengrader.errors import GraderFault
from tokengrader.exercises.secret import secret_of
from tokengrader.exercises.verdict import Score, Verdict
from tokengrader.judge.outputs import error, printed
from tokengrader.notebooks.master import Master, Role, grade_id, points_of
from tokengrader.notebooks.names import statements, used_by

Call = Callable[..., Outcome]  # takes a name, encoded arguments, a time budget, and keywords
NEVER_THE_STUDENTS = (NameError, ImportError, SyntaxError, OSError, MemoryError, CourseError)


@dataclass(frozen=True)
class CellScore:
    """What one test cell found."""

    grade_id: str
    earned: float
    points: float
    message: str = ""
    verdict: Verdict | None = None
    carried_past: str = ""  # the faulty functions that were replaced to earn these points

    @property
    def text(self) -> str:
        """What the student reads under this cell."""
        if self.carried_past and not self.verdict:
            return carried_note(self.carried_past, self.earned == self.points)
        return "\n".join(filter(None, [self.message, str(self.verdict or "")]))

    def outputs(self) -> list[NotebookNode]:
        """Return cell outputs that show the text, and from which nbgrader reads the same points."""
        if not self.earned and not self.verdict:
            return [error("CheckFailed", self.text)]
        data = NotebookNode({"text/plain": repr(self.earned)})
        score = NotebookNode(output_type="execute_result", data=data, metadata={})
        return [printed(self.text + "\n"), NotebookNode(score, execution_count=None)]


def carried_note(callees: str, has_passed: bool) -> str:
    """Return the note for an exercise that was tested again with right versions of `callees`."""
    start = f"Fix {callees}. This was tested again with the course's own {callees}"
    if has_passed:
        return f"{start}, and passed. That mistake costs you nothing here."
    return (
        f"{start}, and those points count. It still fails, so it has a mistake of its own as well."
    )


class StudentError(Exception):
    """The student's function failed, in a test that called it directly."""


class Proxy(Remote):
    """Stands for a student's function in the judge, and passes each call to the worker."""

    def __init__(self, name: str, call: Call) -> None:
        self.__name__, self._call = name, call
        self.has_returned = False

    def attempt(self, arguments: bytes, cpu_seconds: float | None) -> Outcome:
        return self._call(self.__name__, arguments, cpu_seconds)

    def __call__(self, *args: Any, **named: Any) -> Any:
        """Call the student's function from an ordinary test, such as `assert f(1) == 2`."""
        outcome = self._call(self.__name__, wire.encode((*args, *named.values())), None, *named)
        if outcome.raised:
            raise _as_exception(self.__name__, outcome.raised)
        if outcome.problem:
            raise StudentError(f"{self.__name__} {printable(outcome.problem)}")
        self.has_returned = True
        return outcome.value


def _as_exception(name: str, raised: Raised) -> Exception:
    """An error that `except ValueError` catches if the student's was one."""
    message = printable(f"{name} raised {raised.classes[0]}: {raised.message}")
    for kind in (getattr(builtins, class_name, None) for class_name in raised.classes):
        try:
            if isinstance(kind, type) and issubclass(kind, Exception):
                exception: Exception = type(kind.__name__, (kind, StudentError), {})(message)
                return exception
        except TypeError:  # it takes other arguments, or is Exception itself
            continue
    return StudentError(message)


class Marker:
    """Runs a master's test cells, with a `Proxy` in place of each of the student's functions."""

    def __init__(self, master: Master, call: Call) -> None:
        self._master = master
        self._proxies = {name: Proxy(name, call) for name in master.functions}
        self._names = _after_setup(master) | self._proxies
        self._proxies |= {name: Proxy(name, call) for name in master.variables}
        self.results: dict[str, Results] = {}  # of each cell's latest run that ended in a verdict

    def mark(self, cell: NotebookNode) -> CellScore:
        """Run one test cell, and return its score. A broken test raises `GraderFault`."""
        name, points, shown = grade_id(cell), points_of(cell), io.StringIO()
        for proxy in self._proxies.values():
            proxy.has_returned = False
        try:
            with (
                redirect_stdout(shown),
                redirect_stderr(shown),
                secret_of(self._master.path.parent),
            ):
                self._read_variables(cell.source)
                value = _evaluate(cell.source, self._names)
        except (CheckFailed, StudentError) as failure:
            return CellScore(name, 0, points, str(failure))
        except Exception as failure:
            # After a direct call, a wrong answer can break a test in any way: len(None), say.
            answered = any(proxy.has_returned for proxy in self._proxies.values())
            if not answered or isinstance(failure, NEVER_THE_STUDENTS):
                raise _fault(self._master, name, failure) from failure
            note = str(failure) if isinstance(failure, AssertionError) else ""
            return CellScore(name, 0, points, printable(note or "The answer is not as expected."))
        return self._mark_of(name, points, value, shown.getvalue())

    def _read_variables(self, source: str) -> None:
        """Copy the values of the student's variables that this test uses."""
        used = set[str]().union(*map(used_by, statements(source))) if self._master.variables else ()
        for name in sorted(self._master.variables.intersection(used)):
            self._names[name] = self._proxies[name]()

    def _mark_of(self, name: str, points: float, value: Any, shown: str) -> CellScore:
        if isinstance(value, Score) and (value.verdict.points or not points):
            if value.results:
                self.results[name] = value.results
            # The cell's metadata decides the points, whatever its code says.
            earned = round(value * points / (value.verdict.points or 1), 2)
            verdict = replace(value.verdict, earned=earned, points=points)
            return CellScore(
                name, earned, points, shown.replace(str(value.verdict), "").strip(), verdict
            )
        if value is None:
            return CellScore(name, points, points, shown.strip())
        is_number = isinstance(value, int | float) and not isinstance(value, bool | Score)
        if is_number and 0 <= value <= points:
            return CellScore(name, float(value), points, shown.strip())
        raise GraderFault(
            f"The cell {name} of {self._master.path} is worth {points:g} points. End it with "
            f"`.grade(...)`, an assert, or a number from 0 to {points:g}."
        )


@lru_cache(maxsize=8)
def rehearse(master: Master) -> None:
    """Mark a blank submission, to meet a broken test or missing data before any student does."""

    def unsolved(name: str, *_: object) -> Outcome:
        return Outcome(raised=Raised(("NotImplementedError", "Exception"), "", name, ""))

    marker = Marker(master, unsolved)
    for cell in master.cells(Role.TEST):
        marker.mark(cell)


@lru_cache(maxsize=8)
def _after_setup(master: Master) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "master"}
    for cell in master.cells(Role.SETUP):
        try:
            with redirect_stdout(io.StringIO()):
                _evaluate(cell.source, names)
        except Exception as failure:
            raise _fault(master, grade_id(cell), failure) from failure
    return names


def _evaluate(source: str, names: dict[str, Any]) -> Any:
    """Run a cell, and return the value of its last line as a notebook would."""
    body = ast.parse(source).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), "<master>", "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "<master>", "eval"), names)
    return None


def _fault(master: Master, cell: str, failure: Exception) -> GraderFault:
    if isinstance(failure, CourseError):
        return GraderFault(str(failure))
    return GraderFault(
        f"The cell {cell} of {master.path} failed ({type(failure).__name__}: {failure}). Fix the "
        "master: a test can use only the set-up cell's names and the solution cells' own."
    )
