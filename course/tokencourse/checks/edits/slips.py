"""Edits of one token or argument: another operator, number, name or order, or a part left out."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from tokencourse.checks.edits.syntax import Replacement, called, code, edited

OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "sin": "cos", "cos": "sin"}
OPERATOR_FAMILIES: list[list[type]] = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.Is, ast.Eq, ast.In],
    [ast.IsNot, ast.NotEq, ast.NotIn],
    [ast.Add, ast.Sub, ast.Mult, ast.Div],
    [ast.Div, ast.FloorDiv, ast.Mod],
    [ast.Mult, ast.Pow, ast.MatMult],
    [ast.BitXor, ast.Pow],
    [ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub],
]
NAME_FAMILIES = [
    family.split()
    for family in [
        *("min max sum len", "sum mean prod cumsum", "mean median", "any all", "int float round"),
        *("list tuple set sorted reversed", "dict Counter", "str bytes repr chr", "ord int len"),
        *("append extend add update", "keys values items", "get pop setdefault", "index count"),
        *("strip lstrip rstrip removeprefix removesuffix", "startswith endswith", "find rfind"),
        *("split rsplit splitlines partition", "lower upper casefold", "ljust rjust zfill"),
        *("match fullmatch search", "findall finditer split", "encode decode encode_ordinary"),
        *("floor ceil round", "log log2 log10 exp", "argmin argmax argsort", "sort argsort"),
        *("idxmin idxmax min", "minimum maximum", "zeros ones empty", "zeros_like ones_like"),
        *("vstack hstack stack concatenate column_stack", "dot outer multiply", "tile repeat"),
        *("triu tril", "loc iloc", "index columns", "start end", "copy deepcopy", "asarray array"),
        *("union intersection difference", "remove discard", "pop popleft", "size ndim"),
        *("heappush heappop", "bisect_left bisect_right", "isalpha isalnum isspace isdigit"),
        *("zip zip_longest product", "ValueError KeyError IndexError TypeError Exception"),
    ]
]
TEXT_FAMILIES = [
    ["", " ", "\n", "▁", "_", "##"],
    ["NFC", "NFD", "NFKC", "NFKD"],
    ["replace", "ignore", "strict", "backslashreplace", "surrogateescape"],
    ["utf-8", "ascii", "latin-1", "utf-16", "utf-32"],
    ["left", "right"],
    ["index", "columns"],
    ["02X", "02x", "X", "x", "2X", "04X"],
    ["b", "08b", "07b", "06b"],
    ["inf", "-inf"],
    ["<unk>", "[UNK]", "<UNK>", "[unk]", "UNK", "unk"],
]
_AXES = ["axis=0", "axis=1", "axis=-1", "axis=-2"]
KEYWORDS = {
    "sum mean norm": [*_AXES, "keepdims=True", "axis=-1, keepdims=True"],
    "cumsum argmax argmin concatenate stack append repeat flip div idxmin any all": _AXES,
    "min max": ["default=0", "default=-1", "key=len", "axis=0", "axis=1", "initial=0"],
    "max": ["axis=-1, keepdims=True"],
    "sorted sort": ["reverse=True", "key=len", "key=len, reverse=True"],
    "argsort": ["kind='stable'"],
    "zeros ones empty full array asarray arange zeros_like empty_like full_like": [
        "dtype=int",
        "dtype=float",
    ],
    "decode str": ["errors='replace'", "final=True"],
    "encode": ["disallowed_special=()"],
    "enumerate": ["start=1"],
    "triu tril": ["k=1", "k=-1"],
    "split": ["' '"],
    "strip lstrip rstrip": ["' '"],
    "replace get round": ["1", "0"],
    "pop": ["0"],
    "range": ["2", "-1"],
}


def flips(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the classic mutations of `node`, which also serve to measure the hidden tests."""
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                for other in OPERATORS[type(op)]:
                    yield edited(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (edited(node, op=other()) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(id=name) if name in OPPOSITES:
            yield edited(node, id=OPPOSITES[name])
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield edited(node, attr=OPPOSITES[name])
        case ast.Call(func=ast.Name(id="range"), args=[_, *_] as args):
            at = min(1, len(args) - 1)
            shorter = ast.BinOp(args[at], ast.Sub(), ast.Constant(1))
            yield edited(node, args=[*args[:at], shorter, *args[at + 1 :]])
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()


def slips(node: ast.AST, literals: list[Any]) -> Iterator[Replacement]:
    """Yield what the student may have meant by `node`. `literals` are other values in sight."""
    yield from flips(node)
    yield from _other_operators(node)
    yield from _other_names(node)
    if isinstance(node, ast.Constant):
        yield from map(ast.Constant, _other_values(node.value, literals))
    yield from _reordered(node)
    yield from _shortened(node)
    yield from _with_keyword(node)


def _relatives(member: Any, families: list[list[Any]]) -> list[Any]:
    return [other for family in families if member in family for other in family if other != member]


def _other_operators(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                for other in _relatives(type(op), OPERATOR_FAMILIES):
                    yield edited(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
            if len(ops) == 2:
                yield edited(node, ops=[OPERATORS[type(op)][0]() for op in ops])
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            yield from (edited(node, op=o()) for o in _relatives(type(op), OPERATOR_FAMILIES))
    match node:  # brackets in the wrong place
        case ast.BinOp(ast.BinOp(a, first, b), second, c):
            yield ast.BinOp(a, first, ast.BinOp(b, second, c))
        case ast.BoolOp(outer, [ast.BoolOp(inner, [a, b]), c]):
            yield ast.BoolOp(inner, [a, ast.BoolOp(outer, [b, c])])
    match node:
        case ast.BinOp(a, first, ast.BinOp(b, second, c)):
            yield ast.BinOp(ast.BinOp(a, first, b), second, c)
        case ast.BoolOp(outer, [a, ast.BoolOp(inner, [b, c])]):
            yield ast.BoolOp(inner, [ast.BoolOp(outer, [a, b]), c])


def _other_names(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (edited(node, id=other) for other in _relatives(name, NAME_FAMILIES))
        case ast.Attribute(attr=name):
            yield from (edited(node, attr=other) for other in _relatives(name, NAME_FAMILIES))


def _other_values(value: Any, literals: list[Any]) -> Iterator[Any]:
    if isinstance(value, bytes):
        text = value.decode("utf-8", "replace")
        yield from [text, *(t.encode() for t in _other_values(text, []) if isinstance(t, str))]
    elif isinstance(value, str):
        yield from _relatives(value, TEXT_FAMILIES)
        yield from (value.upper(), value.lower(), value.encode("utf-8", "replace"))
        yield from (value[1:], value[:-1], value + " ", " " + value, value + "\n", f"({value})")
        yield from (value.replace("_", "▁"), value.replace("x}", "X}"), value.replace("*", "+"))
        yield from (other for other in literals if isinstance(other, str))
        if value.isdigit():
            yield from (value + "0", "1" + value, "0" + value)
    elif type(value) in (int, float):
        yield from (0, 1, -1, 2, -value, value * 2, value * 10, value * 1000, float(value))
        yield from (value // 2, value // 10, value + 2, value - 2, float("inf"), float("-inf"))
        if isinstance(value, float):
            yield from (value / 10, round(value + 0.1, 9), round(value - 0.1, 9), 1 - value)
        yield from (other for other in literals if type(other) in (int, float))
        if value > 2:
            yield from (8, 10, 100, 256, 365, 1_000_000)
    elif value is None:
        yield from (0, -1, "")


def _lists(node: ast.AST) -> Iterator[tuple[str, list[Any]]]:
    for field in ("args", "elts", "values", "generators", "keywords", "ifs"):
        items = getattr(node, field, None)
        if isinstance(items, list) and not isinstance(node, ast.arguments | ast.Dict):
            yield field, items


def _reordered(node: ast.AST) -> Iterator[ast.AST]:
    for field, items in _lists(node):
        if field == "keywords":
            continue
        for a, b in combinations(range(min(len(items), 5)), 2):
            swapped = list(items)
            swapped[a], swapped[b] = items[b], items[a]
            yield edited(node, **{field: swapped})
    for one, other in [("left", "right"), ("key", "value"), ("lower", "upper"), ("body", "orelse")]:
        if hasattr(node, one) and hasattr(node, other) and not isinstance(node, ast.stmt):
            yield edited(node, **{one: getattr(node, other), other: getattr(node, one)})
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            yield edited(node, left=right, comparators=[left])
        case ast.Call(ast.Attribute(value=owner) as method, [argument]):
            yield edited(node, func=edited(method, value=argument), args=[owner])
        case ast.Subscript(ast.Subscript(slice=first) as inner, second):
            yield edited(node, value=edited(inner, slice=second), slice=first)


def _shortened(node: ast.AST) -> Iterator[ast.AST]:
    for field, items in _lists(node):
        for at in range(min(len(items), 8)):
            rest = items[:at] + items[at + 1 :]
            alone = isinstance(node, ast.BoolOp) and len(rest) == 1
            yield rest[0] if alone else edited(node, **{field: rest})
    match node:
        case ast.BinOp(left=a, right=b) | ast.IfExp(body=a, orelse=b):
            yield from (a, b)
        case ast.Call(func=function, args=arguments):
            yield from arguments[:2]
            if isinstance(function, ast.Attribute):
                yield function.value
        case ast.Subscript(value=inner) | ast.Attribute(value=inner) | ast.Starred(value=inner):
            yield inner
        case ast.List(elts=[inner]) | ast.Tuple(elts=[inner]):
            yield inner
        case ast.Slice():
            yield from (edited(node, **{f: None}) for f in node._fields if getattr(node, f))


def _with_keyword(node: Any) -> Iterator[Replacement]:
    for names, extras in KEYWORDS.items():
        if called(node) in names.split():
            given = [*map(code, node.args), *map(ast.unparse, node.keywords)]
            yield from (f"{code(node.func)}({', '.join([*given, extra])})" for extra in extras)
