"""Make a shorter master from some of another's exercises."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Collection

import nbformat
from nbformat import NotebookNode

from tokencourse.errors import CourseError
from tokengrader.notebooks import names
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, points_of, role_of
from tokengrader.notebooks.points import TOTAL
from tokengrader.notebooks.statements import parse_cell

GIVEN = "-given"  # ends the id of a cell that holds the solution of an exercise that is left out
LONGEST_ID = 64  # of a cell, in nbformat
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
    """Return the notebook's name for an assignment, such as byte_level.ipynb for 03-byte-level."""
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
        self._owners = {cell.id: name for name, own in sections.items() for cell in own}
        own = [cell for name in only for cell in sections[name]]
        loose = [c for c in master.cells(Role.OTHER) if c.id not in self._owners and _code(c)]
        # A written answer asks about the figures that the other cells print.
        if not any(role_of(cell) is Role.WRITTEN for cell in own):
            at_hand = self._exercises_behind(own)
            behind = ((cell, self._exercises_behind([cell])) for cell in loose)
            loose = [cell for cell, used in behind if used & self._only and used <= at_hand]
        self._demos = {cell.id for cell in loose}
        self._needed = _needed_by(master, own + loose)
        behind_all = self._exercises_behind(own + loose)
        self.given = [name for name in sections if name in behind_all - self._only]

    def cells(self) -> Cells:
        kept = {*self._demos, *(f"{name}-text" for name in self._demos), *CLOSING}
        found = []
        for cell in self._master.notebook.cells[1:]:
            owner = self._owners.get(cell.id)
            if owner in self._only or role_of(cell) is Role.SETUP or cell.id in kept:
                found.append(cell)
            elif cell.id in self._needed:
                found += _given_cells(cell, self._needed[cell.id])
        return found

    def _exercises_behind(self, cells: Cells) -> set[str]:
        needed = _needed_by(self._master, cells)
        solutions = (cell.id for cell in self._master.cells(Role.SOLUTION) if cell.id in needed)
        return {self._owners[name] for name in solutions if name in self._owners}


def _needed_by(master: Master, cells: Cells) -> dict[str, list[str]]:
    """Return, by cell id, the statements that these cells need. Their own are among them."""
    wanted, needed = {cell.id for cell in cells}, defaultdict[str, list[str]](list)
    unresolved: set[str] = set()
    for cell in reversed(master.notebook.cells):
        for statement in reversed(parse_cell(_code(cell)).statements):
            if statement.node and (cell.id in wanted or names.changes(statement) & unresolved):
                needed[cell.id].insert(0, statement.text.strip("\n"))
                used, bound = names.used_by(statement.node), names.binds(statement)
                # A loop reads the variables that it sets, but `x = x + 1` needs an earlier x.
                is_loop = isinstance(statement.node, ast.For)
                unresolved = (unresolved - bound) | (used - bound if is_loop else used)
    return needed


def _given_cells(left_out: NotebookNode, statements: list[str]) -> Cells:
    name = left_out.id[: LONGEST_ID - len(f"{GIVEN}-text")] + GIVEN
    code = nbformat.v4.new_code_cell("\n".join(statements), id=name)
    # Other code may call the student's functions, so only a solution runs as set-up.
    if role_of(left_out) is Role.SOLUTION:
        code.metadata.nbgrader = {"grade": False, "solution": False, "task": False}
        code.metadata.nbgrader.update(grade_id=name, locked=True, schema_version=3)
    text = "Run the next cell. Its code is given, and later cells use it."
    return [nbformat.v4.new_markdown_cell(text, id=f"{name}-text"), code]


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
