"""Edits that make one change in several places, for a slip that was made more than once."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tokencourse.checks.edits.syntax import Edit, Rank, Replacement, called, code

MOST_PLACES = 8  # to leave one out of, since the same code may be right in one place


def repeats(edits: list[Edit]) -> Iterator[Edit]:
    """Join the edits that do the same to the same code, and then those that do it to any code."""
    same_code: dict[object, list[Edit]] = defaultdict(list)
    same_change: dict[object, list[Edit]] = defaultdict(list)
    for edit in edits:
        old = edit.place
        if _can_repeat(old) and list(edit.changes) == [old]:
            if not (change := _change(old, edit.changes[old])):
                continue
            same_code[code(old), change].append(edit)
            if edit.rank is Rank.SLIP and not isinstance(old, ast.Name | ast.Constant):
                same_change[_shape(old), change].append(edit)
    groups = [group for group in [*same_code.values(), *same_change.values()] if len(group) > 1]
    groups.sort(key=lambda group: (group[0].rank, isinstance(group[0].place, ast.Name)))
    yield from map(_joined, groups)
    for group in groups:
        if 2 < len(group) <= MOST_PLACES and group[0].rank is Rank.SLIP:
            yield from (_joined([e for e in group if e is not kept]) for kept in group)


def _can_repeat(node: ast.AST) -> bool:
    """Renaming a variable where it is set too only overwrites another one, which mends nothing."""
    is_set = isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name)
    return isinstance(node, ast.expr | ast.AugAssign) and not is_set


def _joined(edits: list[Edit]) -> Edit:
    changes = {edit.place: edit.changes[edit.place] for edit in edits}
    return Edit(Rank.REPEATED, edits[0].place, changes)


def _shape(node: ast.AST) -> tuple[type, str, str]:
    operators = getattr(node, "ops", None) or [getattr(node, "op", None)]
    name = called(node) or getattr(node, "attr", "")
    return type(node), name, " ".join(type(operator).__name__ for operator in operators)


def _change(old: ast.AST, new: Replacement) -> object:
    """Describe a replacement without the parts that it keeps. Return None if we cannot."""
    if isinstance(new, str):
        return new
    if isinstance(new, ast.Constant):
        return repr([new.value])
    if not isinstance(new, ast.AST):
        return None
    if new in _parts(old):
        return "part", _parts(old).index(new)
    kept = tuple(_parts(old).index(part) if part in _parts(old) else -1 for part in _parts(new))
    return None if -1 in kept else (_shape(new), getattr(new, "id", ""), kept)


@lru_cache(maxsize=64)
def _parts(node: ast.AST) -> list[ast.AST]:
    return [part for part in ast.iter_child_nodes(node) if part._fields]
