"""Watch which kinds of value each expression takes, so that only edits that can work are tried."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, MappingView
from itertools import islice
from numbers import Integral, Real
from typing import Any

from tokencourse.checks.edits.syntax import Rewriter, call_of, code

NUMBERS = {"int", "float", "array", "table"}
SEQUENCES = {"list", "tuple", "str", "bytes"}
COLLECTIONS = SEQUENCES | {"set", "dict", "array", "iterator"}
_CLASSES: list[tuple[Any, str]] = [
    *((bool, "bool"), (Integral, "int"), (Real, "float"), (str, "str"), (bytes, "bytes")),
    *((list, "list"), (tuple, "tuple"), (set | frozenset, "set"), (Mapping, "dict")),
    *((Iterator | range | MappingView, "iterator"), (type(None), "none")),
]
MOST_KEYS = 50  # to read, of one dict
_LIBRARIES = {"ndarray": "array", "DataFrame": "table", "Series": "table", "Index": "iterator"}
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def kind_of(value: object) -> str:
    """Return a word for the value's type, such as "int" or "dict", or else "other"."""
    kinds = (kind for classes, kind in _CLASSES if isinstance(value, classes))
    return next(kinds, _LIBRARIES.get(type(value).__name__, "other"))


class Kinds:
    """The kinds of value that each expression took while the unedited code ran.

    `rewriter` makes a copy of the code that reports to `see` as it runs.
    """

    def __init__(self, roots: list[ast.stmt], constants: dict[str, Any]) -> None:
        self.rewriter = Rewriter(roots, self._watched)
        self.keys: dict[str, None] = {}  # of the small dicts that the code has seen
        self.keys_by_name: dict[str, list[str]] = {}  # of dict variables
        self._nodes: list[ast.AST] = []
        self._kinds: dict[ast.AST | str, set[str]] = defaultdict(set)
        self._seen: set[tuple[int, type]] = set()
        self._constants = constants
        self._bound: dict[ast.AST, list[str]] = {}
        for name, value in constants.items():
            self._kinds[name].add(kind_of(value))

    def see(self, number: int, value: Any) -> Any:
        """Note the kind of value that the expression with this number took, and return it."""
        if type(value) is dict and isinstance(name := self._nodes[number], ast.Name):
            self._note_keys(name.id, value)
        if (number, type(value)) in self._seen:
            return value
        self._seen.add((number, type(value)))
        node, kind = self._nodes[number], kind_of(value)
        self._kinds[node].add(kind)
        if isinstance(node, ast.Name):
            self._kinds[node.id].add(kind)
        if kind == "dict" and len(self.keys) < 12:
            self.keys |= dict.fromkeys(key for key in islice(value, 6) if isinstance(key, str))
        return value

    def _note_keys(self, name: str, table: Mapping[Any, Any]) -> None:
        """A key that code looks up by itself is there in every call, like "<unk>"."""
        earlier = self.keys_by_name.get(name)
        if earlier is None:
            earlier = [key for key in islice(table, MOST_KEYS) if isinstance(key, str)]
        self.keys_by_name[name] = [key for key in earlier if key in table]

    def of(self, node: ast.AST) -> set[str]:
        """Return the kinds that `node` took, which are none if it never gave a value."""
        return {kind_of(node.value)} if isinstance(node, ast.Constant) else self._kinds[node]

    def variables(self, node: ast.AST, kinds: set[str] | None = None) -> list[str]:
        """Return the names that `node` can use and that may hold one of `kinds`."""
        scopes = [s for s in self.rewriter.ancestors(node) if isinstance(s, _SCOPES)]
        names = dict.fromkeys(name for scope in scopes for name in self._bound_in(scope))
        return [n for n in names if not (kinds and self._kinds[n]) or self._kinds[n] & kinds]

    def terms(self, node: ast.AST, kinds: set[str]) -> list[str]:
        """Return look-ups of one of `kinds` that a formula could lack, such as `counts[b]`."""
        if not isinstance(self.rewriter.parents[node], ast.stmt | ast.DictComp):
            return []
        found = [
            code(n) for n in self._nodes if isinstance(n, ast.Subscript) and self.of(n) & kinds
        ]
        found += [text.replace("[0]", "[1]") for text in found]
        tables = dict.fromkeys(text.partition("[")[0] for text in found if "['" in text)
        found += [f"{table}[{key!r}]" for table in tables for key in self.keys]
        return list(dict.fromkeys(found))[:10]

    def constants(self, kinds: set[str]) -> list[str]:
        """Return the names of the notebook's constants that are of one of `kinds`."""
        return [name for name in self._constants if self._kinds[name] & kinds]

    def _bound_in(self, scope: ast.AST) -> list[str]:
        if scope not in self._bound:
            self._bound[scope] = [name for name in _bound_names(scope) if name != "_"]
        return self._bound[scope]

    def _watched(self, node: ast.AST, copy: Any) -> Any:
        if not self.is_value(node) or isinstance(node, ast.Constant):
            return copy
        self._nodes.append(node)
        return call_of("_see", len(self._nodes) - 1, copy)

    def is_value(self, node: ast.AST) -> bool:
        """Is `node` an expression that any other expression could replace?"""
        parent = self.rewriter.parents.get(node)
        parts = getattr(node, "elts", [node])
        return (
            isinstance(node, ast.expr)
            and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and not isinstance(node, ast.Starred)
            and not any(isinstance(part, ast.Slice) for part in parts)
            and not isinstance(parent, ast.JoinedStr)
            and node not in (getattr(parent, "func", None), getattr(parent, "format_spec", None))
            and not any(isinstance(above, ast.pattern) for above in self.rewriter.ancestors(node))
        )


def _bound_names(scope: ast.AST) -> Iterator[str]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, _SCOPES):
            yield from _bound_names(node)
