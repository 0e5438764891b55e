"""Write CSV files."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

# A spreadsheet that splits at semicolons starts a cell after one too, whatever the quotes say.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])')


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """Return the rows as CSV. It does not guard against formulas: `as_text` does."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def table_as_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """Return a table of our own. Without its BOM, Excel would garble accents."""
    cells = [[show_cell(value) for value in row.values()] for row in rows]
    lines = [map(as_text, line) for line in [rows[0], *cells]]
    return csv_text(lines).encode("utf-8-sig", "backslashreplace")


def show_cell(value: object) -> str:
    """Return a value as a cell's text: a number rounded to two decimals, and None as empty."""
    if isinstance(value, int | float):
        return f"{round(value, 2):g}"
    return "" if value is None else str(value)


def as_text(value: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA.sub(r"\1'", value)
