"""Choose the lines of a cell that the room needs to see."""

import ast

MOST_LINES = 8


def short_code(source: str) -> str:
    """Return a cell that is short enough to read from a seat, or else its given values."""
    return source if len(source.splitlines()) <= MOST_LINES else given_values(source)


def given_values(source: str) -> str:
    """Return the assignments of a literal text or dictionary: the data that a question is about.

    The rest of a cell that draws a picture may hold the answer, for example as a plot's title.
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # IPython's own commands
        return ""
    lines = [ast.get_source_segment(source, node) or "" for node in statements if _is_given(node)]
    text = "\n".join(lines)
    return text if len(text.splitlines()) <= MOST_LINES else ""


def _is_given(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return False
    try:
        value = ast.literal_eval(statement.value)
    except (ValueError, TypeError):
        return False
    return isinstance(value, str | dict) and bool(value)
