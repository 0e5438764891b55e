"""Say what each cell of a released notebook is to its page: what to edit, run, or leave."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

import nbformat

from tokencourse.checks.page_kernel import is_check
from tokengrader.notebooks.master import Role, grade_id, role_of
from tokengrader.notebooks.names import IMPORTS, names_bound
from tokengrader.notebooks.statements import parse_cell

ROLES = {Role.SETUP: "setup", Role.SOLUTION: "answer", Role.TEST: "test", Role.WRITTEN: "written"}
EDITABLE = ("answer", "step", "written")


@dataclass(frozen=True)
class Cell:
    index: int  # in the notebook
    role: str
    name: str
    source: str
    checks: str = ""  # for a test, the name of its answer or step


def role_on_page(cell: nbformat.NotebookNode) -> str:
    """Ungraded code is a step if it checks itself, and else an example. Prose has no role."""
    if role_of(cell) in ROLES:
        return ROLES[role_of(cell)]
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    statements = parse_cell(cell.source).statements
    return "step" if any(s.node and is_check(s.node) for s in statements) else "example"


def cells_of(notebook: nbformat.NotebookNode) -> Iterator[Cell]:
    last_answer = ""
    for index, cell in enumerate(notebook.cells):
        role, name = role_on_page(cell), grade_id(cell) or cell.get("id") or f"cell-{index}"
        if role == "setup":  # an IPython magic becomes a call, which then fails by itself
            yield Cell(index, role, name, parse_cell(cell.source).code)
        elif role == "test":
            yield Cell(index, role, name, cell.source, checks=last_answer)
        elif role in EDITABLE:
            yield Cell(index, role, name, cell.source)
        # A page runs neither an example nor an earlier test, but must know the names that they set.
        if role in ("example", "test") and (names := names_bound(cell.source)):
            yield Cell(index, "example", name, " ".join(sorted(names)))
        if role == "answer":
            last_answer = name
        elif role == "step":
            yield Cell(index, "test", f"{name}-check", _test_of_step(cell.source), checks=name)


def _test_of_step(source: str) -> str:
    """Return a step's checks as released, in a form that raises for a wrong answer."""
    statements = parse_cell(source).statements
    kept = [
        s.text for s in statements if isinstance(s.node, IMPORTS) or (s.node and is_check(s.node))
    ]
    return "\n".join(kept).replace("check_step", "require_step")


def libraries_imported(cells: list[Cell]) -> set[str]:
    """Return the modules that the set-up imports by `import NAME`."""
    setup = (parse_cell(cell.source).statements for cell in cells if cell.role == "setup")
    nodes = (statement.node for statements in setup for statement in statements)
    return {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
