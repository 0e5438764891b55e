"""Find a chapter's lesson, and write its deck where no other work can be lost."""

import hashlib
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokencourse.workspace import CONTENTS, LESSONS
from tokengrader.slides.budget import Lecture, plan
from tokengrader.slides.lesson import read_lesson
from tokengrader.slides.outline import outline
from tokengrader.slides.page import deck_html

_SEAL = b"\n<!-- Written by tokengrader slides. SHA-256 of the above: "


def lessons(root: Path) -> dict[str, Path]:
    """Return each chapter's lesson by name: the notebooks whose names start with a number."""
    found = sorted((root / LESSONS).glob("[0-9]*.ipynb"))
    return {path.stem: path for path in found if path != root / CONTENTS}


def write_deck(root: Path, chapter: str, folder: Path) -> tuple[Path, Lecture]:
    """Write a chapter's slides as one HTML file in `folder`. Return its path and the lecture."""
    known = lessons(root)
    if not known:
        raise CourseError(
            f"{root / LESSONS} holds no lesson. Restore that folder from your backup."
        )
    if chapter not in known:
        raise CourseError(f"There is no chapter {chapter!r}. The chapters are: {', '.join(known)}.")
    _require_only_decks(folder)
    lecture = plan(outline(read_lesson(known[chapter])))
    path = folder / f"{chapter}.html"
    write_atomically(path, _sealed(deck_html(lecture).encode()))
    return path, lecture


def _require_only_decks(folder: Path) -> None:
    """Hidden files, such as a .git, may be there too."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Choose a folder with -o.")
    for path in sorted(folder.glob("[!.]*")):
        if not _is_untouched_deck(path):
            raise CourseError(
                f"{folder} holds {path.name}, which this command did not write, or which was "
                "edited since. Nothing was changed. Move that away, or choose another folder "
                "with -o."
            )


def _sealed(page: bytes) -> bytes:
    """By its last line we can tell a deck that may be replaced from one that someone edited."""
    return page + _SEAL + hashlib.sha256(page).hexdigest().encode() + b" -->\n"


def _is_untouched_deck(path: Path) -> bool:
    if path.suffix != ".html" or not path.is_file():
        return False
    content = path.read_bytes()
    return content == _sealed(content.rpartition(_SEAL)[0])
