"""Which names a piece of code binds and uses, found without running it."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable

from tokengrader.notebooks.statements import Statement, parse_cell

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
TOKENIZER_LIBRARIES = frozenset(
    {"tiktoken", "sentencepiece", "tokenizers", "transformers", "load_tokenizer"}
)
# These parts of the course run the algorithms that the exercises ask for.
COURSE_CODE = re.compile(r"import (tokencourse\.(display|play|models)|tokengrader)\b")
WRITES_MODULE = re.compile(r"\s*%%(?:writefile|file) +(?:-a +)?(\S+)\.py *\n")
_LOOKS_BOUND = re.compile(r"(?m)^(?:(?:async +)?def|class|type) +(\w+)|^(\w+) *[:=]")


def statements(source: str) -> list[ast.stmt]:
    """Return those of a cell's top-level statements that parse."""
    return [statement.node for statement in parse_cell(source).statements if statement.node]


def functions_in(source: str) -> list[str]:
    """Return the names of the functions that a cell defines at its top level."""
    return [node.name for node in statements(source) if isinstance(node, ast.FunctionDef)]


def is_stub(source: str) -> bool:
    """Is this cell nothing but functions that still `raise NotImplementedError()`?"""
    return bool(statements(source)) and all(map(is_unsolved, statements(source)))


def is_unsolved(statement: ast.stmt | None) -> bool:
    """Is this a function that does nothing but `raise NotImplementedError()`?"""
    match statement:
        case ast.FunctionDef(body=[*notes, ast.Raise(exc=ast.Call(func=ast.Name(id=error)))]):
            return error == "NotImplementedError" and all(map(_is_literal, notes))
    return False


def is_prose(source: str) -> bool:
    """Does this code cell hold only comments, strings, or text that is not Python?"""
    if source.lstrip().startswith(("%", "!")):
        return False
    return all(map(_is_literal, statements(_without_questions(source))))


def _without_questions(source: str) -> str:
    """IPython would take a line that ends in a question mark for a request for help."""
    return re.sub(r"(?m)\?+$", "", source)


