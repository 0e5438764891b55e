"""Read somebody else's CSV file, however a spreadsheet or an editor saved it."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from tokencourse.errors import CourseError

MAX_MB = 20
# Tried in order, unless there is a BOM. Any other code page's bytes come back unchanged too.
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DELIMITERS = ",;\t|"


class NoHeaderRow(CourseError):
    """No row of the file has the titles that were looked for."""


@dataclass(eq=False)
class SheetRow:
    """One row, with its line in the file. Indexing strips a cell, and gives "" past the end."""

    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        """The indexes of the cells that are not empty."""
        return [at for at, cell in enumerate(self.cells) if cell.strip()]


class SheetKind(NamedTuple):
    """How to know one kind of file."""

    description: str  # continues "FILE is not ...", and gives the cure
    is_header: Callable[[list[str]], bool]
    is_data: Callable[[list[str]], bool]  # and so not a title, if it stands above the header


class TextFile(NamedTuple):
    """A file's text, with its name for messages and the encoding that it was read in."""

    name: str
    text: str
    encoding: str = "utf-8"


@dataclass
class Sheet:
    """A CSV file, split into its row of titles and the rows above and below that."""

    file: TextFile
    delimiter: str
    above: list[SheetRow]  # titles, and empty rows
    header_row: SheetRow
    body: list[SheetRow]  # without empty rows

    @property
    def name(self) -> str:
        return self.file.name

    @cached_property
    def header(self) -> list[str]:
        return [cell.strip() for cell in self.header_row.cells]

    def column(self, title: str) -> int | None:
        """Return the first column with this title, in any case."""
        titles = [cell.lower() for cell in self.header]
        return titles.index(title) if title in titles else None

    def cell(self, row: SheetRow, title: str) -> str:
        """Return the row's value under this lower-case title, or "" if there is no such column."""
        column = self.column(title)
        return "" if column is None else row[column]

    def place(self, row: SheetRow) -> str:
        """Return a row's place for a message, such as "Line 3 of roster.csv"."""
        return f"Line {row.line} of {self.name}"


def read_text(path: Path, wanted: str) -> TextFile:
    """Read a text file that a user named, in whatever encoding it has.

    `wanted` says in an error which file is needed, such as "the CSV that the page saved".
    """
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Give the path of {wanted}.")
    if path.stat().st_size > MAX_MB * 1e6:
        raise CourseError(
            f"{path} is larger than the limit of {MAX_MB} MB. Give the path of {wanted}."
        )
    return decode(str(path), path.read_bytes())


def decode(name: str, content: bytes) -> TextFile:
    """Return a file's bytes as text. Raise for a workbook, or anything else that is not text."""
    decoded = UnicodeDammit(content, user_encodings=ENCODINGS)
    text = (decoded.unicode_markup or "").lstrip("\ufeff")
    if content.startswith(WORKBOOKS) or "\0" in text:
        raise CourseError(
            f"{name} is not a CSV file that can be read. It may be an Excel workbook or a zip, or "
            "have an unknown encoding. Save the sheet as CSV in UTF-8, and use that file."
        )
    return TextFile(name, text, decoded.original_encoding or "utf-8")


def parse_sheet(file: TextFile, kind: SheetKind) -> Sheet:
    """Find the delimiter and the row of titles, and return the sheet.

    It raises `NoHeaderRow` if the file is not of this kind, and `CourseError` for a line that would
    be lost or misread.
    """
    readings = list(_readings(file, kind))
    if not readings:
        raise NoHeaderRow(f"{file.name} is not {kind.description}")
    # A comma in a name can make a line look like a header, so the one with most titles decides.
    sheet, broken_line = max(readings, key=lambda reading: len(reading[0].header_row.filled))
    if broken_line:
        raise CourseError(
            f"Line {broken_line} of {file.name} has a stray quotation mark or a huge cell. Fix "
            "that line, or download the file again."
        )
    _check_shape(sheet, kind)
    return sheet


def _readings(file: TextFile, kind: SheetKind) -> Iterator[tuple[Sheet, int]]:
    """Yield the sheet, and any broken line, for each delimiter that gives a header."""
    for delimiter in DELIMITERS:
        rows, broken_line = _rows(file.text, delimiter)
        for at, row in enumerate(rows):
            if kind.is_header(_stripped(row)):
                # Files that were joined repeat their header.
                body = [r for r in rows[at + 1 :] if r.filled and _stripped(r) != _stripped(row)]
                yield Sheet(file, delimiter, rows[:at], row, body), broken_line
                break


def _stripped(row: SheetRow) -> list[str]:
    return [cell.strip() for cell in row.cells]


def _rows(text: str, delimiter: str) -> tuple[list[SheetRow], int]:
    """Return the rows, and the line at which they could not be read further, or else 0."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
    )
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(SheetRow(line, cells))
            line = reader.line_num + 1
    except csv.Error:
        return rows, line
    return rows, 0


def _check_shape(sheet: Sheet, kind: SheetKind) -> None:
    """Refuse a file in which a line would be lost, or a value land in the wrong column."""
    for row in sheet.above:
        if kind.is_data(_stripped(row)):
            raise data_above_header(sheet, row)
    last_column = sheet.header_row.filled[-1]
    for row in sheet.body:
        if row.filled[-1] > last_column:
            raise CourseError(
                f"{sheet.place(row)} has more cells than the header has titles. Put quotes "
                f"around the cell that holds {sheet.delimiter!r}."
            )


def data_above_header(sheet: Sheet, row: SheetRow) -> CourseError:
    """Return the error for a row of data that stands above the titles."""
    return CourseError(
        f"{sheet.place(row)} looks like data, but stands above the column titles in line "
        f"{sheet.header_row.line}. Sorting can do that. Move the titles to the top."
    )
