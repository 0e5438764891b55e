"""A student's function and its helpers, read from their cells, to run afresh or with an edit."""

import ast
import collections
import copy
import dis
import inspect
import linecache
import math
import re
import sys
import unicodedata
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

from tokencourse.checks.edits import safety
from tokencourse.checks.edits.catalogue import all_edits
from tokencourse.checks.edits.compiling import CHOICE, Compiler
from tokencourse.checks.edits.kinds import Kinds
from tokencourse.checks.edits.syntax import Edit, called
from tokencourse.checks.guard import Guard, blank_lines_above, printing_at_most
from tokencourse.checks.outcome import Function, Outcome, attempt
from tokencourse.checks.results import SMALL
from tokencourse.checks.versions import CONVERTED, UNEDITED, Line, Version
from tokencourse.checks.wire import is_instance

MOST_NODES = 4000
MOST_STEPS = 12_000_000  # for all runs of one program
MODULES = {f"_{module.__name__}": module for module in (collections, copy, math, re, unicodedata)}
CHEAP_CALLS = {"dict", "list", "set", "tuple", "float", "Counter", "defaultdict", "compile", "chr"}
CHANGING_CALLS = {"append", "extend", "add", "update", "setdefault", "pop", "clear", "insert"}


def functions_used(function: Function, exercises: Collection[str]) -> dict[str, Any]:
    """Return the notebook's functions that `function` reaches, going no further at an exercise."""
    found: dict[str, Any] = {}
    waiting = [inspect.unwrap(function)]
    namespace = getattr(waiting[0], "__globals__", {})
    while waiting and namespace:
        for name in global_names(waiting.pop().__code__):
            used = inspect.unwrap(namespace[name]) if callable(namespace.get(name)) else None
            if inspect.isfunction(used) and used.__globals__ is namespace and name not in found:
                found[name] = used
                if name not in exercises:
                    waiting.append(used)
    found.pop(function.__name__, None)
    return found


def names_lacking(function: Function) -> list[str]:
    """Return the global names that `function` reads, and that its notebook does not have."""
    plain = inspect.unwrap(function)
    if not inspect.isfunction(plain):
        return []
    names = dict.fromkeys(global_names(plain.__code__))
    return [name for name in names if name not in plain.__globals__]


