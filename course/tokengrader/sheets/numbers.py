"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

_PLAIN = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")
_GROUPED = re.compile(
    r"(?P<whole>\d{1,3}((?P<gap>[.,\s'’])\d{3})+)((?!(?P=gap))[.,](?P<rest>\d+))?"
)
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def parse_number(text: str) -> float | None:
    """Return the number, or None if there is none or it is ambiguous, like 1,500 or 1.500."""
    text = text.strip()
    if _AMBIGUOUS.fullmatch(text):
        return None
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", "."))
    if found := _GROUPED.fullmatch(text):
        digits = re.sub(r"\D", "", found["whole"])
        return float(f"{digits}.{found['rest'] or 0}")
    return None


def parse_small_number(text: str) -> float | None:
    """Return a mark or a number of days. These stay below 1,000, so 2.125 has decimals.

    1.000 is still refused: somebody may write a thousand to mean "as much as possible".
    """
    text = text.strip().removeprefix("'").replace("−", "-").replace("–", "-")
    if _AMBIGUOUS.fullmatch(text) and not text.endswith("000"):
        return float(text.replace(",", "."))
    return parse_number(text)


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """Return the first decimal mark in the cells. Failing that, semicolons imply a comma."""
    for cell in cells:
        if parse_number(cell) is not None and (marks := re.findall("[.,]", cell)):
            return str(marks[-1])
    return "," if delimiter == ";" else "."


def format_number(value: float, mark: str = ".") -> str:
    """Return a number with at most two decimals, and with `mark` as its decimal mark."""
    return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", mark)


def without_decimals(cell: str) -> str:
    """Return an id without the `.0` that a spreadsheet may have added."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def is_rounded_id(cell: str) -> bool:
    """Tell whether a spreadsheet has turned a long id into something like 1.23E+08."""
    return bool(re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", cell))
