"""Make a new course folder from the installed package."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from filecmp import cmp
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.course.ignored import with_our_rules
from tokengrader.course.parts import RECORD, record
from tokengrader.course.release import PRACTICE, release
from tokengrader.exercises.secret import SECRET_FILE
from tokengrader.stores.folder import CONFIG_FILE, Course

CARRY_MARKS = "c.Judge.carry_marks = True"
GLOSSARY = "book/glossary.md"
COPIED = [
    "course/lessons",
    GLOSSARY,
    "autograded/README.md",
    "nbgrader_config.py",
    "environment.yml",
]


def template_folder() -> Path:
    """Return the folder with the course's files: in the wheel, or else the checkout."""
    package = Path(__file__).parents[1]
    return package / "template" if (package / "template").is_dir() else package.parents[1]


def shipped_files() -> dict[str, bytes]:
    """Return the files that `upgrade` brings up to date, by their paths in a course folder.

    A setting that changes scores is on in a new course, and only offered to an existing one.
    """
    root = template_folder()
    paths = (p for name in ["source", *COPIED] for p in [root / name, *(root / name).rglob("*")])
    files = {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}
    shipped = {n: p.read_bytes() for n, p in files.items() if "/." not in n and "/__" not in n}
    line = CARRY_MARKS.encode()
    return shipped | {CONFIG_FILE: shipped[CONFIG_FILE].replace(line, b"# " + line)}


def init(folder: Path, assignments: Sequence[str] = ()) -> Course:
    """Fill an empty folder, with every assignment unless some are named, and release them."""
    with made_aside(folder) as scratch:
        _fill(scratch, [f"source/{name}" for name in assignments] or ["source"])
    return Course.open(folder)


@contextmanager
def made_aside(folder: Path) -> Iterator[Path]:
    """Yield a place whose files then move into `folder`. A failure leaves it empty."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} exists and is not empty. Choose a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        yield Path(scratch)
        for path in Path(scratch).iterdir():
            path.rename(folder / path.name)


def write_secret(folder: Path) -> None:
    """Write a new random course secret into the folder, in a file that only its owner can read."""
    (folder / SECRET_FILE).touch(mode=0o600)
    (folder / SECRET_FILE).write_text(secrets.token_hex(16) + "\n")


def _fill(folder: Path, sources: list[str]) -> None:
    for name in [*sources, *COPIED]:
        original, copy = template_folder() / name, folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        if original.is_dir():
            shutil.copytree(original, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        else:
            shutil.copyfile(original, copy)
    write_secret(folder)
    # By the secret's own line, grading knows that the course had one, should the file be lost.
    (folder / ".gitignore").write_bytes(with_our_rules(f"/{SECRET_FILE}\n".encode()))
    (folder / RECORD).write_bytes(record(shipped_files()))
    course = Course.open(folder)
    for name in course.assignments():
        if (shipped := template_folder() / "release" / name / PRACTICE).is_file():
            write_atomically(course.path("release", name) / PRACTICE, shipped.read_bytes())
    release(course, course.assignments())


def is_as_shipped(course: Course, assignment: str) -> bool:
    """Are the master and the practice cases still the copies that `init` made?"""
    master = course.master(assignment).path
    copies = {
        f"source/{assignment}/{master.name}": master,
        f"release/{assignment}/{PRACTICE}": course.path("release", assignment) / PRACTICE,
    }
    with suppress(OSError):
        same = all(
            cmp(template_folder() / name, copy, shallow=False) for name, copy in copies.items()
        )
        return same and course.root != template_folder()
    return False