def global_names(code: CodeType) -> Iterator[str]:
    """Yield the global names that this code reads, also in the functions nested in it."""
    yield from (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


class Program:
    """A student's function and its helpers, ready to run with small edits.

    It raises ValueError for code that cannot be read, or that is not safe to edit. Other
    `exercises` are called as they are, and never edited.
    """

    def __init__(
        self, function: Function, exercises: Collection[str], loose: Collection[str] = ()
    ) -> None:
        plain = inspect.unwrap(function)
        if not inspect.isfunction(plain):
            raise ValueError("it is not a plain function")
        helpers = [
            f for name, f in functions_used(plain, exercises).items() if name not in exercises
        ]
        self._name, self._namespace, self._loose = plain.__name__, plain.__globals__, loose
        self._files = _definitions([plain, *helpers])
        roots = list(self._files)
        nodes = [node for root in roots for node in ast.walk(root)]
        if len(nodes) > MOST_NODES or any(map(safety.reaches_outside, roots)):
            raise ValueError("it is too long, or it reaches outside the notebook")
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        constants = {n: value for n, value in self._namespace.items() if str(n).isupper()}
        self._globals = {
            name: self._namespace[name]
            for name in sorted({*used, *constants, "__name__", "__builtins__"})
            if name in self._namespace
        }
        self._kinds = Kinds(roots, dict(list(constants.items())[:20]))
        self._changeable = {n: v for n, v in self._globals.items() if _is_changeable(v)}
        self._compiler = Compiler(self._files, self._kinds.rewriter)
        self._function: Function | None = None
        self._usual_steps: dict[bytes, int] = {}
        self._steps_left = MOST_STEPS
        self._crashed = self._looped = self._raised_on_purpose = False
        self._usual_errors: dict[bytes, str] = {}

    def lines(self) -> list[Line]:
        """Make the edits, and return where each is. They rest on the unedited runs so far."""
        edits = all_edits(list(self._files), self._kinds, self._crashed, self._looped)
        self._compiler.set_edits(edits)
        offsets = {file: blank_lines_above(file) for file in self._files.values()}
        places = {(edit.rank, edit.place): edit for edit in edits}
        lines = {place: self._line(edit, offsets) for place, edit in places.items()}
        return [lines[edit.rank, edit.place] for edit in edits]

    def attempt(self, version: Version, arguments: bytes, calls: int) -> Outcome:
        """Call an edited version. It is defined anew if `calls`, the number so far, is 0."""
        if self._steps_left <= 0:
            return Outcome(problem="was not run", stopped=True)
        self._raised_on_purpose = False
        is_edited = version not in (UNEDITED, CONVERTED)
        guard = Guard(steps=self._budget(is_edited, arguments, calls), megabytes=50)
        with printing_at_most(0), warnings.catch_warnings(action="ignore"):
            if calls == 0:
                self._function = None
                with suppress(Exception):  # many edits are not valid Python
                    self._function = self._define(version)
            if self._function is None:
                return Outcome(problem="could not be defined")
            outcome = attempt(self._function, arguments, guard=guard)
        self._steps_left -= guard.steps
        self._looped |= version == UNEDITED and outcome.stopped
        error = outcome.raised.classes[0] if outcome.raised else ""
        if is_edited and error and not self._raised_on_purpose:
            # An edit that breaks a line, so that `max([])` raises the ValueError, is no fix.
            if self._usual_errors.get(arguments, error) != error:
                return Outcome(problem="raised an error by accident")
        elif version == UNEDITED and not outcome.stopped:
            self._usual_errors[arguments] = error
            self._usual_steps[arguments] = guard.steps
            self._crashed |= bool(outcome.raised and not outcome.raised.line.startswith("raise"))
        return outcome

    def _raising(self, error: object) -> object:
        self._raised_on_purpose = True
        return error

    def _budget(self, is_edited: bool, arguments: bytes, calls: int) -> int:
        """Most edits that loop do so at once. One that has passed some cases has earned more."""
        steps = 200 + 5 * min(len(arguments), 20_000) + 3 * self._usual_steps.get(arguments, 0)
        if not is_edited:
            steps *= 40
        earned = 1 + calls // 2 if len(arguments) < SMALL else 2 ** min(calls, 10)
        return min(steps * earned, 4_000_000)

    def _define(self, version: Version) -> Any:
        namespace = self._globals | {n: _private(value) for n, value in self._changeable.items()}
        namespace |= MODULES | safety.CHECKS | {"_see": self._kinds.see, "_raising": self._raising}
        namespace.setdefault("np", sys.modules.get("numpy"))
        if version == UNEDITED:
            definitions = self._compiler.watched
        elif version == CONVERTED:
            namespace |= {name: _converting(self._namespace[name]) for name in self._loose}
            definitions = self._compiler.plain
        else:
            definitions, namespace[CHOICE] = self._compiler.edited(version), version[-1]
        for definition in reversed(definitions.values()):
            exec(definition, namespace)
        return namespace[self._name]

    def _line(self, edit: Edit, offsets: dict[str, int]) -> Line:
        number: int = edit.place.lineno
        root = self._kinds.rewriter.root(edit.place)
        file = self._files[root]
        text = linecache.getline(file, number).strip()
        return Line(int(edit.rank), getattr(root, "name", ""), number + offsets[file], text)


def _definitions(functions: list[Any]) -> dict[ast.stmt, str]:
    """Return each function's definition, and the assignments beside it that it needs, by file."""
    files: dict[ast.stmt, str] = {}
    cells = {file: _parse(file) for file in (f.__code__.co_filename for f in functions)}
    for function in functions:
        code = function.__code__
        for node in cells[code.co_filename]:
            if isinstance(node, ast.FunctionDef):
                first: Any = [*node.decorator_list, node][0]
                if first.lineno == code.co_firstlineno:
                    files[_bare(node)] = code.co_filename
        if function is functions[0] and not files:
            raise ValueError("its source was not found")
    nodes = [node for root in files for node in ast.walk(root)]
    for file, cell in cells.items():
        files |= dict.fromkeys(reversed(list(_assignments(cell, nodes))), file)
    return files


def _parse(file: str) -> list[ast.stmt]:
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        return ast.parse("".join(linecache.getlines(file))).body
    return []


def _bare(function: ast.FunctionDef) -> ast.FunctionDef:
    """Drop annotations and docstrings, which are not behaviour."""
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = node.body[ast.get_docstring(node) is not None :] or node.body
        for block in (getattr(node, field, None) for field in ("body", "orelse")):
            if isinstance(block, list):
                block[:] = map(_unannotated, block)
    return function


def _unannotated(node: ast.stmt) -> ast.stmt:
    if isinstance(node, ast.AnnAssign):
        return ast.copy_location(
            ast.Assign([node.target], node.value) if node.value else ast.Pass(), node
        )
    return node


def _assignments(cell: list[ast.stmt], nodes: list[ast.AST]) -> Iterator[ast.stmt]:
    """Yield those that set a constant of the functions, or a variable that the functions change."""
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    changed = {name for node in nodes for name in _changed_by(node)}
    outside = [n for s in cell if not isinstance(s, ast.FunctionDef) for n in ast.walk(s)]
    mentions = collections.Counter(node.id for node in outside if isinstance(node, ast.Name))
    for statement in map(_unannotated, cell):
        match statement:
            case ast.Assign([ast.Name(name)], value) if name in used:
                cheap = {called(part) for part in ast.walk(value)} <= {"", *CHEAP_CALLS}
                empty = ast.unparse(value).endswith(("[]", "{}", "()"))  # filled somewhere else
                if cheap and (name in changed or (mentions[name] == 1 and not empty)):
                    yield statement


def _changed_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Global(names):
            return names
        case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Assign(_, ast.Name(name)):
            return [name]
        case ast.Attribute(ast.Name(name), method) if method in CHANGING_CALLS:
            return [name]
    return []


def _is_changeable(value: Any) -> bool:
    if value is vars(sys.modules["builtins"]):
        return False
    return isinstance(value, list | dict | set) or is_instance(value, "numpy", "ndarray")


def _private(value: Any) -> Any:
    """Return a global variable as an edit may have it, so that the notebook's own is safe."""
    if is_instance(value, "numpy", "ndarray"):
        value = value.view()
        value.flags.writeable = False
    else:
        with suppress(Exception):
            return copy.deepcopy(value) if len(value) < 50 else copy.copy(value)
    return value


def _converting(function: Function) -> Function:
    def convert(*args: Any, **keywords: Any) -> Any:
        result = function(*args, **keywords)
        if is_instance(result, "numpy", "ndarray"):
            return result.astype(int)
        return int(result) if isinstance(result, float) else tuple(result)

    return convert
