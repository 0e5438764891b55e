"""Hashes of everything that a grade depends on, so that only what changed is graded again."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from traitlets.config import Config

from tokengrader.errors import GraderFault, NotGradable
from tokengrader.exercises.secret import course_secret
from tokengrader.judge.carry import carries_marks
from tokengrader.judge.limits import Limits
from tokengrader.judge.sandbox import STAFF_PACKAGE, STUDENT_PACKAGE
from tokengrader.notebooks.master import Master, Role, grade_id, points_of
from tokengrader.notebooks.submission import NBGRADER_FILES, files_in

PACKAGES = {"tokengrader": STAFF_PACKAGE, "tokencourse": STUDENT_PACKAGE}
THE_JUDGE = "import tokengrader.judge.trial, tokengrader.judge.worker"
NOT_TESTED = ("tokencourse.display", "tokencourse.play")  # set-up cells import them for pictures
_when_first_read: dict[Path, int] = {}


class Fingerprint(NamedTuple):
    """The three hashes that a grade depends on. If one changes, the work is graded again."""

    submission: str
    tests: str
    grader: str


def fingerprint(folder: Path, master: Master, config: Config) -> Fingerprint:
    """Return the hashes for grading the submission in `folder` now."""
    return Fingerprint(submission_hash(folder), tests_hash(master, config), grader_hash(master))


def digest(*parts: object) -> str:
    """Return the SHA-256 of plain values, in hexadecimal."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def has_digest(text: str, expected: str) -> bool:
    """Tell whether `digest(text)` is as expected, and do it fast for a notebook's JSON.

    `ascii` takes most of the time of reading a class. On such text, it only does these escapes.
    """
    escaped = text.replace("\\", "\\\\").encode("ascii", "backslashreplace")
    escaped = escaped.replace(b"\n", b"\\n").replace(b"'", b"\\'")
    quick = hashlib.sha256(b"('%b',)" % escaped).hexdigest()
    return expected == quick or expected == digest(text)


def submission_hash(folder: Path) -> str:
    """Hash the student's own files. A corrected time does not make another submission."""
    return submission_hashes(folder)[0]


def submission_hashes(folder: Path, autograded: Path | None = None) -> list[str]:
    """Return `submission_hash`, and then the hashes that older records hold for the same files.

    Those cover nbgrader's files too: as they are now, or as they were copied to `autograded`.
    """
    try:
        own = [path for path in files_in(folder) if not _is_nbgraders(path, folder)]
        files = {path.relative_to(folder): _file_hash(path) for path in own}
        variants = [files, files | _nbgrader_hashes(folder)]
        if autograded:
            variants.append(files | _nbgrader_hashes(autograded))
    except (NotGradable, OSError) as problem:
        return [digest(str(problem))]
    return [digest([(path.as_posix(), each[path]) for path in sorted(each)]) for each in variants]


def _is_nbgraders(path: Path, folder: Path) -> bool:
    return path.name in NBGRADER_FILES and path.parent == folder


def _nbgrader_hashes(folder: Path) -> dict[Path, str]:
    present = [name for name in NBGRADER_FILES if (folder / name).is_file()]
    return {Path(name): _file_hash(folder / name) for name in present}


def tests_hash(master: Master, config: Config) -> str:
    """Hash the test cells, points, secret and settings. Prose and comments regrade nobody."""
    code = [_parsed(source.encode())[0] for source in _test_code(master)]
    points = [(grade_id(cell), points_of(cell)) for cell in master.notebook.cells if grade_id(cell)]
    settings = sorted(Limits(config=config).trait_values(config=True).items())
    if carries_marks(config):  # the solutions then take part in the tests
        code += [_parsed(cell.source.encode())[0] for cell in master.cells(Role.SOLUTION)]
    return digest(code, points, course_secret(master.path.parent), settings)


def grader_hash(master: Master) -> str:
    """Hash the judge's code, and that of this assignment's hidden tests, without the comments."""
    files, hashes = _our_code(master)
    _require_unchanged(files)
    return hashes


def own_modules(master: Master, root: Path) -> dict[str, str]:
    """Hash the instructor's modules that the tests import. Call this after the tests have run."""
    files = _own_files(master)
    _require_unchanged(files)
    names = {path: path.relative_to(root) if path.is_relative_to(root) else path for path in files}
    return {str(name): _code_hash(path) for path, name in sorted(names.items())}


def have_changed(modules: dict[str, str], root: Path) -> bool:
    """Tell whether any of the modules that `own_modules` hashed has other code now."""
    return any(_code_hash(root / name) != known for name, known in modules.items())


def _require_unchanged(files: Iterable[Path]) -> None:
    for path in files:
        changed = path.stat().st_mtime_ns
        if _when_first_read.setdefault(path, changed) != changed:
            raise GraderFault(
                f"{path} changed after this process loaded it. Restart Jupyter, or run the "
                "command again."
            )


def _test_code(master: Master) -> list[str]:
    return [cell.source for cell in master.cells(Role.SETUP, Role.TEST)]


@lru_cache(maxsize=16)
def _our_code(master: Master) -> tuple[set[Path], str]:
    files = _files_behind([THE_JUDGE, *_test_code(master)], _our_files)
    return files, digest(sorted(map(_code_hash, files)))


@lru_cache(maxsize=16)
def _own_files(master: Master) -> set[Path]:
    return _files_behind(_test_code(master), _loaded_files) - _our_code(master)[0]


def _code_hash(path: Path) -> str:
    return _parsed(path.read_bytes())[0] if path.is_file() else ""


def _files_behind(sources: list[str], files_of: Callable[[str], Iterable[Path]]) -> set[Path]:
    """Follow import statements, from these cells onward."""
    waiting = [name for source in sources for name in _parsed(source.encode())[1]]
    found: set[Path] = set()
    while waiting:
        name = waiting.pop()
        for path in set() if name.startswith(NOT_TESTED) else set(files_of(name)) - found:
            found.add(path)
            waiting += _parsed(path.read_bytes())[1]
    return found


@lru_cache(maxsize=512)
def _parsed(source: bytes) -> tuple[str, list[str]]:
    """Return a hash of the code that ignores comments and layout, and what the code imports."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return digest(source), []  # running it gives the better message
    return digest(ast.dump(tree)), list(_imports(tree))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=0):
                yield from (f"{module}.{alias.name}" for alias in names)


def _with_parents(name: str) -> Iterator[str]:
    return accumulate(name.split("."), lambda parent, part: f"{parent}.{part}")


def _our_files(name: str) -> Iterator[Path]:
    for package, _, path in (module.partition(".") for module in _with_parents(name)):
        if package in PACKAGES:
            stem = PACKAGES[package].joinpath(*path.split("."))
            yield from filter(Path.is_file, [stem / "__init__.py", stem.with_suffix(".py")])


def _loaded_files(name: str) -> Iterator[Path]:
    """Yield the files that Python has loaded of a package, unless it is an installed library."""
    package = name.partition(".")[0]
    if package in PACKAGES:
        yield from _our_files(name)
    elif package not in sys.stdlib_module_names:
        libraries = (sysconfig.get_path("purelib"), sysconfig.get_path("platlib"))
        for key in [key for key in sys.modules if key.partition(".")[0] == package]:
            file = str(getattr(sys.modules[key], "__file__", ""))
            if file.endswith(".py") and not file.startswith(libraries):
                yield Path(file).absolute()


def _file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
