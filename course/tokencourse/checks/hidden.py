"""Ask for the hidden tests' verdict from inside a notebook, where the grader is installed."""

import ast
import inspect
import json
import linecache
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from tokencourse.errors import CourseError

IN_A_CLASS = """\
The hidden tests are with your instructor, and will run when you hand this notebook in.
Until then, the examples under each exercise are your guide. Try edge cases of your own, too."""


def full_verdict(file_name: str) -> None:
    """Print what the grader would say of this notebook, as it was last saved."""
    if "NBGRADER_EXECUTION" in os.environ:
        return  # it is being graded now
    if find_spec("tokengrader") is None:
        print(IN_A_CLASS)
        return
    path = _this_notebook(file_name)
    if unsaved := _unsaved_functions(path):
        print(
            f"Your {unsaved[0]} differs from the saved notebook, which is what gets graded.\n"
            "Run its cell, save (Ctrl+S, or Cmd+S on a Mac), and run this cell again."
        )
        return
    command = [sys.executable, "-X", "utf8", "-P", "-m", "tokengrader.cli", "check", str(path)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    print((result.stdout + result.stderr).rstrip())


def _this_notebook(file_name: str) -> Path:
    """JupyterLab tells a kernel its notebook's name, which finds a renamed copy too."""
    for name in (Path(os.environ.get("JPY_SESSION_NAME", "")).name, file_name):
        if name.endswith(".ipynb") and Path(name).is_file():
            return Path(name).resolve()
    raise CourseError(
        f"There is no {file_name} in this folder. If you renamed this notebook, put its new name "
        "in the call of `full_verdict`."
    )


def _unsaved_functions(path: Path) -> list[str]:
    """Return the functions that the kernel has in another version than the file does.

    One that the file no longer defines is left over from an earlier run, and does not count.
    """
    cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    saved = [definition for cell in cells for definition in _definitions("".join(cell["source"]))]
    unsaved = []
    for name in dict(saved):
        function = inspect.unwrap(getattr(sys.modules["__main__"], name, print))
        if inspect.isfunction(function) and function.__module__ == "__main__":
            cell_as_run = "".join(linecache.getlines(function.__code__.co_filename))
            code = dict(_definitions(cell_as_run)).get(name)
            if code and (name, code) not in saved:
                unsaved.append(name)
    return unsaved


def _definitions(cell: str) -> list[tuple[str, str]]:
    """Return the name and syntax tree of each global function, so that layout does not count."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        with warnings.catch_warnings(action="ignore"):  # running the cell has shown them
            tree = ast.parse(TransformerManager().transform_cell(cell))
    except SyntaxError:
        return [(name, "") for name in re.findall(r"(?m)^def (\w+)", cell)]
    return [(function.name, ast.dump(function)) for function in _global_functions(tree)]


def _global_functions(node: ast.AST) -> Iterator[ast.FunctionDef]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child
        elif not isinstance(child, ast.ClassDef | ast.AsyncFunctionDef):
            yield from _global_functions(child)
