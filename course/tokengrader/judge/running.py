"""Run a student's cells as a kernel would, except that a failing statement costs only itself."""

import ast
import re
from dataclasses import dataclass, field

from nbformat import NotebookNode

from tokencourse.checks.explain import printable
from tokencourse.checks.outcome import Raised
from tokengrader.judge.outputs import printed
from tokengrader.judge.session import STOPPED, Session
from tokengrader.notebooks import names
from tokengrader.notebooks.master import Master, Role
from tokengrader.notebooks.statements import Statement, parse_cell

SHORT_SECONDS = 2  # for code that reaches a function that has been stopped before
MAX_FAILURES = 200  # that are remembered, to be tried again
ANYTHING = "*"  # stands for the names that a call or `import *` may have changed


@dataclass
class Failure:
    """A statement that failed, and whose names nothing has set since."""

    source: str
    statement: Statement
    error: Raised
    outputs: list[NotebookNode] = field(repr=False)  # of its cell

    def __str__(self) -> str:
        first_line = printable(self.statement.text.strip().partition("\n")[0], 60)
        # A syntax error's own line number counts from the start of the statement.
        message = re.sub(r" \(<ipython-input.*", "", self.error.message)
        return f"{printable(f'{self.error.classes[0]}: {message}', 120)}, at `{first_line}`"


class Runner:
    """Runs a student's cells statement by statement, and remembers which failed and why."""

    def __init__(self, master: Master, session: Session) -> None:
        self.code = names.Dependencies(cell.source for cell in master.cells(Role.SETUP))
        self.changes: list[set[str]] = []  # the names changed by each statement that succeeded
        self.stopped: set[str] = set()  # functions that passed a limit
        self.stops: list[str] = []  # the same in words
        self._session, self._exercises = session, set(master.functions)
        self._failures: list[Failure] = []

    def run_own(self, source: str, only: list[Statement] | None = None) -> list[NotebookNode]:
        """Run a cell that the student wrote in, or some statements of it. Return its outputs."""
        self.code.add_written_module(source)
        statements, skipped, was_stopped = only or parse_cell(source).statements, {}, False
        with self._session.cell(source) as outputs:
            for statement in statements:
                if reason := self._why_skip(statement):
                    skipped[reason] = printed(f"Skipped: {reason}.\n")
                    continue
                if statement.node:
                    self.code.add_statement(statement.node)
                seconds = self._seconds_for(statement, was_stopped)
                error = self._session.execute(
                    statement, seconds, is_last=statement is statements[-1]
                )
                self._record(Failure(source, statement, error, outputs) if error else statement)
                was_stopped |= bool(error and STOPPED in error.classes)
        outputs += skipped.values()
        return outputs

    def run_given(self, source: str, statements: list[Statement]) -> list[NotebookNode]:
        """Run these statements of a cell that is as it was released, up to the first error."""
        if stopped := self.stopped_behind(source):
            return [printed(f"Skipped: it calls {min(stopped)}, which had to be stopped.")]
        if self._session.is_short_of_time:
            return [printed("Skipped: the time left is kept for the tests.")]
        with self._session.cell(source) as outputs:
            for statement in statements:
                if self._session.execute(statement, is_last=statement is statements[-1]):
                    break
                if statement.node:
                    self.code.add_statement(statement.node)
                self.changes.append(names.binds(statement))
        return outputs

    def retry(self) -> None:
        """Try the failed statements again, for as long as that helps: a later cell may fix one."""
        waiting = 0
        while len(self._failures) != waiting and not self._session.is_short_of_time:
            waiting = len(self._failures)
            for failure in list(self._failures):
                if failure.statement.node and STOPPED not in failure.error.classes:
                    self._retry(failure)

    def first_error(self, name: str) -> Failure | None:
        """Return the failure that left this name undefined, following NameErrors to their cause."""
        found, seen = None, set()
        while name and name not in seen:
            seen.add(name)
            setting = [f for f in self._failures if name in names.binds(f.statement)]
            setting = setting or [f for f in self._failures if "*" in names.binds(f.statement)]
            if setting:
                found, name = setting[-1], undefined_name(setting[-1].error)
        return found

    def error_behind(self, used: set[str]) -> Failure | None:
        """Return the first error of the statements that should have set or filled these names."""
        for failure in self._failures:
            if used & names.changes(failure.statement):
                return self.first_error(undefined_name(failure.error)) or failure
        return None

    def stopped_behind(self, source: str) -> set[str]:
        """Return the functions that this code reaches, and that have had to be stopped."""
        return self.stopped and self.stopped & self.code.reached_by(source)

    def _why_skip(self, statement: Statement) -> str:
        node = statement.node
        if names.is_unsolved(node) and any(names.binds(statement) <= c for c in self.changes):
            return "this function is already defined above"
        if self._session.is_short_of_time and not self._is_definition(statement):
            return "the time left is kept for the tests"
        return ""

    def _is_definition(self, statement: Statement) -> bool:
        if isinstance(statement.node, names.ASSIGNMENTS):
            return not self._exercises & self.code.reached_by(statement.text)
        return isinstance(statement.node, names.DEFINITIONS + names.IMPORTS)

    def _seconds_for(self, statement: Statement, follows_a_stop: bool) -> float:
        seconds = self._session.limits.cell_seconds
        is_suspect = follows_a_stop or self.stopped_behind(statement.text)
        is_experiment = is_suspect and not self._is_definition(statement)
        return min(seconds, SHORT_SECONDS) if is_experiment else seconds

    def _record(self, result: Statement | Failure) -> None:
        if isinstance(result, Failure):
            self._failures = [*self._failures, result][-MAX_FAILURES:]
            if STOPPED in result.error.classes:
                line = result.statement.text.partition("\n")[0][:40]
                self.stops.append(f"`{line}` was stopped, because {result.error.message}")
            return
        self.changes.append(_may_change(result))
        bound = set() if names.is_unsolved(result.node) else names.binds(result) - {"*"}
        # Trying an older statement again would undo this one.
        self._failures = [
            failure
            for failure in self._failures
            if not (bound and bound >= names.binds(failure.statement) > set())
        ]

    def _retry(self, failure: Failure) -> None:
        with self._session.cell(failure.source):
            error = self._session.execute(
                failure.statement, self._seconds_for(failure.statement, False)
            )
        if error:
            failure.error = error
            return
        self._failures = [other for other in self._failures if other is not failure]
        self.changes.append(_may_change(failure.statement))
        line = failure.statement.line
        failure.outputs.append(printed(f"Line {line} worked when it ran again, after all cells.\n"))


def undefined_name(error: Raised) -> str:
    """Return the name that a NameError is about, or "" for any other error."""
    found = "NameError" in error.classes and re.match(r"name '(\w+)'", error.message)
    return found[1] if found else ""


def _may_change(statement: Statement) -> set[str]:
    node = statement.node
    is_plain_function = isinstance(node, ast.FunctionDef) and not node.decorator_list
    is_harmless = is_plain_function or isinstance(node, names.IMPORTS)
    return names.changes(statement) | (set() if is_harmless else {ANYTHING})
