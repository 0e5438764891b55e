"""Split a cell into its top-level statements, so that each can run, or fail, by itself."""

import ast
import copy
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

MAX_SYNTAX_ERRORS = 20  # in one cell; beyond that, the whole cell counts as one
MAX_TRANSFORM_WORK = 1_000_000  # IPython reads the whole cell again for each magic in it
_WRAPPER = re.compile(r"\A(\s*)%%(time|capture) *$", re.MULTILINE)  # its body runs as usual
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b|['\"]{3}\s*$)[^\s#)\]}]")


class Statement(NamedTuple):
    """One top-level statement of a cell."""

    line: int  # counted from 1, in its cell
    text: str  # with IPython's magics turned into Python
    node: ast.stmt | None  # None if this Python cannot parse it


class ParsedCell(NamedTuple):
    """A cell as Python code, and its statements."""

    code: str  # the text that the lines are counted in
    statements: list[Statement]


@lru_cache(maxsize=2048)
def parse_cell(source: str) -> ParsedCell:
    """Parse a cell as IPython does, but let a syntax error spoil only its own statement."""
    code = _as_python(_WRAPPER.sub(r"\1", source.replace("\r", "\n")))
    lines, broken = code.split("\n"), []
    with suppress(ValueError, RecursionError, MemoryError):
        for _ in range(MAX_SYNTAX_ERRORS):
            try:
                nodes = _parse("\n".join(lines))
            except SyntaxError as error:
                broken.append(_cut_out(lines, error))
                lines = _as_python("\n".join(lines)).split("\n")  # an open bracket hides magics
                continue
            found = [statement for node in nodes for statement in _statements_of(node, lines)]
            return ParsedCell(code, sorted(found + broken, key=lambda statement: statement.line))
    return ParsedCell(code, [Statement(1, code, None)])


def _parse(code: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code).body


def _as_python(source: str) -> str:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        _parse(source)
        return source
    from IPython.core.inputtransformer2 import TransformerManager

    if len(source) * len(re.findall(r"(?m)^.*[%!?]", source)) > MAX_TRANSFORM_WORK:
        return source
    empty_lines = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops them
    try:
        with warnings.catch_warnings(action="ignore"):
            return "\n" * empty_lines + str(TransformerManager().transform_cell(source))
    except Exception:  # it fails in many ways on text that is not code
        return source


def _cut_out(lines: list[str], error: SyntaxError) -> Statement:
    """Blank the statement that holds the error, which is known by indentation, and return it."""
    # Such a message names the header that lacks a body. The error's own line is the next statement.
    header = re.match(r"expected an indented block .* on line (\d+)", error.msg)
    at = int(header[1]) if header else error.lineno or 1
    starts = [number for number, line in enumerate(lines) if _STARTS_STATEMENT.match(line)]
    starts = [number for number in starts if not (number and lines[number - 1].startswith("@"))]
    first = max((number for number in starts if number < at), default=0)
    end = min((number for number in starts if number >= at), default=len(lines))
    text = "\n".join(lines[first:end])
    lines[first:end] = [""] * (end - first)
    return Statement(first + 1, text, None)


def _statements_of(node: ast.stmt, lines: list[str]) -> Iterator[Statement]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:  # `import torch, re` must still import re
            single = copy.copy(node)
            single.names = [alias]
            yield Statement(node.lineno, ast.unparse(single), single)
        return
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = [line.encode() for line in lines[first - 1 : node.end_lineno]]  # offsets count bytes
    own[-1] = own[-1][: node.end_col_offset]
    yield Statement(first, b"\n".join(own)[node.col_offset :].decode(), node)
