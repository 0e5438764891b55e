"""An assignment's master notebook: the only authority on cell order, roles, points and tests."""

import copy
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors, utils

from tokengrader.errors import GraderFault
from tokengrader.notebooks.names import functions_in, names_bound
from tokengrader.notebooks.points import ShowPoints
from tokengrader.notebooks.points import exercise_of as exercise_of


class Role(Enum):
    """What a cell is for in grading."""

    SETUP = auto()  # locked code, which runs in the worker and in the judge
    SOLUTION = auto()  # the student's code
    TEST = auto()  # runs in the judge alone
    WRITTEN = auto()  # marked by a person
    OTHER = auto()  # prose, examples and the student's own cells


def role_of(cell: NotebookNode) -> Role:
    """Return a cell's role, from its type and its nbgrader metadata."""
    if utils.is_solution(cell):
        return Role.SOLUTION if cell.cell_type == "code" else Role.WRITTEN
    if cell.cell_type != "code":
        return Role.OTHER
    if utils.is_grade(cell):
        return Role.TEST
    return Role.SETUP if utils.is_locked(cell) else Role.OTHER


def grade_id(cell: NotebookNode) -> str:
    """Return nbgrader's id for a cell, or "" if it has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def points_of(cell: NotebookNode) -> float:
    """Return the points in a cell's nbgrader metadata, or 0."""
    return float(cell.metadata.get("nbgrader", {}).get("points", 0))


def model_answer(cell: NotebookNode) -> str:
    """Return a written cell's answer, without the marking points that follow it."""
    return (
        str(cell.source)
        .partition("**Marking points**")[0]
        .removeprefix("**Model answer.**")
        .strip()
    )


@dataclass(frozen=True, eq=False)
class Master:
    """An assignment's notebook in source/, with its solutions and hidden tests."""

    path: Path
    notebook: NotebookNode

    @property
    def assignment(self) -> str:
        return self.path.parent.name

    def cells(self, *roles: Role) -> list[NotebookNode]:
        """Return the cells that have any of these roles, in order."""
        return [cell for cell in self.notebook.cells if role_of(cell) in roles]

    @cached_property
    def functions(self) -> list[str]:
        """The names that tests may ask the student's code for."""
        return [name for cell in self.cells(Role.SOLUTION) for name in functions_in(cell.source)]

    @cached_property
    def variables(self) -> set[str]:
        """The other names that only the student's code sets. Tests may read their values."""
        found = set[str]().union(*(names_bound(c.source) for c in self.cells(Role.SOLUTION)))
        ours = (names_bound(cell.source) for cell in self.cells(Role.SETUP, Role.TEST))
        return found.difference(self.functions, *ours)

    @cached_property
    def cell_points(self) -> dict[str, float]:
        """The points of each cell that has a grade id."""
        return {grade_id(cell): points_of(cell) for cell in self.notebook.cells if grade_id(cell)}

    @cached_property
    def answer_labels(self) -> set[str]:
        """The names of the functions, and the grade ids of all cells that take an answer."""
        return {*self.functions, *map(grade_id, self.cells(Role.SOLUTION, Role.WRITTEN))}

    @cached_property
    def released(self) -> NotebookNode:
        """The cells as a student gets them, with the checksums that tell if one was touched."""
        notebook, _ = ShowPoints().preprocess(copy.deepcopy(self.notebook), {})
        for step in ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "ComputeChecksums"):
            notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
        return notebook


def read_master(folder: Path) -> Master:
    """Return the master in this folder. Even a running Formgrader sees an edit at once."""
    notebooks = sorted(folder.glob("*.ipynb"))
    if len(notebooks) != 1:
        raise GraderFault(
            f"{folder} holds {len(notebooks)} notebooks, but an assignment must have exactly one. "
            "Give each notebook its own folder."
        )
    return _parse(notebooks[0], notebooks[0].read_bytes())


@lru_cache(maxsize=16)
def _parse(path: Path, content: bytes) -> Master:
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        notebook, _ = preprocessors.ClearOutput().preprocess(notebook, {})
        master = Master(path, notebook)
        preprocessors.CheckCellMetadata().preprocess(master.released, {})
    except Exception as error:
        cause = str(error).partition("\n")[0][:200]
        raise GraderFault(
            f"{path} is not a valid master notebook: {cause}. Fix it in JupyterLab, or restore it "
            "from your backup."
        ) from error
    return master
