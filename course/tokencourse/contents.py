"""A learner's own contents page, which gains each chapter that arrives and keeps their notes."""

import hashlib
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically

CHAPTER_ID = re.compile(r"\d\d-")  # 02-bpe, but none of JupyterLab's ids, such as 42f0c1d2-...
RELATIVE_LINK = re.compile(r"\]\((?!\w+:|[#/])")


def update_contents(original: Path, own: Path, release: Path, link_prefix: str = "") -> None:
    """Add the original's new cells to the learner's page, and refresh those that are unedited.

    A chapter's cell has the chapter's name as its id, and waits until that is in `release`.
    """
    page = _read(original)
    cells = [c for c in page.cells if not CHAPTER_ID.match(c.id) or (release / c.id).is_dir()]
    for cell in cells:
        cell.source = RELATIVE_LINK.sub(f"]({link_prefix}", cell.source)
        cell.metadata.copied = _hash(cell)
    before = _read(own) if own.exists() else None
    page.cells = _merge(cells, before.cells if before else [])
    if before is None or page.cells != before.cells:
        write_atomically(own, nbformat.writes(page).encode())


def _merge(originals: list[NotebookNode], own: list[NotebookNode]) -> list[NotebookNode]:
    """Return `own` with each missing cell in front of its successor, so notes stay in place."""
    merged, position = list(own), len(own)
    for cell in reversed(originals):
        ids = [other.get("id") for other in merged]
        if cell.id not in ids:
            merged.insert(position, cell)
            continue
        position = ids.index(cell.id)
        if _hash(merged[position]) in (merged[position].metadata.get("copied"), _hash(cell)):
            merged[position] = cell
    return merged


def _hash(cell: NotebookNode) -> str:
    return hashlib.sha256(cell.source.encode()).hexdigest()


def _read(path: Path) -> NotebookNode:
    try:
        page: NotebookNode = nbformat.reads(path.read_text("utf-8-sig"), 4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise CourseError(
            f"{path} is not a notebook that can be read. Restore it, or move it away and run this "
            "command again."
        ) from None
    return page
