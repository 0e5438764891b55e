"""Somebody else's CSV file: read as spreadsheets save it, and written back as it was."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from tokencourse.errors import CourseError

# Tried in order, unless there is a BOM. Any other code page's bytes come back unchanged too.
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class SheetRow:
    line: int
    cells: list[str]
    raw: str

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


class Kind(NamedTuple):
    """How to know the header of one LMS's file."""

    is_header: Callable[[list[str]], bool]
    description: str


@dataclass
class Sheet:
    name: str
    encoding: str
    bom: bytes
    delimiter: str
    rows: list[SheetRow]
    header_at: int

    @property
    def header(self) -> list[str]:
        return [cell.strip() for cell in self.rows[self.header_at].cells]

    @property
    def body(self) -> list[SheetRow]:
        return [row for row in self.rows[self.header_at + 1 :] if "".join(row.cells).strip()]

    def put(self, row: SheetRow, column: int, value: str) -> None:
        row.cells += [""] * (column + 1 - len(row.cells))
        row.cells[column] = value
        self._rewrite(row)

    def keep_columns(self, columns: Sequence[int]) -> None:
        for row in self.rows[self.header_at :]:
            row.cells = [cell for at, cell in enumerate(row.cells) if at in columns]
            self._rewrite(row)

    def _rewrite(self, row: SheetRow) -> None:
        line = io.StringIO()
        csv.writer(line, delimiter=self.delimiter).writerow(row.cells)
        ending = row.raw[len(row.raw.rstrip("\r\n")) :]
        row.raw = line.getvalue().removesuffix("\r\n") + ending

    def __bytes__(self) -> bytes:
        return self.bom + "".join(row.raw for row in self.rows).encode(self.encoding)


def read_sheet(name: str, content: bytes, kind: Kind) -> Sheet:
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    encoding, text = (
        decoded.original_encoding or "utf-8",
        (decoded.unicode_markup or "").lstrip("\ufeff"),
    )
    if content.startswith(WORKBOOKS) or "\0" in text:
        raise CourseError(
            f"{name} is a workbook, a zip, or text in an encoding that it does not state. Save "
            "the sheet as CSV in UTF-8, and name that."
        )
    bom = content.removesuffix(text.encode(encoding))
    for delimiter in ",;\t|":
        rows: list[SheetRow] = []
        with suppress(csv.Error):
            for row in _rows(text, delimiter):
                rows.append(row)  # one by one, to keep those before a fault
        for at, row in enumerate(rows):
            if kind.is_header([cell.strip() for cell in row.cells]):
                sheet = Sheet(name, encoding, bom, delimiter, rows, at)
                _check_shape(sheet, text)
                return sheet
    raise CourseError(f"{name} is not {kind.description}")


def _rows(text: str, delimiter: str) -> Iterator[SheetRow]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    start = 0
    for cells in reader:
        yield SheetRow(start + 1, cells, "".join(lines[start : reader.line_num]))
        start = reader.line_num


def _check_shape(sheet: Sheet, text: str) -> None:
    """Refuse a file in which a grade could land in the wrong column or row."""
    read = "".join(row.raw for row in sheet.rows)
    if read != text:
        line = len(re.findall(r"\r\n|\r|\n", read)) + 1
        raise CourseError(
            f"Line {line} of {sheet.name} has a stray quotation mark or a huge cell. Download it "
            "again, or fix that line."
        )
    width = max(at for at, title in enumerate(sheet.header, start=1) if title)
    for row in sheet.body:
        if "".join(row.cells[width:]).strip():
            raise CourseError(
                f"Line {row.line} of {sheet.name} has more cells than the header has titles. "
                f"Download it again, or put quotes around the cell that holds {sheet.delimiter!r}."
            )
