"""Make a shorter master from some of another's exercises."""

import copy
import re
from collections.abc import Collection

import nbformat
from nbformat import NotebookNode

from tokencourse.errors import CourseError
from tokengrader.notebooks import names
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, points_of, role_of
from tokengrader.notebooks.points import TOTAL
from tokengrader.notebooks.statements import parse_cell

GIVEN = "-given"  # ends the id of a cell that holds the solution of an exercise that is left out
CLOSING = ("verdict-text", "verdict")
RULES = "**How it works**"  # in a title, the text from here on holds for any excerpt
_NUMBERED = re.compile(r"(?m)^### (\d+)\. ")
_MARKERS = re.compile(r"(?m)^ *### (BEGIN|END) SOLUTION\n?")
_HIDDEN = re.compile(r"(?s)### BEGIN HIDDEN TESTS.*?### END HIDDEN TESTS")
Cells = list[NotebookNode]


def excerpt_of(master: Master, only: Collection[str], name: str) -> tuple[NotebookNode, list[str]]:
    """Return the notebook, and the exercises that it gives because the kept ones need them."""
    sections = _sections(master)
    unknown = [each for each in only if each not in sections]
    if unknown or not only:
        missing = f"has no exercise {unknown[0]!r}" if unknown else "needs an exercise to keep"
        raise CourseError(f"{master.assignment} {missing}. It has: {', '.join(sections)}.")
    plan = _Plan(master, sections, only)
    notebook = copy.deepcopy(master.notebook)
    notebook.cells = copy.deepcopy([_title(master, name), *plan.cells()])
    _renumber(notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(f'"{master.path.name}"', f'"{file_name(name)}"')
    return notebook, plan.given


def file_name(assignment: str) -> str:
    return re.sub(r"^\d+-", "", assignment).replace("-", "_") + ".ipynb"


def _sections(master: Master) -> dict[str, Cells]:
    """Return each exercise's cells, from its text to its last test."""
    cells, sections = master.notebook.cells, {}
    graded = (cell for cell in cells if points_of(cell))
    for exercise in dict.fromkeys(exercise_of(grade_id(cell)) for cell in graded):
        own = [at for at, cell in enumerate(cells) if exercise_of(grade_id(cell)) == exercise]
        start = own[0]
        while start > 1 and not _starts_section(cells[start]) and not grade_id(cells[start - 1]):
            start -= 1
        sections[exercise] = cells[start : own[-1] + 1]
    return sections


def _starts_section(cell: NotebookNode) -> bool:
    is_prose = cell.cell_type == "markdown" and not grade_id(cell)
    return is_prose and bool(re.search(r"(?m)^#{1,3} |<!-- points -->", cell.source))


def _code(cell: NotebookNode) -> str:
    """Return a cell's code as it is once solved."""
    return _MARKERS.sub("", _HIDDEN.sub("", cell.source)) if cell.cell_type == "code" else ""


class _Plan:
    """Which cells stay, and which code is given."""

    def __init__(self, master: Master, sections: dict[str, Cells], only: Collection[str]) -> None:
        self._master, self._sections, self._only = master, sections, set(only)
        cells = master.notebook.cells
        self._owners = {id(cell): name for name, own in sections.items() for cell in own}
        self._code = names.Dependencies(map(_code, cells))
        self._needed = self._reached_by([cell for name in only for cell in sections[name]])
        loose = [c for c in cells if id(c) not in self._owners and role_of(c) is Role.OTHER]
        demos = [cell for cell in loose if cell.cell_type == "code"]
        # A written answer asks about the figures that the other cells print.
        has_written = any(role_of(sections[name][-1]) is Role.WRITTEN for name in only)
        self._needed |= self._reached_by([c for c in demos if has_written or self._shows_kept(c)])
        self._demos = [
            cell
            for cell in demos
            if has_written
            or self._shows_kept(cell)
            or names.names_bound(_code(cell)) & self._needed
        ]
        self.given = [name for name in sections if name in self._needed - self._only]

    def cells(self) -> Cells:
        kept = {cell.id for cell in self._demos} | {f"{cell.id}-text" for cell in self._demos}
        found = []
        for cell in self._master.notebook.cells[1:]:
            owner = self._owners.get(id(cell))
            if owner and owner not in self._only:
                if cell is self._sections[owner][-1]:
                    found += self._given_cells(owner)
            elif owner or role_of(cell) is Role.SETUP or cell.id in (*kept, *CLOSING):
                found.append(cell)
        return found

    def _reached_by(self, cells: Cells) -> set[str]:
        return set[str]().union(*(self._code.reached_by(_code(cell)) for cell in cells))

    def _shows_kept(self, cell: NotebookNode) -> bool:
        """Tell whether the cell shows a kept exercise at work, and needs nothing more given."""
        used = self._reached_by([cell]) & self._sections.keys()
        return bool(used & self._only) and used <= self._only | self._needed

    def _given_cells(self, exercise: str) -> Cells:
        """Return what the kept cells need of a section that is left out."""
        statements = [s for c in self._sections[exercise] for s in parse_cell(_code(c)).statements]
        needed = [s.text.strip("\n") for s in statements if names.changes(s) & self._needed]
        if not needed:
            return []
        text = "Run the next cell. Its code is given, and later cells use it."
        code = nbformat.v4.new_code_cell("\n\n\n".join(needed), id=exercise + GIVEN)
        code.metadata.nbgrader = {"grade": False, "solution": False, "task": False}
        code.metadata.nbgrader.update(grade_id=code.id, locked=True, schema_version=3)
        return [nbformat.v4.new_markdown_cell(text, id=f"{code.id}-text"), code]


def _title(master: Master, name: str) -> NotebookNode:
    old = master.notebook.cells[0].source
    topic = old.partition("\n")[0].lstrip("# ").rpartition(": ")[2]
    lesson = re.search(r"\[the lesson\]\([^)]+\)", old)
    reading = f"Read {lesson[0]} first. " if lesson else ""
    rules = old[old.index(RULES) :] if RULES in old else ""
    text = f"# Assignment {name}: {topic}\n\n{reading}{TOTAL}\n\n{rules}"
    title: NotebookNode = nbformat.v4.new_markdown_cell(text.strip(), id="title")
    return title


def _renumber(cells: Cells) -> None:
    """Number the exercises from 1, in their headings and wherever the text refers to them."""
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    old = [number for cell in prose for number in _NUMBERED.findall(cell.source)]
    new = {number: at for at, number in enumerate(old, start=1)}

    def reference(found: re.Match[str]) -> str:
        if found[2] in new:
            return f"{found[1]} {new[found[2]]}"
        return f"{'An' if found[1] == 'Exercise' else 'an'} exercise that is left out here"

    for cell in prose:
        if _NUMBERED.search(cell.source):
            # The heading of a group of exercises may be gone, so each stands alone.
            cell.source = re.sub(r"(?m)^## .*\n+", "", cell.source)
            cell.source = _NUMBERED.sub(lambda found: f"## {new[found[1]]}. ", cell.source)
        cell.source = re.sub(r"\b([Ee]xercise) (\d+)\b", reference, cell.source)
