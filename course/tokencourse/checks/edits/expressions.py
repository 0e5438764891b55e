"""Edits that use the kind of an expression's value: another variable, or a forgotten step."""

import ast
from collections.abc import Iterator
from itertools import permutations

from tokencourse.checks.edits.kinds import COLLECTIONS, NUMBERS, SEQUENCES, Kinds
from tokencourse.checks.edits.look_ups import look_ups
from tokencourse.checks.edits.syntax import Replacement, called, code, edited

# What is often left undone to a value X of each kind.
FORGOTTEN = {
    "int": "-X; 2 * X; X // 2; X ** 2; max(X, 0); max(X, 1); abs(X); float(X); [X]; bytes([X]);"
    "X + 2; X - 2; X + 3; X - 3; X + 256; X - 256; range(X); X - X % 2",
    "float": "-X; X + 1; X - 1; 1 - X; 1 / X; 2 * X; X / 2; X ** 2; X ** 0.5; int(X); round(X);"
    "abs(X); _math.ceil(X); _math.exp(X); _math.log(X); X * 365; X / 1e6; max(X, 0); X or 1",
    "bool": "not X",
    "str": "X.encode(); X.strip(); X.lower(); X.upper(); [X]; (X,); tuple(X); list(X); X[1:];"
    "X[:-1]; X[2:]; X[::-1]; X[0]; len(X); X.split(); ' ' + X; X + ' '; X + '\\n'; '▁' + X;"
    "'##' + X; X.removeprefix(' '); X.removeprefix('##'); X.replace('▁', ' '); _re.escape(X);"
    "X.replace(' ', '▁'); _unicodedata.normalize('NFC', X); '(' + X + ')'; X.zfill(2); int(X, 16)",
    "bytes": "X.decode(errors='replace'); [X]; len(X); X[1:]; X[:-1]; X.removeprefix(b' ');"
    "[bytes([_b]) for _b in X]",
    "list": "list(X); tuple(X); set(X); sorted(X); X[::-1]; X[1:]; X[:-1]; X[0]; X[-1]; [X];"
    "X[::2]; X[1::2];"
    "len(X); sum(X); max(X); ''.join(X); b''.join(X); list(dict.fromkeys(X)); _copy.deepcopy(X);"
    "[_x for _x in X if _x]; sorted(X, key=len, reverse=True); np.array(X); sum(X, [])",
    "tuple": "list(X); X[::-1]; X[1:]; X[:-1]; X[0]; X[1]; [X]; len(X); ''.join(X); b''.join(X)",
    "set": "sorted(X); list(X); len(X); set(X); sorted(X, key=len, reverse=True); X - {0}",
    "dict": "X.copy(); X.items(); X.values(); sorted(X); len(X); sum(X.values());"
    "{_v: _k for _k, _v in X.items()}; _collections.Counter(X); dict(sorted(X.items()));"
    "_copy.deepcopy(X); sorted(X, key=X.get); sorted(X, key=len, reverse=True)",
    "iterator": "list(X); sorted(X); list(X)[::-1]; list(X)[1:]; list(X)[:-1]; set(X);"
    "sorted(X, key=lambda _x: _x[1])",
    "array": "X.copy(); X.T; -X; X + 1; X - 1; 1 - X; 1 / X; 2 * X; X / 2; X ** 2; X ** 0.5;"
    "abs(X); X.astype(int); X.astype(float); X.astype(bool); X[::-1]; X[1:]; X[:-1]; X[0];"
    "X[:, None]; X[None]; X.ravel(); X.reshape(-1, X.shape[-1]); X.sum(); X.any(); X[::2];"
    "X.clip(0); X + (X == 0); X.tolist()",
    "table": "X.T; X.copy(); X.index; X.columns; X.loc; 1 / X; X.dropna()",
}
# What a sort key may lack to break ties, for an item X.
TIE_BREAKERS = "X; X[0]; X[1]; len(X); -len(X); X[0] + X[1]; len(X[0] + X[1]); X[0][0] + X[0][1]"
# Conditions on a variable X that learners forget, by the kinds that they suit.
CONDITIONS = [
    (COLLECTIONS, ["not len(X)", "len(X) == 1", "len(X) > 1"]),
    ({"int", "float"}, ["X < 0", "X <= 0", "X == 0", "X == -1", "X % 2"]),
    ({"array"}, ["(X < 0).any()", "X.size == 0"]),
    ({"none"}, ["X is None"]),
]


