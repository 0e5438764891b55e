"""All the edits of a program, likely ones first."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tokencourse.checks.edits import expressions, statements
from tokencourse.checks.edits.kinds import Kinds
from tokencourse.checks.edits.repeats import repeats
from tokencourse.checks.edits.slips import slips
from tokencourse.checks.edits.syntax import Edit, Rank, Replacement

MOST_CHANGES, MOST_ADDITIONS, MOST_REPEATS = 5000, 1500, 300


def all_edits(roots: list[ast.stmt], kinds: Kinds, crashed: bool, looped: bool) -> list[Edit]:
    """Return every edit to try on a student's code.

    `roots` are functions and assignments. The flags say how the unedited code fails.
    """
    nodes = [node for root in roots for node in _editable(root)]
    values = [node for node in nodes if isinstance(node, ast.expr) and kinds.is_value(node)]
    lines = [node for node in nodes if isinstance(node, ast.stmt) and node not in roots]
    literals = [node.value for node in nodes if isinstance(node, ast.Constant)]
    literals = list(dict.fromkeys([*literals, *kinds.keys]))[:20]

    def each(rank: Rank, places: Iterable[Any], edit: Callable[..., Any]) -> Iterator[Edit]:
        for node in places:
            place = node if hasattr(node, "lineno") else node.target  # a comprehension's loop
            yield from (Edit(rank, place, {node: new}) for new in edit(node, kinds))

    likely = _distinct(
        each(Rank.SLIP, nodes, lambda node, _: slips(node, literals)),
        each(Rank.SLIP, values, expressions.other_variables),
        each(Rank.SLIP, nodes, _other_targets),
        each(Rank.LIKELY, values, expressions.likely),
        each(Rank.LIKELY, lines, statements.rewritten),
        _rearranged(roots, nodes),
    )
    possible = _distinct(
        each(Rank.POSSIBLE, lines, statements.conditional),
        each(Rank.POSSIBLE, values, expressions.possible),
    )
    terms = _distinct(each(Rank.TERM, values, expressions.with_another_term))
    repeated = list(repeats([*likely, *possible]))[:MOST_REPEATS]
    changes = _distinct(likely, repeated, possible, terms)[:MOST_CHANGES]
    additions = _distinct(statements.missing(lines, kinds, crashed))[:MOST_ADDITIONS]
    if looped:  # a step is usually missing then, and each edit that still loops is costly
        additions.sort(key=lambda edit: -edit.rank)
        return changes[: len(likely)] + additions + changes[len(likely) :]
    return sorted(changes + additions, key=lambda edit: edit.rank)


def _editable(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes in the order of the text. The wording of an error is not behaviour."""
    if isinstance(node, ast.stmt | ast.expr | ast.comprehension):
        yield node
    if not isinstance(node, ast.Raise):
        for child in ast.iter_child_nodes(node):
            yield from _editable(child)


def _other_targets(node: ast.AST, kinds: Kinds) -> Iterator[Replacement]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield from kinds.variables(node)


def _rearranged(roots: list[ast.stmt], nodes: list[ast.AST]) -> Iterator[Edit]:
    assignments = [root for root in roots if not isinstance(root, ast.FunctionDef)]
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            yield from statements.kept_between_calls(node, assignments)
        for block in statements.blocks(node):
            yield from statements.moved(block)


def _distinct(*sources: Iterable[Edit]) -> list[Edit]:
    found: dict[object, Edit] = {}
    for source in sources:
        for edit in source:
            found.setdefault(tuple((n, _key(new)) for n, new in edit.changes.items()), edit)
    return list(found.values())


def _key(new: Replacement) -> object:
    return repr([new.value]) if isinstance(new, ast.Constant) else new
