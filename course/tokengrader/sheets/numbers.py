"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable


def parse_number(text: str) -> float | None:
    """Return the number, or None if there is none or it is ambiguous, like 1,000 or 1.000."""
    text = re.sub(r"[\s'’]", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    if found := re.fullmatch(r"(\d{1,3}(?:([.,])\d{3})+)(?!\2)[.,](\d+)", text):
        return float(f"{found[1].replace(found[2], '')}.{found[3]}")
    is_number = re.fullmatch(r"-?\d+([.,]\d+)?([eE][-+]?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None


def decimal_mark(cells: Iterable[str], delimiter: str) -> str:
    """Return the first decimal mark in the cells. Failing that, semicolons imply a comma."""
    for cell in cells:
        if parse_number(cell) is not None and (marks := re.findall("[.,]", cell)):
            return str(marks[-1])
    return "," if delimiter == ";" else "."


def format_number(value: float, mark: str = ".") -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", mark)
