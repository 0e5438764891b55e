"""Reduce an answer to the runs of syntax, or of words, that renaming and layout do not change."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokengrader.notebooks.reading import Cell

RUN = 5  # syntax nodes, or words
MAX_SHOWN = 4000  # characters of an answer
Runs = NDArray[np.int64]  # the hashes of the runs, sorted, each once
_BUILTINS = frozenset(dir(builtins))
_IGNORED_FIELDS = ("annotation", "returns", "ctx")


class AnswerShape(NamedTuple):
    """An answer's text, and the hashes by which it is compared."""

    text: str  # to show
    runs: Runs


class _Definition(NamedTuple):
    text: str
    runs: Runs
    names: set[str]  # that it uses


def shapes_in(
    cells: Iterable[Cell], functions: list[str], written: set[str]
) -> dict[str, AnswerShape]:
    """Return each exercise's function with its helpers, from any cell, and each written answer."""
    shapes, defined = {}, dict[str, _Definition]()
    for cell in cells:
        if cell.is_code:
            defined |= _definitions(cell.source)
        elif label := written & {cell.grade_id, cell.id}:
            shapes[min(label)] = prose(cell.source)
    for name in defined.keys() & functions:
        helpers = sorted((defined[name].names & defined.keys()).difference(functions))
        parts = [defined[part] for part in [*helpers, name]]
        text = "\n\n".join(part.text for part in parts)
        shapes[name] = AnswerShape(text[:MAX_SHOWN], all_runs([part.runs for part in parts]))
    return shapes


def prose(text: str) -> AnswerShape:
    """Return the shape of a written answer: its runs of words, without case or punctuation."""
    text = re.sub(r"\(data:[^)]*\)", "(picture)", text)
    return AnswerShape(text[:MAX_SHOWN], _runs(re.findall(r"\w+", text.casefold())))


def all_runs(parts: list[Runs]) -> Runs:
    """Return the runs that occur in any of the parts, each once."""
    return parts[0] if len(parts) == 1 else np.unique(np.concatenate(parts))


def _runs(tokens: list[str]) -> Runs:
    runs = zip(*(tokens[start:] for start in range(RUN)), strict=False)
    return np.array(sorted(set(map(hash, runs))), np.int64)


@lru_cache(maxsize=1024)
def _definitions(source: str) -> dict[str, _Definition]:
    """Return the cell's functions and classes, by name."""
    source = re.sub(r"(?m)^[%!].*", "", source)
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    lines, found = source.split("\n"), {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            tokens, names = _tokens(node.body)
            text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            found[node.name] = _Definition(text, _runs(tokens), names)
    return found


def _tokens(body: list[ast.stmt]) -> tuple[list[str], set[str]]:
    """Return a word for each syntax node, in the order of the text, and the names that occur."""
    tokens, names = [], set()
    waiting: list[object] = [*reversed(body)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            names.add(node.id)
            tokens.append("name")
        elif isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, ast.AnnAssign):
            if node.value:
                waiting.append(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST) and (token := _token(node)):
            tokens.append(token)
            for field in reversed(node._fields):
                if field not in _IGNORED_FIELDS:
                    waiting.append(getattr(node, field, None))
    return tokens, names


def _token(node: ast.AST) -> str:
    """Return the word for this node; or nothing, if the node does nothing, as a docstring does."""
    if isinstance(node, ast.Attribute):
        return node.attr
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _BUILTINS:
        return node.func.id
    is_literal = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return "" if is_literal or isinstance(node, ast.Pass) else type(node).__name__