def filled(templates: str, text: str) -> list[str]:
    """Split `templates` at semicolons, and put `text` in place of each X."""
    return [template.strip().replace("X", text) for template in templates.split(";")]


def conditions(node: ast.AST, kinds: Kinds) -> Iterator[str]:
    """Yield simple tests of the variables that `node` can use."""
    for suited, templates in CONDITIONS:
        for name in kinds.variables(node, suited):
            yield from (template.replace("X", name) for template in templates)


def other_variables(node: ast.expr, kinds: Kinds) -> Iterator[Replacement]:
    """Yield the variables and constants of a like kind that could stand in place of `node`."""
    kind = kinds.of(node)
    if isinstance(node, ast.Name) and kind != {"other"}:
        alike = kind | (COLLECTIONS if kind & COLLECTIONS else set())
        yield from (name for name in kinds.variables(node, alike) if name != node.id)
        yield from kinds.constants(kind)


def likely(node: ast.expr, kinds: Kinds) -> Iterator[Replacement]:
    """Yield one too many or too few, and idioms that are easily confused."""
    kind, text = kinds.of(node), code(node)
    if "int" in kind and not isinstance(node, ast.Constant):
        yield from (f"{text} + 1", f"{text} - 1")
    if _is_condition(node, kinds):
        yield f"not {text}"
        if kind != {"bool"}:
            yield from filled("X is not None; X != -1; X >= 0; X > 0; len(X); X.any()", text)
    yield from _idioms(node)
    yield from look_ups(node, kinds)
    yield from _sort_keys(node, kinds)


def possible(node: ast.expr, kinds: Kinds) -> Iterator[Replacement]:
    """Yield a forgotten step, term or condition."""
    kind, text = kinds.of(node), code(node)
    parent = kinds.rewriter.parents[node]
    if isinstance(parent, ast.Expr):
        return
    if isinstance(node, ast.Constant):
        yield f"[{text}]"
    else:
        for name in sorted(kind):
            yield from filled(FORGOTTEN.get(name, "X"), text)
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        for name in [*kinds.variables(node, {"int", "str"}), *kinds.constants({"int"})]:
            extra = ast.parse(name, mode="eval").body
            yield from (edited(node, elts=e) for e in ([*node.elts, extra], [extra, *node.elts]))
    if kind and kind != {"other"}:
        yield from kinds.variables(node, None if isinstance(node, ast.Name) else kind)
        yield from kinds.constants(kind)
    if "array" in kind and isinstance(node, ast.Call):
        for name in kinds.variables(node, {"array"}):
            yield from (f"{name}.mean(axis=0)", f"{name}.copy()")
    if "int" in kind:
        yield from (f"len({name})" for name in kinds.variables(node, COLLECTIONS))
        yield from (f"{name}.shape[-1]" for name in kinds.variables(node, {"array"}))
    if _is_condition(node, kinds):
        for test in conditions(node, kinds):
            yield from (f"{text} or {test}", f"not ({test}) and {text}")
        for test in relations(node, kinds):
            yield from (f"{text} or {test}", f"{test} and {text}", test)
    if isinstance(node, ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp):
        yield from _filtered(node, kinds)


