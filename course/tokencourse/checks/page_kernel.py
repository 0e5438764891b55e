"""Load a page's cells as the judge does: a statement that fails costs only itself."""

import __future__

import ast
import copy
import dis
import io
import linecache
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Literal, NamedTuple

from tokencourse.checks.as_grader.description import Grader
from tokencourse.checks.as_grader.older_python import CELL, OlderPython, Refusal
from tokencourse.checks.as_grader.rewriting import Rewriter
from tokencourse.checks.as_grader.syntax import newer_syntax
from tokencourse.checks.guard import Guard, printing_at_most
from tokencourse.checks.visible import EXAMPLE_SECONDS

# Annotations stay text, so that one such as `pd.DataFrame` does not need its library.
# An answer's are evaluated by the lines that `Rewriter` adds.
FLAGS = __future__.annotations.compiler_flag


class PageCell(NamedTuple):
    """An example is a cell that only the notebook runs. Its source is just the names it sets."""

    role: Literal["setup", "example", "answer", "step", "test"]
    name: str
    source: str

    @property
    def file(self) -> str:
        return f"{CELL}{self.name}>"

    @property
    def is_readers(self) -> bool:
        return self.role in ("answer", "step")


@dataclass(frozen=True)
class Statement:
    cell: PageCell
    node: ast.stmt

    @property
    def line(self) -> int:
        return min(part.lineno for part in [self.node, *getattr(self.node, "decorator_list", [])])

    @property
    def text(self) -> str:
        decorators = linecache.getlines(self.cell.file)[self.line - 1 : self.node.lineno - 1]
        return "".join(decorators) + (ast.get_source_segment(self.cell.source, self.node) or "")

    @property
    def uses(self) -> set[str]:
        return {node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)}

    @cached_property
    def binds(self) -> set[str]:
        try:
            code = compile(ast.Module([self.node], []), self.cell.file, "exec", FLAGS)
        except SyntaxError:
            return set()
        return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}


@dataclass
class Failure:
    """A statement of the reader's that did not run."""

    statement: Statement
    error: BaseException
    refusal: Refusal | None  # if the error is that of the grader's Python alone
    needs_notebook: bool
    worked_later: bool = False


class NewerSyntaxError(SyntaxError):
    """Only the page's Python can read the statement."""


