"""Compile edited versions of a program. Edits of one place share a compilation, which is slow."""

import ast
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from types import CodeType
from typing import Any

from tokencourse.checks.edits import safety
from tokencourse.checks.edits.syntax import (
    Changes,
    Edit,
    Ready,
    Replacement,
    Rewriter,
    located,
    parse_like,
)

CHOICE = "_choice"  # the global variable that says which edit of a batch is to run
BATCH = 40  # edits; each is one level deeper in the tree
Definitions = dict[ast.stmt, CodeType]


class Compiler:
    """Compiles a student's definitions, as they are or with edits.

    `files` gives each definition's file. `watcher` makes the copy that reports its values.
    """

    def __init__(self, files: dict[ast.stmt, str], watcher: Rewriter) -> None:
        self._files, self._watcher = files, watcher
        self._rewriter = Rewriter(list(files), safety.with_checks)
        self.plain = {root: self._compile(self._rewriter, root, {}) for root in files}
        self.set_edits([])

    @cached_property
    def watched(self) -> Definitions:
        """The unedited code, compiled so that it reports the values that it handles."""
        return {root: self._compile(self._watcher, root, {}) for root in self._files}

    def set_edits(self, edits: list[Edit]) -> None:
        """Set the edits that a version's numbers refer to."""
        self._edits = edits
        self._batches = _batches(edits)
        self._compiled: dict[tuple[int, ...], Definitions | None] = {}

    def edited(self, version: tuple[int, ...]) -> Definitions:
        """Return code that makes these edits when CHOICE is the last. Invalid ones raise."""
        *earlier, last = version
        changes = {node: new for e in earlier for node, new in self._edits[e].changes.items()}
        if version not in self._compiled and last in self._batches:
            self._compile_batch(earlier, changes, self._batches[last])
        return self._compiled.get(version) or self._with(changes | self._edits[last].changes)

    def _compile_batch(self, earlier: list[int], changes: Changes, batch: list[int]) -> None:
        [node] = self._edits[batch[0]].changes
        trees = {}
        for edit in batch:
            with suppress(SyntaxError, ValueError):
                trees[edit] = self._tree(node, self._edits[edit].changes[node])
        definitions = None
        # One invalid edit spoils its batch. Each is then compiled by itself.
        with suppress(SyntaxError, ValueError, TypeError, RecursionError):
            definitions = self._with(changes | {node: Ready(_switch(node, trees))})
        for edit in batch:
            self._compiled[*earlier, edit] = definitions if edit in trees else None

    def _tree(self, old: ast.AST, new: Replacement) -> Any:
        if isinstance(new, str) and not safety.needs_checks(new):
            return parse_like(old, new)
        return self._rewriter.copy_of(old, new)

    def _with(self, changes: Changes) -> Definitions:
        roots = {self._rewriter.root(node) for node in changes}
        return self.plain | {root: self._compile(self._rewriter, root, changes) for root in roots}

    def _compile(self, rewriter: Rewriter, root: ast.stmt, changes: Changes) -> CodeType:
        module = ast.Module(rewriter.apply(root, changes), [])
        return compile(module, self._files[root], "exec", dont_inherit=True)


def _batches(edits: list[Edit]) -> dict[int, list[int]]:
    """Return each edit's batch: those of its rank that replace the same node, and nothing else."""
    by_place: dict[tuple[int, ast.AST], list[int]] = defaultdict(list)
    for number, edit in enumerate(edits):
        node, *others = edit.changes
        if not others and _can_switch(node):
            by_place[edit.rank, node].append(number)
    batches = (
        alike[start : start + BATCH]
        for alike in by_place.values()
        if len(alike) > 1
        for start in range(0, len(alike), BATCH)
    )
    return {number: batch for batch in batches for number in batch}


def _can_switch(node: ast.AST) -> bool:
    """Could an `if` stand in its place? A `global` or a `def` acts on the scope, run or not."""
    if isinstance(node, ast.stmt):
        return not isinstance(node, ast.Global | ast.Nonlocal | ast.FunctionDef)
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Starred | ast.Slice)


def _switch(old: Any, trees: dict[int, Any]) -> Any:
    """Return code that runs the tree whose number is in CHOICE."""
    is_statement = isinstance(old, ast.stmt)
    chain: Any = [] if is_statement else located(ast.Constant(None), old.lineno)
    name = located(ast.Name(CHOICE, ast.Load()), old.lineno)
    for number, tree in trees.items():
        value = located(ast.Constant(number), old.lineno)
        test = located(ast.Compare(name, [ast.Eq()], [value]), old.lineno)
        if is_statement:
            body = tree if isinstance(tree, list) else [tree]
            chain = [located(ast.If(test, body, chain), old.lineno)]
        else:
            chain = located(ast.IfExp(test, tree, chain), old.lineno)
    return chain
