"""Run one exercise as a page of the site asks, in Pyodide. It stands in for a notebook's kernel."""

import __future__

import ast
import copy
import dis
import inspect
import io
import linecache
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, redirect_stdout
from types import CodeType
from typing import Any, Literal, NamedTuple

from tokencourse.checks.guard import Guard, Stopped, printing_at_most
from tokencourse.checks.practice import Report
from tokencourse.checks.program import functions_used, global_names
from tokencourse.checks.visible import EXAMPLE_SECONDS, MOST_PRINTED, CheckFailed, reports_drawn_by

Verdict = Literal["passed", "failed", "notebook"]


class PageCell(NamedTuple):
    role: Literal["setup", "answer", "test"]
    name: str
    source: str


def run(cells: Sequence[Sequence[Any]], say: Callable[[str], object]) -> Verdict:
    """Run the cells afresh. The last answer is the one to check, by the tests that follow it."""
    notebook = [PageCell(*cell) for cell in cells]
    last = max(at for at, cell in enumerate(notebook) if cell.role == "answer")
    kernel = _Kernel()
    output: Any = _Output(say)
    with redirect_stdout(output), printing_at_most(10 * MOST_PRINTED):
        with printing_at_most(0):
            for cell in notebook[:last]:
                kernel.run_what_works(cell)
        with reports_drawn_by(kernel.draw):
            verdict = kernel.check(notebook[last], notebook[last + 1 :])
        if verdict == "failed":
            for name, error in kernel.broken.items():
                print(f"\nAlso, your earlier answer {name} has an error.\n{_describe(error)}")
    return verdict


class _Output(io.TextIOBase):
    """Passes text on at once, since the page may stop the run at any time."""

    def __init__(self, say: Callable[[str], object]) -> None:
        super().__init__()
        self._say = say

    def write(self, text: str) -> int:
        self._say(text.encode("utf-8", "backslashreplace").decode())
        return len(text)


class _Kernel:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self.missing: set[str] = set()  # what the set-up would have defined in a notebook
        self.broken: dict[str, BaseException] = {}
        self.failed_practice = False

    def draw(self, report: Report) -> None:
        if report.failed:
            self.failed_practice = True
        if not report.is_missing:  # a site may be built with the examples alone
            print(*report.lines(), sep="\n")

    def run_what_works(self, cell: PageCell) -> None:
        """A statement that fails, such as an import of pandas, costs only itself."""
        try:
            statements = list(_statements(cell))
        except (SyntaxError, ValueError) as error:
            self.broken[cell.name] = error
            return
        for statement in statements:
            try:
                self._execute(statement, cell)
            except BaseException as error:
                if cell.role == "setup" or isinstance(error, ModuleNotFoundError):
                    steps = dis.get_instructions(statement)
                    self.missing |= {step.argval for step in steps if step.opname == "STORE_NAME"}
                else:
                    self.broken.setdefault(cell.name, error)

    def check(self, answer: PageCell, later: list[PageCell]) -> Verdict:
        try:
            with printing_at_most(MOST_PRINTED):
                for statement in list(_statements(answer)):
                    self._execute(statement, answer)
            if lack := self._lack(answer):
                print(lack, "Your answer is kept: download your notebook to check it there.")
                return "notebook"
            for cell in later:
                if cell.role == "setup":
                    self.run_what_works(cell)
                else:
                    for statement in _statements(cell):
                        self._execute(statement, cell)
        except BaseException as error:
            print(_describe(error))
            return "failed"
        return "failed" if self.failed_practice else "passed"

    def _execute(self, statement: CodeType, cell: PageCell) -> None:
        # `check` guards each call by itself, and a set-up cell is the instructor's own.
        with Guard(seconds=EXAMPLE_SECONDS) if cell.role == "answer" else nullcontext():
            exec(statement, self.names)

    def _lack(self, answer: PageCell) -> str:
        """Say what the answer uses, itself or through other functions, that is missing here."""
        for name, function in self.names.items():
            if inspect.isfunction(function) and function.__code__.co_filename == _file(answer):
                for user, used in ({name: function} | functions_used(function, ())).items():
                    for lacking in global_names(used.__code__):
                        if lacking in self.missing and lacking not in self.names:
                            through = "" if user == name else f" calls {user}, which"
                            return (
                                f"{name}{through} uses {lacking}, and only the notebook has that."
                            )
        return ""


def _file(cell: PageCell) -> str:
    return f"<cell {cell.name}>"


def _statements(cell: PageCell) -> Iterator[CodeType]:
    file = _file(cell)
    # The checks read a function's lines from here, as they do under IPython.
    linecache.cache[file] = (len(cell.source), None, io.StringIO(cell.source).readlines(), file)
    for statement in ast.parse(cell.source, file).body:
        parts = [statement]
        if isinstance(statement, ast.Import | ast.ImportFrom):
            parts = [_importing(statement, alias) for alias in statement.names]
        for part in parts:
            # An annotation such as `pd.DataFrame` must not need its library.
            yield compile(
                ast.Module([part], []), file, "exec", __future__.annotations.compiler_flag
            )


def _importing(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> ast.stmt:
    single = copy.copy(statement)
    single.names = [alias]
    return single


def _describe(error: BaseException) -> str:
    if isinstance(error, CheckFailed):
        return str(error).replace("run both cells again", "run it again")
    if isinstance(error, Stopped):
        return f"The code outside your functions {error}"
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith("<cell ")]
    text = "".join(report.format(chain=False)).rstrip()
    if isinstance(error, ModuleNotFoundError):
        text += "\nThis page has Python's standard library and NumPy. The notebook has the rest."
    return text