def with_another_term(node: ast.expr, kinds: Kinds) -> Iterator[Replacement]:
    """Yield `node` combined with a variable, or cleaned up. There are many, so they come last."""
    kind, text = kinds.of(node), code(node)
    if "array" in kind:
        yield from filled("np.nan_to_num(X); np.where(np.isnan(X), 0, X)", text)
    if kind & NUMBERS:
        suited = NUMBERS if kind - {"int"} else {"int", "float"}
        for name in kinds.variables(node, suited):
            yield from (f"{text} {operator} {name}" for operator in "*+-/")
            if kind == {"int"}:
                yield f"min({text}, {name})"
        for term in kinds.terms(node, suited):
            yield from (term, f"{text} * {term}", f"{text} + {term}", f"{text} / {term}")
        if not isinstance(node, ast.Name | ast.Constant):
            for name in kinds.variables(node, COLLECTIONS):
                yield from (f"{text} / len({name})", f"min({text}, len({name}))")
    elif kind & SEQUENCES:
        for name in kinds.variables(node, kind):
            yield from (f"{text} + {name}", f"{name} + {text}")
        for name in kinds.variables(node, {"int"}):
            yield from (f"{text}[:{name}]", f"{text}[{name}:]")
        if kind == {"list"} and not isinstance(node, ast.List):
            for name in kinds.constants({"int"}):
                yield from (f"{text} + [{name}]", f"[{name}] + {text}")


def _is_condition(node: ast.AST, kinds: Kinds) -> bool:
    parent = kinds.rewriter.parents[node]
    tests = [getattr(parent, "test", None), *getattr(parent, "ifs", [])]
    return node in tests or isinstance(parent, ast.BoolOp)


def relations(node: ast.AST, kinds: Kinds) -> Iterator[str]:
    """Yield tests that relate two variables, such as `item in table` or `i < len(items)`."""
    for whole in kinds.variables(node, {"dict", "set", "list"}):
        for item in kinds.variables(node, {"str", "bytes", "int", "tuple"}):
            yield from (f"{item} in {whole}", f"{item} not in {whole}")
    for whole in kinds.variables(node, SEQUENCES):
        for index in kinds.variables(node, {"int"}):
            yield from (f"{index} < len({whole})", f"{index} + 1 < len({whole})")
    for one, other in permutations(kinds.variables(node, {"int"})[:4], 2):
        yield f"{one} > {other}"


def _filtered(node: ast.expr, kinds: Kinds) -> Iterator[Replacement]:
    *outer, loop = node.generators  # type: ignore[attr-defined]  # any comprehension
    for name in (part.id for part in ast.walk(loop.target) if isinstance(part, ast.Name)):
        tests = filled("X; len(X) > 1; X > 0", name)
        for other in kinds.variables(node):
            tests += [f"{name} {relation} {other}" for relation in ("in", "not in", "!=")]
        for test in tests:
            ifs = [*loop.ifs, ast.parse(test, mode="eval").body]
            yield edited(node, generators=[*outer, edited(loop, ifs=ifs)])


