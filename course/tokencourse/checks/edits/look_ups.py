"""Edits of a value that was assumed, where it should have been worked out from the arguments."""

import ast
from collections.abc import Iterator

from tokencourse.checks.edits.kinds import COLLECTIONS, Kinds
from tokencourse.checks.edits.syntax import called, code

MOST_KEYS = 6


def look_ups(node: ast.expr, kinds: Kinds) -> Iterator[str]:
    """Yield code that looks a value up, where `node` fixes it or works it out in another way."""
    match node:
        case ast.Constant(int() | float()) if kinds.of(node) != {"bool"}:
            yield from _for_number(node, kinds)
        case ast.Call(ast.Name("len"), [whole]):
            yield from _for_length(whole, kinds)
        case ast.Dict([]) | ast.Call(args=[] | [ast.Name("int" | "float")]) if _is_table(node):
            for name in kinds.variables(node, {"dict", "list"}):
                yield f"_collections.Counter(dict.fromkeys({name}, 0))"
        case ast.Compare(ast.BinOp(a, ast.Add(), b), [ast.Eq()]):  # joined, and not side by side
            yield from (f"({code(a)}, {code(b)}) == {n}" for n in kinds.variables(node, {"tuple"}))
        case ast.UnaryOp(ast.USub(), ast.Name() | ast.Call() as length):  # -0 is not the end
            yield from (f"{name} - {code(length)}" for name in kinds.variables(node, {"int"}))


def _for_number(node: ast.expr, kinds: Kinds) -> Iterator[str]:
    yield from kinds.constants(kinds.of(node))
    for table, keys in kinds.keys_by_name.items():
        yield from (f"{table}[{key!r}]" for key in keys[:MOST_KEYS])
    if not isinstance(kinds.rewriter.parents[node], ast.Subscript | ast.Slice | ast.AugAssign):
        yield from (f"len({name})" for name in kinds.variables(node, COLLECTIONS))


def _for_length(whole: ast.expr, kinds: Kinds) -> Iterator[str]:
    kind, text = kinds.of(whole), code(whole)
    if "array" in kind:
        yield from (f"{text}.shape[-1]", f"{text}.shape[-2]", f"{text}.size")
    if "dict" in kind:
        yield f"max({text}.values(), default=-1) + 1"
    if kind & {"list", "tuple"}:
        yield f"sum(map(len, {text}))"


def _is_table(node: ast.expr) -> bool:
    return isinstance(node, ast.Dict) or called(node) in ("dict", "Counter", "defaultdict")
