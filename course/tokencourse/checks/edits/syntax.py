"""What an edit is, and how to apply one to a syntax tree without copying all of the tree."""

import ast
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple


class Ready(NamedTuple):
    """A tree that a `Rewriter` puts in as it is."""

    tree: Any


Replacement = str | ast.AST | Ready  # as source code, or as a tree
Changes = dict[ast.AST, Replacement]


class Rank(IntEnum):
    """Edits are tried in this order, and a line with an earlier kind is the likelier fault."""

    SLIP = 1  # one operator, number, name or argument
    LIKELY = 2
    REPEATED = 3  # the same change on several lines
    POSSIBLE = 4  # something is added to an expression
    ADDED_BEFORE = 5  # a new statement, above the line
    ADDED_AFTER = 6
    TERM = 7  # another variable is worked into an expression, which can cancel many a fault


class Edit(NamedTuple):
    """One small change to try: how likely it is, where it is, and the nodes that it replaces."""

    rank: Rank
    place: Any  # the place that the student is sent to
    changes: Changes


def edited(node: ast.AST, **fields: Any) -> Any:
    """Return a shallow copy of `node` with some fields replaced."""
    copy = type(node).__new__(type(node))
    vars(copy).update(vars(node), **fields)
    return copy


@lru_cache(maxsize=1024)  # each node is written into many edits
def code(node: ast.AST) -> str:
    """Return source code for `node` that is safe to use as an operand."""
    text = ast.unparse(node)
    bare = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.Starred, ast.stmt)
    return text if isinstance(node, bare) else f"({text})"


def called(node: ast.AST) -> str:
    """Return the name of the function or method that `node` calls, if it is a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def parse_like(old: ast.AST, source: str) -> Any:
    """Parse `source` as what can stand in the place of `old`."""
    if isinstance(old, ast.stmt):
        return ast.parse(source).body
    if isinstance(getattr(old, "ctx", None), ast.Store):
        assignment: Any = ast.parse(f"{source} = 0").body[0]
        return assignment.targets[0]
    return ast.parse(source, mode="eval").body


class Rewriter:
    """Copies trees, passing each node and its copy through `finish`. Unchanged parts are shared."""

    def __init__(self, roots: list[ast.stmt], finish: Callable[[ast.AST, Any], ast.AST]) -> None:
        self.parents = {
            child: node
            for root in roots
            for node in ast.walk(root)
            for child in ast.iter_child_nodes(node)
            if child._fields or isinstance(child, ast.stmt)  # operators are shared objects
        }
        self._finish = finish
        self._unchanged: dict[ast.AST, Any] = {}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def root(self, node: ast.AST) -> Any:
        """Return the top-level statement that holds `node`."""
        return [node, *self.ancestors(node)][-1]

    def apply(self, root: ast.stmt, changes: Changes) -> list[ast.stmt]:
        """Return a copy of `root` with these changes, as a list of statements."""
        above = {ancestor for node in changes for ancestor in self.ancestors(node)}
        statements: list[ast.stmt] = self._copy([root], changes, above)
        return statements

    def copy_of(self, old: ast.AST, new: Replacement) -> Any:
        """Return the finished tree that takes the place of `old`: a list, for a statement."""
        return self._copy(parse_like(old, new) if isinstance(new, str) else new, {}, set())

    def _copy(self, node: Any, changes: Changes, above: set[ast.AST]) -> Any:
        if isinstance(node, list):
            copies = [self._copy(item, changes, above) for item in node]
            return [x for copy in copies for x in (copy if isinstance(copy, list) else [copy])]
        if isinstance(node, Ready):
            return node.tree
        if not isinstance(node, ast.AST) or not (node._fields or isinstance(node, ast.stmt)):
            return node
        if node in changes:
            return self.copy_of(node, changes[node])
        if node in self._unchanged and node not in above:
            return self._unchanged[node]
        fields = {name: self._copy(value, changes, above) for name, value in ast.iter_fields(node)}
        copy = self._finish(node, located(edited(node, **fields)))
        if node in self.parents and node not in above:
            self._unchanged[node] = copy
        return copy


def located(node: Any, line: int = 1) -> Any:
    """Give a new node the position that `compile` demands."""
    if not hasattr(node, "lineno"):
        node.lineno = node.end_lineno = line
        node.col_offset = node.end_col_offset = 0
    return node


def call_of(name: str, *arguments: Any, keywords: Any = ()) -> Any:
    """Return the tree of a call of `name`. An argument that is not a tree becomes a constant."""
    at = next(a.lineno for a in arguments if isinstance(a, ast.expr))
    values: Any = [a if isinstance(a, ast.AST) else located(ast.Constant(a), at) for a in arguments]
    return located(ast.Call(located(ast.Name(name, ast.Load()), at), values, list(keywords)), at)