def _is_literal(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def names_bound(source: str) -> set[str]:
    """Return the global names that a cell sets."""
    return {name for statement in parse_cell(source).statements for name in binds(statement)}


def binds(statement: Statement) -> set[str]:
    """Return the global names that a statement sets, or seems to set if it does not parse."""
    if statement.node:
        return bound_by(statement.node)
    return {defined or assigned for defined, assigned in _LOOKS_BOUND.findall(statement.text)}


def changes(statement: Statement) -> set[str]:
    """Return the names that a statement sets, or fills as `TABLE[key] = 1` or `SEEN.add(1)` do."""
    return binds(statement) | (filled_by(statement.node) if statement.node else set())


def filled_by(statement: ast.stmt) -> set[str]:
    """Return the names whose objects a statement may change, as `x[0] = 1` or `x.add(1)` do."""
    filled = set()
    for node in [] if isinstance(statement, DEFINITIONS) else ast.walk(statement):
        match node:
            case (
                ast.Subscript(value=inner, ctx=ast.Store())
                | ast.Attribute(value=inner, ctx=ast.Store())
                | ast.Expr(ast.Call(func=ast.Attribute(value=inner)))
            ):
                while isinstance(inner, ast.Subscript | ast.Attribute):
                    inner = inner.value
                filled |= {inner.id} if isinstance(inner, ast.Name) else set()
    return filled


def bound_by(statement: ast.AST) -> set[str]:
    """Return the names that a statement assigns, defines or imports in its own scope."""
    bound, waiting = set(), [statement]
    while waiting:  # not by recursion: a student's expression can be nested very deep
        node = waiting.pop()
        if isinstance(node, DEFINITIONS):
            bound.add(node.name)
        elif isinstance(node, IMPORTS):
            bound |= {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif not isinstance(node, ast.comprehension):
            waiting += ast.iter_child_nodes(node)
    return bound


def used_by(statement: ast.AST) -> set[str]:
    """Return the outer names that a statement reads, and the modules that it imports."""
    read, local, imported = set(), set(), set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                read.add(name)
            case ast.Name(id=name) if isinstance(statement, DEFINITIONS):
                local.add(name)
            case ast.arg(arg=name) | ast.ExceptHandler(name=str(name)):
                local.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if node is not statement:
                local.add(name)
            case ast.comprehension(target=target):
                local |= bound_by(target)
            case ast.Import(names=aliases):
                imported |= _imports(alias.name for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases):
                imported |= _imports(f"{module}.{alias.name}" for alias in aliases)
            case ast.Attribute(
                value=ast.Name(id="tokencourse"), attr="display" | "play" | "models"
            ):
                imported.add(f"import tokencourse.{node.attr}")
            case ast.Attribute(attr="load_tokenizer"):
                imported.add("import load_tokenizer")
            case ast.Call(args=[ast.Constant(value=str(module)), *_]) if _imports_by_name(node):
                imported |= _imports([module])
    return (read - local) | imported


def _imports(paths: Iterable[str]) -> set[str]:
    """Return `import PATH` for each dotted path, and for its first and its last part."""
    parts = ((path, path.partition(".")[0], path.rpartition(".")[2]) for path in paths)
    return {f"import {part}" for three in parts for part in three}


def _imports_by_name(call: ast.Call) -> bool:
    name = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
    return name in {"__import__", "import_module"}


class Dependencies:
    """What each global name of a notebook leads to, once its cells have run in order."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._uses: defaultdict[str, set[str]] = defaultdict(set)
        self._imported: set[str] = set()
        for source in sources:
            self.add(source)

    def add(self, source: str) -> None:
        """Add the next cell."""
        self.add_written_module(source)
        for statement in statements(source):
            self.add_statement(statement)

    def add_written_module(self, source: str) -> None:
        """If this cell writes a Python file with `%%writefile`, add that module."""
        if written := WRITES_MODULE.match(source):
            self.add_module(written[1], source[written.end() :])

    def add_module(self, path: str, source: str) -> None:
        """Add a student's own module. Whatever uses it reaches all that it imports."""
        used = set[str]().union(*map(used_by, statements(source)))
        for part in path.split("/"):
            self._uses[f"import {part}"] |= {name for name in used if name.startswith("import ")}

    def add_statement(self, statement: ast.stmt) -> None:
        """Note what the names that this statement sets or fills now depend on."""
        uses, bound = used_by(statement), bound_by(statement)
        for name in bound:
            self._uses[name] = uses | (self._uses[name] if name in uses | {"*"} else set())
        if isinstance(statement, IMPORTS):
            self._imported |= bound
        # `plt.plot(ids)` does not make everything that uses plt depend on ids.
        for name in filled_by(statement) - self._imported:
            self._uses[name] |= uses

    def reached_from(self, name: str) -> set[str]:
        """Return every name and import that `name` depends on, directly or through others."""
        reached: set[str] = set()
        waiting = [name]
        while waiting:
            new = self._uses.get(waiting.pop(), set()) - reached
            reached |= new
            waiting += new
        # A name that nothing here binds may have come from `from module import *`.
        if name != "*" and any(map(self._is_unknown, reached | {name})):
            reached |= self.reached_from("*")
        return reached - {name}

    def _is_unknown(self, name: str) -> bool:
        return name.isidentifier() and name not in self._uses and not hasattr(builtins, name)

    def reached_by(self, source: str) -> set[str]:
        """Return the names that this code uses, and all that they depend on."""
        used = {name for statement in statements(source) for name in used_by(statement)}
        return used.union(*map(self.reached_from, used))


def tokenizer_libraries(reached: set[str]) -> list[str]:
    """Return the tokenizer libraries that are imported among these names."""
    return sorted(library for library in TOKENIZER_LIBRARIES if f"import {library}" in reached)


def course_code(reached: set[str]) -> list[str]:
    """Return the imports among these names that are parts of the course which do the exercises."""
    return sorted({found[1] for name in reached if (found := COURSE_CODE.match(name))})
