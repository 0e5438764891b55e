"""What a notebook had around it when it ran for the student: side files, and a Python version."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from itertools import islice
from pathlib import Path

from tokencourse.checks.explain import printable
from tokencourse.checks.outcome import Raised
from tokengrader.notebooks.reading import python_version
from tokengrader.notebooks.submission import NBGRADER_FILES, is_clutter

MAX_FILES = 200
MAX_FILE_MB = 2
MAX_TOTAL_MB = 10
_NEW_SYNTAX = re.compile(r"f-string|^type \w+|(def|class) \w+\[", re.MULTILINE)


@dataclass(frozen=True)
class Surroundings:
    """The files beside a student's notebook, and the Python version that it was written on."""

    files: dict[str, bytes] = field(default_factory=dict)  # by path from the notebook's folder
    ignored: dict[str, str] = field(default_factory=dict)  # why the code cannot use a file
    python: tuple[int, ...] = ()

    @classmethod
    def of(cls, notebook: Path) -> "Surroundings":
        """Read the files beside this notebook, up to the limits. Python files come first."""
        found, room = cls(python=python_version(notebook)), MAX_TOTAL_MB << 20
        paths = islice((p for p in _side_files(notebook.parent) if p != notebook), 10 * MAX_FILES)
        for path in sorted(paths, key=lambda path: path.suffix != ".py"):
            name, size = path.relative_to(notebook.parent).as_posix(), path.stat().st_size
            if size > MAX_FILE_MB << 20:
                found.ignored[name] = f"it is larger than {MAX_FILE_MB} MB"
            elif size > room or len(found.files) == MAX_FILES:
                found.ignored[name] = f"the limit is {MAX_FILES} files and {MAX_TOTAL_MB} MB"
            else:
                found.files[name], room = path.read_bytes(), room - size
            if name.endswith(".py") and _is_library(re.split(r"[/.]", name)[0]):
                found.ignored[name] = "an installed library has the same name"
        return found

    @property
    def modules(self) -> dict[str, str]:
        """Return the text of each Python file, by its path without the suffix."""
        return {
            name.removesuffix(".py"): content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
            for name, content in self.files.items()
            if name.endswith(".py")
        }

    def explain(self, error: Raised, statement: str = "") -> str | None:
        """Return a note, which may be empty, if the grader's machine may have caused this error."""
        kinds, ours = set(error.classes), sys.version_info[:2]
        theirs = f"Python {_dotted(self.python)}" if self.python else "a newer Python, it seems"
        versions = f"The notebook was written on {theirs}, and graded on Python {_dotted(ours)}."
        looks_new = not self.python and _NEW_SYNTAX.search(f"{error.message}\n{statement}")
        lacks_a_name = re.match(r"module .* has no attribute|cannot import name", error.message)
        if ("SyntaxError" in kinds or lacks_a_name) and (self.python > ours or looks_new):
            return versions
        is_missing = kinds & {"ImportError", "OSError"} and "tokengrader" not in error.message
        return "" if is_missing else None

    def ignored_but_named(self, code: str) -> list[str]:
        """Return a sentence for each file that was ignored although this code names it."""
        words = set(re.findall(r"[\w-]+", code))
        return [
            f"{printable(name)} was ignored: {reason}."
            for name, reason in self.ignored.items()
            if Path(name).name.partition(".")[0] in words
        ]


def _side_files(folder: Path) -> Iterator[Path]:
    if (folder / "nbgrader_config.py").exists() and (folder / "source").is_dir():
        return  # `check` was given a notebook that lies in the course folder itself
    for parent, folders, names in islice(os.walk(folder), MAX_FILES):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for name in sorted(names):
            path = Path(parent, name)
            is_other = name.startswith(".") or name in NBGRADER_FILES
            if not is_other and path.is_file() and not path.is_symlink():
                yield path


def _is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or PathFinder.find_spec(name) is not None


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
