"""Choose the lines of a cell that the room needs to see."""

import ast
import re

MOST_LINES = 6
MOST_GIVEN_LINES = 10
_PRINTS_A_LABEL = re.compile(r'print\(\s*f?"')


def explaining_code(source: str) -> str:
    """Return a short cell whose output would mean nothing without it. Otherwise return ""."""
    lines = source.strip().splitlines() or [""]
    return "" if len(lines) > MOST_LINES or _PRINTS_A_LABEL.search(lines[-1]) else source


def given_values(source: str) -> str:
    """Return a question's data: the assignments of literal texts, dictionaries and arrays.

    The rest of a cell that draws a picture may hold the answer, for example as a plot's title.
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # IPython's own commands
        return ""
    lines = [ast.get_source_segment(source, node) or "" for node in statements if _is_given(node)]
    text = "\n".join(lines)
    return text if len(text.splitlines()) <= MOST_GIVEN_LINES else ""


def _is_given(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return False
    given, is_array = statement.value, False
    if isinstance(given, ast.Call) and ast.unparse(given.func) == "np.array" and given.args:
        given, is_array = given.args[0], True
    try:
        value = ast.literal_eval(given)
    except (ValueError, TypeError):
        return False
    if isinstance(value, dict):
        return bool(value) and [] not in value.values()  # empty lists are there to be filled
    texts = value if isinstance(value, tuple | list) else [value]
    return is_array or (bool(texts) and all(isinstance(text, str) and text for text in texts))
