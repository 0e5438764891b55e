"""Write values in Markdown so that they survive paper and an LMS, which folds white space."""

from collections.abc import Iterable

from tokencourse.display.spelling import visible

SPACE, BOUNDARY = "␣", "·"
LEGENDS = {SPACE: f"`{SPACE}` is a space.", BOUNDARY: f"`{BOUNDARY}` marks a boundary."}


def code(piece: str | bytes) -> str:
    """Return text with its spaces, newlines and partial characters spelled out."""
    return _span(visible(piece))


def tokens(pieces: Iterable[str | bytes]) -> str:
    return _span(f" {BOUNDARY} ".join(map(visible, pieces)))


def numbers(values: Iterable[float]) -> str:
    return _span("[" + ", ".join(f"{value + 0:g}" for value in values) + "]")


def whole(value: float) -> str:
    return f"{round(value):,}"


def decimal(value: float) -> str:
    return f"{round(value, 2) + 0:,.2f}"


def table(titles: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    titles = list(titles)
    lines: list[Iterable[object]] = [titles, ["---"] * len(titles), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in cells) + "\n\n"


def _span(text: str) -> str:
    fence = "`"
    while fence in text:
        fence += "`"
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"
