"""A learner's own copies of the notebooks, and JupyterLab opened beside them."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import enclosing_folder, write_atomically

LESSONS = "course/lessons"
CONTENTS = f"{LESSONS}/00-contents.ipynb"
# A bundle has its lessons here, so that unpacking it cannot overwrite a student's notes.
ORIGINALS = "course/originals"
ORIGINAL_CONTENTS = f"{ORIGINALS}/00-contents.ipynb"


def course_folder(start: Path) -> Path:
    """Return the nearest clone or unpacked bundle, from `start` upward."""
    found = (enclosing_folder(start, name, "release") for name in (CONTENTS, ORIGINAL_CONTENTS))
    if nearest := max(filter(None, found), default=None):
        return nearest
    raise CourseError(
        f"{start} is not inside the course. Change to the folder that holds course/ and release/."
    )


def copy_assignments(root: Path) -> Iterator[str]:
    """Copy release/ into work/, and yield a note for the learner about each change.

    A file that the learner has edited is never replaced.
    """
    for released in sorted((root / "release").glob("[!.]*/**/[!.]*")):
        name = released.relative_to(root / "release")
        if released.is_file() and not any(part.startswith(".") for part in name.parts):
            yield from _copy(root, released, root / "work" / name, name)


def copy_lessons(root: Path) -> Iterator[str]:
    """Copy a bundle's lessons as `copy_assignments` does. A clone has them in place already."""
    for original in sorted((root / ORIGINALS).glob("[!.]*.ipynb")):
        if original != root / ORIGINAL_CONTENTS:
            name = Path(LESSONS, original.name)
            yield from _copy(root, original, root / name, name)


def prepare_contents(root: Path) -> str:
    """Bring the learner's contents page up to date, and return its path within the course."""
    from tokencourse.contents import update_contents  # nbformat is slow to import

    if (root / ORIGINAL_CONTENTS).is_file():
        update_contents(root / ORIGINAL_CONTENTS, root / CONTENTS, root / "release")
        return CONTENTS
    # JupyterLab saves its kernel's details into a notebook that it opens, and git tracks this one.
    page = "work/contents.ipynb"
    update_contents(root / CONTENTS, root / page, root / "release", f"../{LESSONS}/")
    return page


def _copy(root: Path, original: Path, copy: Path, receipt_name: Path) -> Iterator[str]:
    content, name = original.read_bytes(), copy.relative_to(root)
    receipt = root / "work" / ".copied" / f"{receipt_name}.sha256"
    copied = receipt.read_bytes() if receipt.is_file() else b""
    if not os.path.lexists(copy):
        write_atomically(copy, content)
        yield f"New: {name}"
    elif copied == _hash(content):
        return
    elif copy.is_file() and _hash(copy.read_bytes()) in (copied, _hash(content)):
        write_atomically(copy, content)
        yield f"Updated: {name}"
    else:
        if copied:
            yield f"Kept your {name}. There is a newer version in {original.relative_to(root)}."
        return
    write_atomically(receipt, _hash(content))


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def open_lab(root: Path, options: list[str], page: str = CONTENTS) -> None:
    """Start JupyterLab in place of this process, so that Ctrl-C reaches it."""
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{page}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # usual in a container
        command.append("--allow-root")
    # Its terminals and nbgrader's pages need the course's commands, activated or not.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    os.chdir(root)
    sys.stdout.flush()
    if sys.platform == "win32":
        sys.exit(subprocess.call([*command, *options]))
    os.execv(sys.executable, [*command, *options])
