"""Write values in Markdown so that they survive paper and an LMS, which folds white space."""

from collections.abc import Iterable

from tokencourse.display.spelling import visible

SPACE, BOUNDARY = "␣", "·"
LEGENDS = {SPACE: f"`{SPACE}` is a space.", BOUNDARY: f"`{BOUNDARY}` marks a boundary."}


def code(piece: str | bytes) -> str:
    """Return text with its spaces, newlines and partial characters spelled out."""
    return _span(visible(piece))


def tokens(pieces: Iterable[str | bytes]) -> str:
    """Return pieces as one code span, with a dot at each boundary."""
    return _span(f" {BOUNDARY} ".join(map(visible, pieces)))


def numbers(values: Iterable[float]) -> str:
    """Return numbers as a list in a code span."""
    return _span("[" + ", ".join(f"{value + 0:g}" for value in values) + "]")


def whole(value: float) -> str:
    """Return a number rounded to a whole one, such as 1,235."""
    return f"{round(value):,}"


def decimal(value: float) -> str:
    """Return a number with two decimal places, such as 1,234.50."""
    return f"{round(value, 2) + 0:,.2f}"


def table(titles: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table, with blank lines around it."""
    titles = list(titles)
    lines: list[Iterable[object]] = [titles, ["---"] * len(titles), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in cells) + "\n\n"


def _span(text: str) -> str:
    fence = "`"
    while fence in text:
        fence += "`"
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"
