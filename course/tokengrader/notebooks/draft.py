"""Fill in a released notebook as a student would."""

import ast
import copy
import inspect
import json
import re
from collections.abc import Callable
from typing import Any, Self

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from tokengrader.notebooks.master import Master, Role, grade_id, model_answer


class Draft:
    """A student's notebook to fill in by code.

    It starts as the untouched release. Cells are named by cell id or by grade id.
    """

    def __init__(self, master: Master) -> None:
        self.master = master
        self.notebook = copy.deepcopy(master.released)

    def cell(self, name: str) -> NotebookNode:
        """Return the cell with this cell id, or else the first with this grade id."""
        graded = [cell for cell in self.notebook.cells if grade_id(cell) == name]
        # A copy of a cell has the same grade id, and another cell id.
        cells: list[NotebookNode] = [c for c in self.notebook.cells if c.id == name] + graded
        return cells[0]

    def solve(self, *names: str) -> Self:
        """Copy the master's answers: all of them, unless some are named."""
        for cell in self.master.cells(Role.SOLUTION, Role.WRITTEN):
            if grade_id(cell) in names or not names:
                code = re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source)
                self.write(grade_id(cell), code if cell.cell_type == "code" else model_answer(cell))
        return self

    def write(self, name: str, source: str) -> Self:
        """Replace a cell's text."""
        self.cell(name).source = source
        return self

    def paste(self, name: str, function: Callable[..., Any]) -> Self:
        """Answer with this function's code, under the exercise's name and without its docstring."""
        [definition] = ast.parse(inspect.getsource(function)).body
        assert isinstance(definition, ast.FunctionDef)
        definition.name, definition.decorator_list = name, []
        definition.body = definition.body[bool(ast.get_docstring(definition)) :]
        return self.write(name, ast.unparse(definition))

    def add(self, source: str, *, after: str, prose: bool = False) -> Self:
        """Insert a new code cell, or with `prose` a Markdown cell, below the cell `after`."""
        cell = new_markdown_cell(source) if prose else new_code_cell(source)
        cell.id = f"added-{len(self.notebook.cells)}"
        self.notebook.cells.insert(self.notebook.cells.index(self.cell(after)) + 1, cell)
        return self

    def __bytes__(self) -> bytes:
        return json.dumps(self.notebook, indent=1).encode()
