"""Keep edited code from doing harm where the guard cannot see it: inside one built-in operation."""

import ast
import itertools
import math
import operator
import re
from collections.abc import Iterator
from numbers import Integral
from typing import Any

from tokencourse.checks.edits.syntax import call_of, called, edited

MOST_ITEMS = 2_000_000
MOST_BITS = 100_000
OPERATORS = {ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}
TAKE_A_SIZE = {
    *("range", "bytes", "bytearray", "zfill", "ljust", "rjust", "center", "to_bytes", "pow"),
    *("zeros", "ones", "empty", "full", "eye", "identity", "arange", "linspace", "tile", "pad"),
    *("cycle", "count", "repeat"),
}
# An edit of code that uses these could delete the wrong file, or wait for ever.
REACH_OUTSIDE = {
    *("open", "os", "shutil", "pathlib", "Path", "tempfile", "subprocess", "socket", "sys"),
    *("input", "breakpoint", "sleep", "exec", "eval", "globals", "get_ipython", "model_prefix"),
    *("unlink", "rmdir", "rmtree", "write_text", "write_bytes", "save", "savetxt", "to_csv"),
}
_RISKY = re.compile(rf"\*|<<|\b(raise|{'|'.join(TAKE_A_SIZE)})\b")


def needs_checks(source: str) -> bool:
    """Could `with_checks` change any part of this code?"""
    return bool(_RISKY.search(source))


def reaches_outside(tree: ast.AST) -> bool:
    """Tell whether the code uses a name in `REACH_OUTSIDE`, and so is not safe to edit and run."""
    for node in ast.walk(tree):
        names = [getattr(node, field, None) for field in ("id", "attr", "module")]
        if isinstance(node, ast.keyword | ast.alias):
            names.append(node.arg if isinstance(node, ast.keyword) else node.name)
        if REACH_OUTSIDE.intersection(names):
            return True
    return False


def with_checks(_: ast.AST, node: Any) -> Any:
    """Return `node`, with a check of size if it can make a huge value in one step.

    A `raise` also reports to `_raising`, which the program provides.
    """
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return call_of("_checked_operation", OPERATORS[type(node.op)], node.left, node.right)
    if isinstance(node, ast.AugAssign) and type(node.op) in OPERATORS:
        left = edited(node.target, ctx=ast.Load())
        operand = call_of("_checked_operand", OPERATORS[type(node.op)], left, node.value)
        return edited(node, value=operand)
    if isinstance(node, ast.Raise) and node.exc:
        return edited(node, exc=call_of("_raising", node.exc))
    if called(node) in TAKE_A_SIZE:
        return call_of("_checked_call", called(node), node.func, *node.args, keywords=node.keywords)
    return node


def _checked_operation(name: str, left: Any, right: Any) -> Any:
    return getattr(operator, name)(left, _checked_operand(name, left, right))


def _checked_operand(name: str, left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        bits = left.bit_length()
        sizes = {"mul": bits + right.bit_length(), "pow": bits * right, "lshift": bits + right}
        _refuse_if(sizes[name] > MOST_BITS)
    elif name == "mul":
        for items, times in ((left, right), (right, left)):
            if isinstance(items, str | bytes | list | tuple) and isinstance(times, Integral):
                _refuse_if(len(items) * int(times) > MOST_ITEMS)
    return right


def _checked_call(name: str, function: Any, /, *args: Any, **keywords: Any) -> Any:
    if name == "pow" and len(args) == 2:
        _checked_operand(name, *args)
    elif name != "count":
        shapes = [*args[: 1 if name in ("full", "bytes") else None], *keywords.values()]
        largest = max(map(_size, shapes), default=0)
        _refuse_if(largest ** (2 if name in ("eye", "identity") else 1) > MOST_ITEMS)
    result = function(*args, **keywords)
    endless = isinstance(result, itertools.cycle | itertools.count | itertools.repeat)
    return _bounded(result) if endless else result


def _size(shape: Any) -> int:
    sides = shape if isinstance(shape, tuple) else [shape]
    return math.prod(abs(int(side)) for side in sides if isinstance(side, Integral))


def _bounded(items: Iterator[Any]) -> Iterator[Any]:
    yield from itertools.islice(items, 20_000)
    _refuse_if(True)


def _refuse_if(too_large: bool) -> None:
    if too_large:
        raise MemoryError


CHECKS = {check.__name__: check for check in (_checked_operation, _checked_operand, _checked_call)}
