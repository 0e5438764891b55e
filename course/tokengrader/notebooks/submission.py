"""Find, among the files that a student handed in, the notebook to grade."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tokencourse.checks.explain import printable
from tokengrader.errors import GraderFault, NotGradable
from tokengrader.notebooks.flags import Flag
from tokengrader.notebooks.master import Master, read_master
from tokengrader.notebooks.names import functions_in, is_stub
from tokengrader.notebooks.reading import Cell, read_cells

NBGRADER_FILES = ("timestamp.txt", "submission_secret.txt")
MAX_NOTEBOOKS = 20


class Submission(NamedTuple):
    """The cells of the notebook to grade, and any flag about how it was chosen."""

    cells: list[Cell]
    flags: list[Flag]


def is_clutter(folder_name: str) -> bool:
    """Tell whether a folder is hidden or a cache, such as `__pycache__`."""
    return folder_name.startswith((".", "__"))


def files_in(folder: Path) -> list[Path]:
    """Return the files handed in, without hidden ones. Refuse links, which can point anywhere."""
    found = [folder.parent, folder]
    for parent, folders, files in os.walk(folder) if not folder.is_symlink() else []:
        folders[:] = [name for name in folders if not is_clutter(name)]
        found += [Path(parent, name) for name in folders + files]
    for path in found:
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            raise NotGradable(f"{printable(path.name)} is a link. Put the file itself there.")
    return sorted(path for path in found if path.is_file() and not path.name.startswith("."))


def read_submission(folder: Path, master: Master, max_mb: int) -> Submission:
    """Return what `find_notebook` finds, without the path."""
    return find_notebook(folder, master, max_mb)[1]


def find_notebook(folder: Path, master: Master, max_mb: int) -> tuple[Path, Submission]:
    """Return the notebook that has the most answers, and what it holds."""
    files = [path for path in files_in(folder) if path.name not in NBGRADER_FILES]
    # A browser may have added .txt or .json.
    candidates = [path for path in files if ".ipynb" in path.name.lower()] or files
    candidates.sort(key=lambda path: path != folder / master.path.name)
    notebooks, problems = {}, []
    for path in candidates[:MAX_NOTEBOOKS]:
        try:
            notebooks[path] = _read_own(path, master, max_mb)
        except NotGradable as problem:
            problems.append(str(problem))
    if not notebooks:
        raise NotGradable(problems[0] if problems else "No file was handed in. Ask for it again.")
    if len(candidates) == 1:
        return candidates[0], Submission(notebooks[candidates[0]], [])
    chosen = max(notebooks, key=lambda path: effort(notebooks[path], master))
    detail = f"of {len(candidates)} files, {printable(chosen.name)} has the most answers"
    return chosen, Submission(notebooks[chosen], [Flag("several-notebooks", detail)])


def likeliest(cells: list[Cell], masters: Iterable[Master]) -> Master | None:
    """Return the assignment that these cells belong to, if any. The first wins a tie."""
    best = max(masters, key=lambda master: _likeness(cells, master), default=None)
    return best if best and _likeness(cells, best) else None


def _read_own(path: Path, master: Master, max_mb: int) -> list[Cell]:
    cells = read_cells(path, max_mb)
    half = len(master.functions) / 2
    # The labels nearly always tell, and then no code has to be parsed.
    if len(master.answer_labels & _labels(cells)) > half or _likeness(cells, master) > half:
        return cells
    found = likeliest(cells, [master, *_other_masters(master)])
    if found is master:
        return cells
    what = f"is the notebook of {found.assignment}" if found else "has none of the exercises"
    raise NotGradable(
        f"{printable(path.name)} {what}. Ask for the notebook of {master.assignment}."
    )


def _other_masters(master: Master) -> Iterable[Master]:
    for folder in sorted(master.path.parents[1].glob("[!.]*/")):
        try:
            if folder != master.path.parent:
                yield read_master(folder)
        except GraderFault:
            continue  # another assignment's trouble


def _labels(cells: list[Cell]) -> set[str]:
    return {label for cell in cells for label in (cell.grade_id, cell.id)}


def _likeness(cells: list[Cell], master: Master) -> int:
    defined = {name for cell in cells if cell.is_code for name in functions_in(cell.source)}
    return len(master.answer_labels & (_labels(cells) | defined))


def effort(cells: list[Cell], master: Master) -> tuple[int, int]:
    """Return the number of functions attempted, and of characters written."""
    given = {cell.source for cell in master.released.cells}
    changed = [cell for cell in cells if cell.source not in given]
    code = [cell.source for cell in changed if cell.is_code and not is_stub(cell.source)]
    attempted = {name for source in code for name in functions_in(source)}
    return len(attempted & set(master.functions)), sum(len(cell.source) for cell in changed)
