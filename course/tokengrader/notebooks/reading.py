"""Read a file that claims to be a notebook. Keep the cells' text and labels; believe nothing."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from tokengrader.errors import NotGradable
from tokengrader.notebooks.text import BASE64, IMAGE_TYPES, writable

MAX_CELLS = 2000
MAX_CODE = 1_000_000  # characters
MAX_PROSE = 10_000_000  # with pasted pictures
SIGNATURES = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a zip or an office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
    b"<": "a web page",
}


class Cell(NamedTuple):
    """One cell of a student's notebook: its text, and the labels that it claims."""

    is_code: bool
    source: str
    id: str = ""
    grade_id: str = ""
    as_released: bool = False  # untouched since some release, perhaps an earlier one


class _Labelled(NamedTuple):
    """What nbgrader's checksum reads of a cell. A whole NotebookNode is much slower to build."""

    cell_type: object
    source: str
    metadata: NotebookNode


def read_cells(path: Path, max_mb: int) -> list[Cell]:
    """Return the cells of a notebook file. Raise `NotGradable` if it is too large, or not one."""
    if path.stat().st_size > max_mb << 20:
        raise NotGradable(f"{path.name} is larger than {max_mb} MB. Clear its outputs.")
    try:
        return parse_cells(path.read_bytes())
    except NotGradable as problem:
        raise NotGradable(f"{writable(path.name)} {problem}") from None


def parse_cells(content: bytes) -> list[Cell]:
    """Return the cells in a notebook's bytes. An error's message continues the file's name."""
    match _parse_json(content):
        case {"cells": list(raw)} if len(raw) <= MAX_CELLS:
            cells = [_cell(cell) for cell in raw if isinstance(cell, dict)]
        case {"cells": list()}:
            raise NotGradable(f"has more than {MAX_CELLS} cells. Delete those not needed.")
        case _:
            raise NotGradable("is JSON, but not a notebook. Save it again from JupyterLab.")
    for is_code, what, limit in [(True, "code", MAX_CODE), (False, "text", MAX_PROSE)]:
        if sum(len(cell.source) for cell in cells if cell.is_code == is_code) > limit:
            raise NotGradable(f"has more than {limit:,} characters of {what}. Shorten it.")
    return cells


def python_version(path: Path) -> tuple[int, ...]:
    """Return the Python that a readable notebook last ran on, such as (3, 12), or () if unknown."""
    match _parse_json(path.read_bytes()):
        case {"metadata": {"language_info": {"version": str(version)}}}:
            return tuple(map(int, re.findall(r"[0-9]{1,3}", version)[:2]))
    return ()


def _parse_json(content: bytes) -> Any:
    if not content.strip():
        raise NotGradable("is empty. Ask for it again.")
    for signature, kind in SIGNATURES.items():
        if content.lstrip().startswith(signature):
            raise NotGradable(f"is {kind}, not a notebook. Ask for the .ipynb file.")
    try:
        return json.loads(content, strict=False)  # it knows a BOM and UTF-16
    except UnicodeDecodeError:
        raise NotGradable("is not UTF-8 text. Save it again from JupyterLab.") from None
    except (ValueError, RecursionError):
        raise NotGradable("is cut short, or is not a notebook's JSON. Ask for it again.") from None


def _cell(raw: dict[str, Any]) -> Cell:
    source, kind = _text(raw.get("source")).replace("\r\n", "\n"), raw.get("cell_type")
    grade_id, as_released = "", False
    match raw:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)} as labels}}:
            with suppress(Exception):  # labels can be anything
                cell = _Labelled(kind, source, NotebookNode(nbgrader=labels))
                as_released = labels["checksum"] == compute_checksum(cell)
    shown = _with_pictures(source, raw)
    return Cell(kind == "code", shown, _text(raw.get("id")), grade_id, as_released)


def _text(value: object) -> str:
    if isinstance(value, list):
        value = "".join([part for part in value if isinstance(part, str)])
    return writable(value) if isinstance(value, str) else ""


def _with_pictures(source: str, raw: dict[str, Any]) -> str:
    """Return the cell's text with its pasted pictures written into it."""
    attachments = raw.get("attachments")
    for name, forms in list(attachments.items())[:20] if isinstance(attachments, dict) else []:
        for kind in IMAGE_TYPES:
            if isinstance(forms, dict) and BASE64.fullmatch(data := _text(forms.get(kind))):
                address = f"(data:{kind};base64,{''.join(data.split())})"
                source = source.replace(f"(attachment:{name})", address, 1)
    return source
