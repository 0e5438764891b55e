"""Tell the text that a student was given from text that they typed.

Text cells carry no checksum, and the master may have been reworded since the student got the
notebook. So each release adds the hashes of its text to one file in source/.
"""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from tokencourse.files import write_atomically

FILE_NAME = ".released-text"
FEWEST_WORDS = 5  # that can be an answer
REWORDED_SHARE = 0.7  # of its words that reworded text still shares with the present text


def text_hash(text: str) -> str:
    """Return a short hash of a text's words, whatever the white space between them."""
    return sha256(ascii(text.split()).encode()).hexdigest()[:16]


def with_releases(source: Path, notebooks: Iterable[bytes]) -> bytes:
    """Return the content of the file in this source/ folder, with these notebooks' text added."""
    hashes = _recorded(source).union(*map(_hashes_in, notebooks))
    return "".join(f"{line}\n" for line in sorted(hashes)).encode()


def record(source: Path, notebooks: Iterable[bytes]) -> None:
    """Add the text of these released notebooks to the file in this source/ folder."""
    content = with_releases(source, notebooks)
    if set(content.decode().split()) != _recorded(source):
        write_atomically(source / FILE_NAME, content)


def released_hashes(master: Path) -> set[str]:
    """Return the hashes of all recorded text, and of the notebook that is in release/ now."""
    source = master.parent.parent
    hashes = _recorded(source)
    with suppress(OSError):
        current = source.parent / "release" / master.parent.name / master.name
        hashes |= _hashes_in(current.read_bytes())
    return hashes


def is_reworded(text: str, given: list[NotebookNode]) -> bool:
    """Guess whether text that no record knows is an earlier wording of one of the given cells."""
    words = Counter(text.split())
    for place, cell in enumerate(given):
        shared = words & Counter(cell.source.split())
        if _is_text(cell) and shared.total() > REWORDED_SHARE * words.total():
            return not may_hold_answer(text, place, given)
    return False


def may_hold_answer(text: str, place: int, given: list[NotebookNode]) -> bool:
    """Could this changed text of the given cell at `place` be a written answer?"""
    if not _is_text(given[place]):
        return True
    words, now = Counter(text.split()), Counter(given[place].source.split())
    has_new_passage = (words - now).total() >= FEWEST_WORDS
    only_gained_words = words > now
    # Beside a written answer, a needless look by a marker is better than a lost answer.
    if any(map(_is_written_answer, given[max(place - 1, 0) : place + 2])):
        return has_new_passage or only_gained_words
    return has_new_passage and only_gained_words


def _is_written_answer(cell: dict[str, Any]) -> bool:
    labels = cell["metadata"].get("nbgrader", {})
    return cell["cell_type"] != "code" and bool(labels.get("solution"))


def _is_text(cell: dict[str, Any]) -> bool:
    return cell["cell_type"] != "code" and not _is_written_answer(cell)


def _recorded(source: Path) -> set[str]:
    path = source / FILE_NAME
    return set(path.read_text("ascii", "ignore").split()) if path.is_file() else set()


@lru_cache(maxsize=16)
def _hashes_in(notebook: bytes) -> frozenset[str]:
    try:
        cells = filter(_is_text, json.loads(notebook)["cells"])
        return frozenset(text_hash("".join(cell["source"])) for cell in cells)
    except (ValueError, LookupError, TypeError, AttributeError):
        return frozenset()  # a damaged file in release/, which the next release replaces
