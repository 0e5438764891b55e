"""Find the instructor's files in the course folder, and notice one whose name only nearly fits."""

import re
from difflib import SequenceMatcher
from pathlib import Path

from tokencourse.errors import CourseError

_TEXT, _WORKBOOKS = {"csv", "tsv", "txt"}, {"xlsx", "xlsm", "xls", "ods", "numbers"}
_COPY_MARK = re.compile(r"\s*(\(\d+\)|-? ?copy( \d+)?)$")
_TYPING_SLIP = 0.8  # the likeness of two names that differ in a letter or two


def own_file(root: Path, name: str, in_use: Path | None = None) -> Path | None:
    """Return the file of this name, if there is one. `in_use` was named on the command line."""
    paths = {path.name: path for path in root.iterdir()}  # as spelled, where case is ignored too
    exact = paths.pop(name, None)
    for path in sorted(paths.values()):
        if _is_meant_for(path, name, exact) and not (in_use and path == in_use.resolve()):
            step = "Save it as CSV, named" if _is_workbook(path) else "Rename it to"
            raise CourseError(
                f"{path} would be ignored: only {name} is read. {step} {name}, or move it out "
                "of the course folder."
            )
    return exact


def _is_meant_for(path: Path, name: str, exact: Path | None) -> bool:
    stem, *suffixes = path.name.lower().strip().split(".")
    stem, wanted = _COPY_MARK.sub("", stem).strip(), name.removesuffix(".csv")
    if not set(suffixes) <= _TEXT | _WORKBOOKS or not path.is_file():
        return False
    if exact and _is_workbook(path):  # the CSV may have been saved from it, and be up to date
        return stem == wanted and path.stat().st_mtime > exact.stat().st_mtime + 60
    if exact:
        return stem.rstrip("s") == wanted.rstrip("s")
    is_alike = SequenceMatcher(None, stem, wanted).ratio() >= _TYPING_SLIP
    return is_alike and stem[:1] == wanted[:1] and abs(len(stem) - len(wanted)) <= 1


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower().lstrip(".") in _WORKBOOKS
