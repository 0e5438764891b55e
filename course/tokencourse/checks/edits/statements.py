"""Edits of whole statements: one that is of the wrong sort, in the wrong place, or missing."""

import ast
from collections.abc import Iterator
from typing import Any

from tokencourse.checks.edits.expressions import conditions, relations
from tokencourse.checks.edits.kinds import COLLECTIONS, Kinds
from tokencourse.checks.edits.syntax import Changes, Edit, Rank, Replacement, code, edited

LOOPS = (ast.For, ast.While)
RAISE = "raise ValueError"
EMPTY_ANSWERS = ["[]", "{}", "''", "0", "[], []"]


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yield each list of statements directly inside `node`, such as its body and its `else`."""
    for field in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, field, None), list) and block:
            yield block
    for handler in getattr(node, "handlers", []):
        yield handler.body


def rewritten(node: ast.stmt, kinds: Kinds) -> Iterator[Replacement]:
    """Yield statements that could have been meant by this one."""
    if not isinstance(node, (*LOOPS, ast.FunctionDef)):
        yield "pass"
    match node:
        case ast.Return(value):
            yield from (RAISE, "continue", "break")
            yield from [f"raise {code(value)}"] if value else []
            yield from (f"return {name}" for name in kinds.variables(node))
        case ast.Raise() | ast.Break() | ast.Continue() | ast.Pass():
            yield from (RAISE, "continue", "break")
            yield from (f"return {value}" for value in [*EMPTY_ANSWERS, *kinds.variables(node)])
        case ast.Assert(test):
            yield f"if not {code(test)}: {RAISE}"
        case ast.AugAssign(target, op, value):
            yield ast.Assign([target], value)
            yield ast.Assign([target], ast.BinOp(edited(target, ctx=ast.Load()), op, value))
            yield ast.Assign([target], ast.BinOp(value, op, edited(target, ctx=ast.Load())))
            yield f"{code(target)}.append({code(value)})"
            if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
                whole, key, added = code(target.value), code(target.slice), code(value)
                yield f"{whole}[{key}] = {whole}.get({key}, 0) + {added}"
                ufunc = "subtract" if isinstance(op, ast.Sub) else "add"
                yield f"np.{ufunc}.at({whole}, {key}, {added})"
        case ast.Assign([target], value):
            yield from (f"{code(target)} {sign}= {code(value)}" for sign in "+-")
            yield ast.Expr(value)
            if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
                whole, key = code(target.value), code(target.slice)
                yield f"{whole}.setdefault({key}, {code(value)})"
                yield f"{whole}[{key}] = {whole}.get({key}, 0) + {code(value)}"
            elif isinstance(target, ast.Name):
                for pick in ("max", "min"):
                    yield f"{target.id} = {pick}({target.id}, {code(value)})"
        case ast.Expr(value):
            yield from (f"return {code(value)}", f"raise {code(value)}", RAISE)
            yield from (f"{name} = {code(value)}" for name in kinds.variables(node))
            yield from _without_mutation(value)
        case ast.If(test, body, orelse):
            yield "\n".join(map(code, body))
            yield ast.While(test, body, orelse)
            if orelse:  # `elif` or `else` where the second part should always run
                yield "\n".join(map(code, [edited(node, orelse=[]), *orelse]))
        case ast.While(test, body, orelse):
            yield ast.If(test, body, orelse)


def conditional(node: ast.stmt, kinds: Kinds) -> Iterator[Replacement]:
    """Yield a statement that stores something, with a condition that it may have needed."""
    match node:
        case ast.Assign([ast.Subscript(whole, key)]) if not isinstance(key, ast.Slice | ast.Tuple):
            yield f"if {code(key)} not in {code(whole)}: {code(node)}"
    match node:
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Assign([ast.Subscript()]):
            tests = [f"len({name})" for name in kinds.variables(node, COLLECTIONS)]
            tests += [test for test in relations(node, kinds) if " in " not in test]
            yield from (f"if {test}: {code(node)}" for test in tests)


def _without_mutation(call: ast.expr) -> Iterator[str]:
    match call:
        case ast.Call(ast.Attribute(ast.Name(name) as owner, method), arguments):
            yield f"{name} = _copy.copy({name})\n{code(call)}"
            if method == "sort":
                yield f"{name} = {code(edited(call, func=ast.Name('sorted'), args=[owner]))}"
            elif method in ("append", "insert") and arguments:
                item = code(arguments[-1])
                yield from (f"{name}.insert(0, {item})", f"{name}.append({item})")
                yield f"if {item}: {code(call)}"
                yield f"if {item} not in {name}: {code(call)}"


def moved(block: list[ast.stmt]) -> Iterator[Edit]:
    """Yield a statement in another place nearby, as a slip of indentation or of order leaves it."""
    for at, node in enumerate(block):
        for other in block[max(0, at - 3) : at]:
            yield _move([node], before=other)
        for other in block[at + 1 : at + 4]:
            yield _move([node], after=other)
        if isinstance(node, ast.FunctionDef):
            continue
        for inner in blocks(node):
            for start in range(len(inner)):
                yield _move([inner[start]], after=node)
                yield _move([inner[start]], before=node)
                if 0 < start < len(inner) - 1:
                    yield _move(inner[start:], after=node)
            for earlier in block[max(0, at - 4) : at]:
                yield _move([earlier], before=inner[0])
            if at >= 2:
                yield _move(block[at - 2 : at], before=inner[0])
            for count in range(1, min(3, len(block) - at)):
                yield _move(block[at + 1 : at + 1 + count], after=inner[-1])
        if isinstance(node, LOOPS) and isinstance(last := node.body[-1], ast.If) and last.orelse:
            body = [*node.body[:-1], edited(last, orelse=[])]  # the `else` was meant for the loop
            yield Edit(
                Rank.LIKELY, last.orelse[0], {node: edited(node, body=body, orelse=last.orelse)}
            )
        if isinstance(node, ast.If) and not node.orelse and block[at + 1 :]:
            following = block[at + 1]  # a missing `else`, or `if` for `elif`
            changes: Changes = {node: edited(node, orelse=[following]), following: "pass"}
            yield Edit(Rank.LIKELY, following, changes)


def _move(nodes: list[ast.stmt], before: Any = None, after: Any = None) -> Edit:
    anchor = before or after
    changes: Changes = dict.fromkeys(nodes, "pass")
    kept = _without(anchor, nodes)
    changes[anchor] = "\n".join(map(code, [*nodes, kept] if before else [kept, *nodes]))
    return Edit(Rank.LIKELY, nodes[0], changes)


def _without(node: Any, dropped: list[ast.stmt]) -> Any:
    fields = {
        field: [ast.Pass() if item in dropped else _without(item, dropped) for item in items]
        for field in ("body", "orelse", "finalbody", "handlers")
        if isinstance(items := getattr(node, field, None), list)
    }
    return edited(node, **fields)


def kept_between_calls(function: ast.FunctionDef, assignments: list[ast.stmt]) -> Iterator[Edit]:
    """Yield a global variable, a default value or a cache, made anew in each call."""
    first = function.body[0]
    for assignment in assignments:
        yield Edit(Rank.SLIP, assignment, {first: f"{code(assignment)}\n{code(first)}"})
        shared = [node for node in function.body if isinstance(node, ast.Global)]
        if shared:
            changes: Changes = {shared[0]: f"{code(shared[0])}\n{code(assignment)}"}
            yield Edit(Rank.SLIP, assignment, changes)
    for parameter, default in zip(
        function.args.args[::-1], function.args.defaults[::-1], strict=False
    ):
        fresh = f"{parameter.arg} = _copy.deepcopy({parameter.arg})\n{code(first)}"
        yield Edit(Rank.SLIP, default, {first: fresh})
    for decorator in function.decorator_list:
        yield Edit(Rank.SLIP, decorator, {decorator: "lambda function: function"})


def missing(nodes: list[ast.stmt], kinds: Kinds, crashed: bool) -> Iterator[Edit]:
    """Yield one more statement. Of several places that would do, the most telling comes first."""
    last_first = nodes[::-1]
    for node in last_first if crashed else nodes:
        yield from (_added(new, node, Rank.ADDED_BEFORE) for new in _guards(node, kinds))
    for node in last_first:
        for name in kinds.variables(node, {"list", "dict", "set", "array", "table"}):
            yield _added(f"{name} = _copy.deepcopy({name})", node, Rank.ADDED_BEFORE)
    for node in last_first:
        if not isinstance(node, ast.Return | ast.Raise | ast.Break | ast.Continue):
            yield from (_added(new, node, Rank.ADDED_AFTER) for new in _steps(node, kinds))


def _added(new: str, node: ast.stmt, rank: Rank) -> Edit:
    lines = [new, code(node)] if rank is Rank.ADDED_BEFORE else [code(node), new]
    return Edit(rank, node, {node: "\n".join(lines)})


def _in_loop(node: ast.AST, kinds: Kinds) -> bool:
    return any(isinstance(above, LOOPS) for above in kinds.rewriter.ancestors(node))


def _guards(node: ast.stmt, kinds: Kinds) -> Iterator[str]:
    exits = ["break", "continue"] if _in_loop(node, kinds) else []
    for test in conditions(node, kinds):
        if test.startswith("not len"):
            yield from (f"if {test}: {way}" for way in [RAISE, *exits])
            if not exits:
                yield from (f"if {test}: return {value}" for value in EMPTY_ANSWERS)
        elif not test.startswith("len"):
            yield from (f"if {test}: {way}" for way in [RAISE, *exits[1:]])
    if not exits:
        yield from (f"if {test}: {RAISE}" for test in relations(node, kinds) if " in " not in test)


def _counters(node: ast.stmt, kinds: Kinds) -> list[str]:
    """Only a `while` counts in a parameter. Elsewhere, changing one just hides another fault."""
    above = list(kinds.rewriter.ancestors(node))
    functions = [scope for scope in above if isinstance(scope, ast.FunctionDef)]
    given = {parameter.arg for function in functions for parameter in function.args.args}
    is_in_while = any(isinstance(loop, ast.While) for loop in above)
    return [n for n in kinds.variables(node, {"int", "float"}) if is_in_while or n not in given]


def _steps(node: ast.stmt, kinds: Kinds) -> Iterator[str]:
    parent = kinds.rewriter.parents[node]
    ends_block = any(block[-1] is node for block in blocks(parent))
    if ends_block and isinstance(parent, ast.FunctionDef):
        for name in kinds.variables(node):
            yield from (f"return {name}", f"return len({name})")
    if _in_loop(node, kinds) and ends_block:
        yield from ("break", "continue")
        for name in _counters(node, kinds):
            yield from (f"{name} += 1", f"{name} -= 1", f"{name} = 0")
            for other in kinds.variables(node, {"int", "float"}):
                yield from (f"{name} = {other}", f"{name} += {other}")
            yield from (f"{name} += len({other})" for other in kinds.variables(node, COLLECTIONS))
        for name in kinds.variables(node, COLLECTIONS):
            yield f"{name} = type({name})()"
            yield from (f"{name} = {other}" for other in kinds.variables(node, COLLECTIONS))
    if ends_block or isinstance(node, LOOPS):
        for name in kinds.variables(node, {"list"}):
            yield from (f"{name}.reverse()", f"{name}.sort()")
            for other in kinds.variables(node):
                yield from (f"{name}.append({other})", f"if {other}: {name}.append({other})")
                if isinstance(node, LOOPS):
                    yield f"{name}.extend({other}[-1:])"
