"""Find the names that a notebook uses and does not define, without running it.

Running it would not do: in the sandbox a cell may fail for lack of a file or a network, and then
so do the cells that need its names.
"""

import builtins
import re
from collections.abc import Iterator
from contextlib import suppress
from symtable import SymbolTable, symtable

from nbformat import NotebookNode

from tokengrader.notebooks.statements import parse_cell

IN_EVERY_KERNEL = {*dir(builtins), "display", "get_ipython", "In", "Out", "_", "__builtins__"}
# From here on, any name may be defined.
DEFINES_ANYTHING = re.compile(r"import \*|\bexec\(|globals\(\)(\[|\.update)|%(run|pylab|store)\b")
MAGIC = re.compile(r"(?m)^\s*%.*")


def undefined_names(notebook: NotebookNode) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the number, the code and the undefined names of each cell that has some."""
    cells = {n: c.source for n, c in enumerate(notebook.cells, start=1) if c.cell_type == "code"}
    anywhere = IN_EVERY_KERNEL.union(*map(_defined_by, cells.values()))
    so_far = set(IN_EVERY_KERNEL)
    for number, source in cells.items():
        if DEFINES_ANYTHING.search(source):
            return
        so_far |= _defined_by(source)
        missing = set[str]()
        for scope in _scopes(source):
            # A function looks its names up when it is called, so a later cell may define them.
            missing |= _used_in(scope) - (so_far if scope.get_type() == "module" else anywhere)
        if missing and "except NameError" not in source:
            yield number, source, sorted(missing)


def _defined_by(source: str) -> set[str]:
    names = set(re.findall(r"\w+", " ".join(MAGIC.findall(source))))  # as in `%time x = 1`
    if source.lstrip().startswith("%%"):
        names |= set(re.findall(r"\w+", source))
    for scope in _scopes(source):
        for symbol in scope.get_symbols():
            is_global = scope.get_type() == "module" or symbol.is_global()
            if is_global and (symbol.is_assigned() or symbol.is_imported()):
                names.add(symbol.get_name())
    return names


def _used_in(scope: SymbolTable) -> set[str]:
    return {s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global()}


def _scopes(source: str) -> list[SymbolTable]:
    scopes = []
    with suppress(SyntaxError):
        scopes.append(symtable(parse_cell(source).code, "<cell>", "exec"))
    for scope in scopes:  # the list grows, so this also visits the scopes within scopes
        scopes += scope.get_children()
    return scopes