def _idioms(node: ast.expr) -> Iterator[Replacement]:
    match node:
        case ast.Subscript(whole, ast.Slice(ast.Constant(1 | 2), None, None)):
            yield from filled(
                "X.removeprefix(' '); X.removeprefix(b' '); X.removeprefix('##')", code(whole)
            )
        case ast.Tuple([only]) | ast.List([only]):
            yield from filled("tuple(X); list(X)", code(only))
        case ast.Call(ast.Name("set" | "sorted" | "reversed"), [value]):
            yield f"list({code(value)})"
        case ast.Call(ast.Attribute(whole, "remove"), [ast.Subscript(_, index)]):
            yield edited(node, func=edited(node.func, attr="pop"), args=[index])
        case ast.Call(ast.Attribute(ast.BinOp(a, ast.Add(), b)) as method):
            yield ast.BinOp(edited(node, func=edited(method, value=a)), ast.Add(), b)
            yield ast.BinOp(a, ast.Add(), edited(node, func=edited(method, value=b)))
    match node:
        case ast.UnaryOp(ast.Not(), value):
            yield from filled("X is None; len(X) == 0; X == -1", code(value))
        case ast.BoolOp(ast.Or(), [value, default]):
            yield f"{code(default)} if {code(value)} is None else {code(value)}"
        case ast.BinOp(ast.List([row]), ast.Mult(), times):
            yield f"[{code(row)} for _ in range({code(times)})]"
        case ast.BinOp(a, ast.FloorDiv(), b):
            yield f"-(-{code(a)} // {code(b)})"
        case ast.BinOp(a, ast.Mult(), b):
            yield from (f"np.where({code(a)}, {code(b)}, 0)", f"np.outer({code(a)}, {code(b)})")
        case ast.Subscript(whole, ast.Slice() | ast.Tuple() as part):
            yield from (edited(node, slice=other) for other in _other_slices(part))
        case ast.Subscript(whole, key):
            for form in ("W.get(K, 0)", "W.get(K)", "W[K : K + 1]", "W[:, K]", "W[:K]", "W[K:]"):
                yield form.translate({ord("W"): code(whole), ord("K"): code(key)})
            yield f"{code(whole)}.loc[{code(key)}]"
        case ast.Call(ast.Attribute(whole, "get"), [key, *_]):
            yield f"{code(whole)}[{code(key)}]"
        case ast.Call(ast.Name("int" | "round"), [value]):
            yield from filled("_math.ceil(X); _math.floor(X)", code(value))
        case ast.Call(ast.Name("bytes" | "str" | "chr" | "list" | "tuple"), [value]):
            yield from filled("bytes([X]); X.encode(); (X,); ''.join(X)", code(value))
        case ast.Call(ast.Attribute(whole, "strip" | "lstrip" | "rstrip"), []):
            yield f"{code(whole)}.removeprefix(' ')"
        case ast.Call(ast.Attribute(whole, "replace"), [old, ast.Constant("" | b"")]):
            yield f"{code(whole)}.removeprefix({code(old)})"
        case ast.Call(ast.Attribute(ast.Call(ast.Name("chr" | "str"), [value]), "encode")):
            yield f"bytes([{code(value)}])"
        case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), [keys, value]):
            yield f"{{_k: {code(value)} for _k in {code(keys)}}}"
        case ast.Call(ast.Name("range"), [end]):
            yield from filled("range(1, X); range(1, X + 1); range(X, 0, -1)", code(end))
        case ast.Attribute():
            yield f"{code(node)}()"
        case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops):
            yield from (ast.ListComp(item, loops), ast.SetComp(item, loops))
        case ast.Dict([]):
            yield "_collections.Counter()"
        case ast.List([]):
            yield from ("[0]", "['']")


def _other_slices(part: ast.Slice | ast.Tuple) -> Iterator[ast.AST]:
    if isinstance(part, ast.Tuple):
        yield edited(part, elts=[ast.Constant(...), *part.elts[1:]])
        yield edited(part, elts=[*part.elts, ast.Constant(None)])
        return
    yield from (bound for bound in (part.lower, part.upper) if bound)
    for field, value in [("lower", 1), ("upper", -1), ("step", 2), ("step", -1)]:
        yield edited(part, **{field: ast.Constant(value)})
    if part.lower and part.upper:
        yield edited(part, upper=ast.BinOp(part.lower, ast.Add(), part.upper))
    yield ast.Tuple([ast.Slice(), part], ast.Load())


def _sort_keys(node: ast.expr, kinds: Kinds) -> Iterator[Replacement]:
    """Yield `node` with a key that breaks ties in another way, or that sorts the other way."""
    if called(node) not in ("sorted", "sort", "min", "max") or not isinstance(node, ast.Call):
        return
    key = next((word.value for word in node.keywords if word.arg == "key"), None)
    item, parts = "_x", [f"{code(key)}(_x)"] if key else []
    if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
        item = key.args.args[0].arg
        parts = [code(part) for part in getattr(key.body, "elts", [key.body])]
    extras = filled(TIE_BREAKERS, item)
    extras += [f"{name}[{item}]" for name in kinds.variables(node, {"dict"})]
    keys = [
        [*parts[:at], extra, *parts[at + dropped :]]
        for at in range(len(parts) + 1)
        for dropped in (0, 1)
        for extra in extras
    ]
    opening = "".join(f"{code(argument)}, " for argument in node.args)
    others = "".join(f", {ast.unparse(word)}" for word in node.keywords if word.arg != "key")
    rising = code(node.func).replace("max", "min")
    if parts:
        keys.append(parts)
    for first, *rest in keys:
        tail = ", ".join(rest)
        yield f"{code(node.func)}({opening}key=lambda {item}: ({first}, {tail}){others})"
        yield f"{rising}({opening}key=lambda {item}: (-{first}, {tail}))"