class Kernel:
    def __init__(self, grader: Grader, cells: Sequence[PageCell]) -> None:
        words = {word for cell in cells for word in re.findall(r"\w+", cell.source)}
        self.python = OlderPython(grader, words)
        self.module = ModuleType("__main__")
        self.names = vars(self.module)
        self.names["__builtins__"] = self.python.builtins()
        self.missing: set[str] = set()  # what a notebook would have defined
        self.overwritten: set[str] = set()  # the reader's names that a notebook would set again
        self.statements: list[Statement] = []  # the reader's
        self.failures: list[Failure] = []
        self._given: dict[str, Any] = {}  # what the set-up defined
        self._only_given_in_notebook: set[str] = set()
        self._evaluates_annotations = grader.evaluates_annotations

    def load(self, cell: PageCell) -> None:
        """Run a cell. It raises an error only if the cell cannot be parsed."""
        if cell.role == "example":
            self._note_example(set(cell.source.split()))
            return
        for statement in _statements(cell):
            if not cell.is_readers:
                self._load_given(statement)
            elif not (cell.role == "step" and is_check(statement.node)):
                self._load_readers(statement)

    def retry(self) -> None:
        """As the judge does, since a name may be defined below the line that needs it."""
        waiting = [failure for failure in self.failures if isinstance(failure.error, NameError)]
        with printing_at_most(0):
            while worked := [f for f in waiting if not self._attempt(f.statement)]:
                for failure in worked:
                    failure.worked_later = True
                    waiting.remove(failure)

    def test(self, cell: PageCell) -> None:
        """Run a test cell. As in the judge, no answer can replace a name of the set-up for it."""
        names = self.names | self._given
        for statement in _statements(cell):
            _execute(statement, [statement.node], names)
            # An answer may read what a visible test sets, and so may the next test.
            self.names |= {name: names[name] for name in statement.binds if name in names}

    def lacks(self, name: str | None) -> bool:
        """Is this a name that only the notebook has?"""
        return name in self.missing and name not in self.names

    def reached_from(self, cell: PageCell) -> set[str]:
        """Return the names that this cell's code uses, itself or through other answers."""
        reached = set[str]().union(*(s.uses for s in self.statements if s.cell == cell))
        waiting = [(statement.binds, statement.uses) for statement in self.statements]
        while new := set[str]().union(*(uses for binds, uses in waiting if binds & reached)):
            waiting = [(binds, uses) for binds, uses in waiting if not binds & reached]
            reached |= new
        return reached

    def _note_example(self, names: set[str]) -> None:
        self.missing |= names
        for statement in self.statements:
            if not isinstance(statement.node, ast.Import | ast.ImportFrom):
                self.overwritten |= names & statement.binds

    def _load_given(self, statement: Statement) -> None:
        try:
            _execute(statement, [statement.node], self.names)
        except BaseException:
            self.missing |= statement.binds
            self._only_given_in_notebook |= statement.binds
            if isinstance(statement.node, ast.Import):
                (alias,) = statement.node.names
                self.python.modules_of[alias.asname or alias.name] = alias.name
        else:
            self._given |= {n: self.names[n] for n in statement.binds if n in self.names}

    def _load_readers(self, statement: Statement) -> None:
        self.statements.append(statement)
        if error := self._attempt(statement):
            failure = self._failure(statement, error)
            self.failures.append(failure)
            if failure.needs_notebook:
                self.missing |= statement.binds
            return
        self.overwritten -= statement.binds
        # To try an older statement again would undo this one.
        self.failures = [
            f for f in self.failures if not set() < f.statement.binds <= statement.binds
        ]
        match statement.node:
            case ast.ImportFrom(module="__future__", names=[ast.alias(name="annotations")]):
                self._evaluates_annotations = False  # IPython keeps it, for later cells too

    def _attempt(self, statement: Statement) -> BaseException | None:
        """Run a statement of the reader's as the grader's Python would, and return its error."""
        if newer := newer_syntax(statement.text, self.python.grader.version):
            line = statement.line + (newer.lineno or 1) - 1
            return NewerSyntaxError(newer.msg, (statement.cell.file, line, 0, ""))
        rewriter = Rewriter(
            evaluate_annotations=self._evaluates_annotations,
            stand_ins=self._only_given_in_notebook - self.names.keys(),
        )
        try:
            body = rewriter.visit(ast.Module([copy.deepcopy(statement.node)], [])).body
            _execute(statement, body, self.names)
        except BaseException as error:
            return error
        return None

    def _failure(self, statement: Statement, error: BaseException) -> Failure:
        if isinstance(error, NameError) and self.lacks(error.name):
            return Failure(statement, error, None, needs_notebook=True)
        refusal = self.python.refusal_behind(error)
        needs_library = isinstance(error, ModuleNotFoundError) and not refusal
        return Failure(statement, error, refusal, needs_library)


def is_check(node: ast.stmt) -> bool:
    """Is this the call by which a step's cell checks itself?"""
    match node:
        case ast.Expr(ast.Call(func=ast.Name(id="check" | "check_step"))):
            return True
    return False


def _execute(statement: Statement, body: list[ast.stmt], names: dict[str, Any]) -> None:
    module = ast.fix_missing_locations(ast.Module(body, []))
    code = compile(module, statement.cell.file, "exec", FLAGS)
    # `check` guards each call by itself, and a set-up cell is the instructor's own.
    with Guard(seconds=EXAMPLE_SECONDS) if statement.cell.is_readers else nullcontext():
        exec(code, names)


def _statements(cell: PageCell) -> Iterator[Statement]:
    # The checks read a function's lines from here, as they do under IPython.
    lines = io.StringIO(cell.source).readlines()
    linecache.cache[cell.file] = (len(cell.source), None, lines, cell.file)
    for node in ast.parse(cell.source, cell.file).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:  # `import pandas, math` must still import math
                single = copy.copy(node)
                single.names = [alias]
                yield Statement(cell, single)
        else:
            yield Statement(cell, node)
