"""Tell our text from the instructor's by hashes of cells and lines, and merge the two."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from tokengrader.exercises.secret import CONFIG_FILE

Hashes = dict[str, str]  # by cell id, or by the number of a line that is not a comment
RECORD = ".made-from.json"
FIRST_RELEASE = Path(__file__).with_name("first-release.json")


def hashes(name: str, content: bytes) -> Hashes:
    """Return a hash of each part, which saving the file again does not change."""
    if name.endswith(".ipynb"):
        return {key: _hash(_meaning(cell)) for key, cell in _cells(content).items()}
    lines = content.decode("utf-8-sig", "replace").splitlines()
    if name != CONFIG_FILE:
        return {"": _hash(lines)}
    return {str(i): _hash(line.rstrip()) for i, line in enumerate(filter(_is_code, lines))}


def record(files: dict[str, bytes]) -> bytes:
    """Return the content of .made-from.json: the hashes of the parts of these files."""
    return json.dumps({name: hashes(name, files[name]) for name in sorted(files)}).encode() + b"\n"


def merge(name: str, base: Hashes, mine: bytes, new: bytes) -> tuple[bytes, list[str]]:
    """Return the instructor's file with our corrections, and the edits that it keeps."""
    have, want = hashes(name, mine), hashes(name, new)
    if have == want:
        return mine, []
    if have == base:
        return new, []
    if name.endswith(".ipynb"):
        edited = [k for k in have | base if have.get(k) not in (base.get(k), want.get(k))]
        taken = {k for k in base | want if k not in edited and have.get(k) != want.get(k)}
        kept = [
            f"cell {k}" + (" (our correction is not applied)" if base.get(k) != want.get(k) else "")
            for k in edited
        ]
        return _take_cells(mine, new, taken) if taken else mine, kept
    if name == CONFIG_FILE and want.items() <= have.items() and len(want) >= len(base):
        return mine, ["added settings"]
    if name == CONFIG_FILE and base and base.items() <= have.items():
        lines, ours = mine.decode("utf-8-sig").splitlines(), new.decode().splitlines()
        end = [i for i, line in enumerate(lines) if _is_code(line)][len(base) - 1] + 1
        added = "".join(f"{line}\n" for line in lines[end:] if _is_code(line) or line not in ours)
        return new + added.encode(), ["added settings"]
    return mine, ["the whole file" + (" (our correction is not applied)" if base != want else "")]


def _take_cells(mine: bytes, new: bytes, taken: set[str]) -> bytes:
    cells, ours = _cells(mine), _cells(new)
    order, place = [key for key in cells if key in ours or key not in taken], 0
    for key in ours:
        if key in taken and key not in order:
            order.insert(place, key)
        place = order.index(key) + 1 if key in order else place
    notebook = json.loads(mine) | {"cells": [(ours if k in taken else cells)[k] for k in order]}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _cells(content: bytes) -> dict[str, Any]:
    cells = json.loads(content)["cells"]
    if len(by_id := {cell["id"]: cell for cell in cells}) != len(cells):
        raise ValueError("two cells have the same id")
    return by_id


def _meaning(cell: dict[str, Any]) -> list[object]:
    labels = cell["metadata"].get("nbgrader", {})
    roles = [labels.get(key) or None for key in ("grade_id", "grade", "solution", "locked")]
    return [cell["cell_type"], "".join(cell["source"]), roles, float(labels.get("points") or 0)]


def _is_code(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _hash(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:10]
