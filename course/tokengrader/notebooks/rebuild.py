"""Put a student's text into the master's shape.

Layout, roles, points and tests come from the master. Whatever else the student wrote is kept, in
plain cells that can pose as nothing. The execution counts hold the student's own order of cells.
"""

import copy
from collections import Counter
from collections.abc import Callable, Iterator

from nbformat import NotebookNode

from tokengrader.notebooks.flags import Flag
from tokengrader.notebooks.master import Master, Role, grade_id, role_of
from tokengrader.notebooks.names import functions_in, is_prose, is_stub
from tokengrader.notebooks.points import without_points
from tokengrader.notebooks.reading import Cell
from tokengrader.notebooks.released_text import (
    FEWEST_WORDS,
    is_reworded,
    may_hold_answer,
    released_hashes,
    text_hash,
)
from tokengrader.notebooks.text import inert

LOOK_ELSEWHERE = "*Left empty. The student wrote in other cells: look for the answer there.*"
NOT_RUN_BY_STUDENT = "not_run_by_student"  # in the metadata of code that was deleted or made text
Same = Callable[[NotebookNode, Cell], bool]


def rebuild(cells: list[Cell], master: Master) -> tuple[NotebookNode, list[Flag]]:
    """Return the master's notebook with the student's answers in it, and flags for anything odd."""
    given = master.released.cells
    places = _match(cells, given)
    cells = _with_released_text_known(cells, places, master)
    index_of = {place: index for index, place in places.items()}
    extras = _extras(cells, places, given)
    has_stray_prose = any(
        _is_stray_prose(cells[index], places.get(index), given)
        for group in extras.values()
        for index in group
    )
    placed = [(index, _plain(cells[index])) for index in extras.get(-1, [])]
    position = -1
    for place, (released, full) in enumerate(zip(given, master.notebook.cells, strict=True)):
        own = cells[index_of[place]] if place in index_of else None
        position = index_of.get(place, position)  # a deleted cell follows the one above it
        cell = copy.deepcopy(released)
        cell.source = _source(released, full, own, has_stray_prose)
        if cell.cell_type == "code" and not (own and own.is_code):
            cell.metadata[NOT_RUN_BY_STUDENT] = True
        placed += [(position, cell), *((i, _plain(cells[i])) for i in extras.get(place, []))]
    _number_in_running_order(placed)
    rebuilt = [cell for _, cell in placed]
    for number, cell in enumerate(rebuilt):
        cell.setdefault("id", f"student-cell-{number}")
    metadata = copy.deepcopy(master.released.metadata)
    notebook = NotebookNode(cells=rebuilt, metadata=metadata, nbformat=4, nbformat_minor=5)
    return notebook, list(dict.fromkeys(_flags(cells, rebuilt, master)))


def code_in_running_order(notebook: NotebookNode) -> list[NotebookNode]:
    """Return a rebuilt notebook's code cells, in the order in which the student had them."""
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    return sorted(code, key=lambda cell: cell.execution_count or 0)


def _number_in_running_order(placed: list[tuple[int, NotebookNode]]) -> None:
    def order(position: int, cell: NotebookNode) -> int:
        # An answer in a cell that is no longer code counts only if nothing else defines it.
        is_switched_off = role_of(cell) is Role.SOLUTION and NOT_RUN_BY_STUDENT in cell.metadata
        return -1 if is_switched_off else position

    code = [pair for pair in placed if pair[1].cell_type == "code"]
    for number, (_, cell) in enumerate(sorted(code, key=lambda pair: order(*pair)), start=1):
        cell.execution_count = number


def _match(cells: list[Cell], given: list[NotebookNode]) -> dict[int, int]:
    """Map the index of each student's cell to that of the master's cell that it matches."""
    tests: list[Same] = [
        lambda master, cell: grade_id(master) == cell.grade_id != "",
        lambda master, cell: master.get("id") == cell.id,
        lambda master, cell: role_of(master) is Role.SOLUTION and _defines_same(master, cell),
        lambda master, cell: _same_text(master.source, cell.source),
    ]
    places: dict[int, int] = {}
    for same in tests:
        for place in sorted(set(range(len(given))) - set(places.values())):
            master = given[place]
            found = [i for i, cell in enumerate(cells) if i not in places and same(master, cell)]
            if found:  # of a cell and its copy, prefer the one that was worked in
                places[min(found, key=lambda i: _same_text(master.source, cells[i].source))] = place
    # With every label lost, a written answer is known by the question above it.
    unclaimed = {i for i, cell in enumerate(cells) if not cell.is_code} - places.keys()
    unanswered = {p for p, cell in enumerate(given) if role_of(cell) is Role.WRITTEN}
    unanswered -= set(places.values())
    below = {index + 1: place + 1 for index, place in places.items()}
    return places | {
        i: place for i, place in below.items() if i in unclaimed and place in unanswered
    }


def _with_released_text_known(
    cells: list[Cell], places: dict[int, int], master: Master
) -> list[Cell]:
    """Set `as_released` on the cells that have no checksum, but hold the text of some release."""
    given, recorded = master.released.cells, released_hashes(master.path)
    texts = {without_points(cell.source) for cell in given}

    def is_released(index: int, cell: Cell) -> bool:
        if cell.as_released or without_points(cell.source) in texts:
            return True
        if cell.is_code or (index in places and _is_editable(given[places[index]])):
            return False
        return text_hash(cell.source) in recorded or is_reworded(cell.source, given)

    return [cell._replace(as_released=is_released(i, cell)) for i, cell in enumerate(cells)]


def _extras(
    cells: list[Cell], places: dict[int, int], given: list[NotebookNode]
) -> dict[int, list[int]]:
    """Return the indexes of the student's other cells, by the master's cell that they follow."""
    # A copy of one of these may set names that the cells below it need.
    runnable = {
        cell.source.strip()
        for cell in given
        if cell.cell_type == "code" and role_of(cell) in (Role.OTHER, Role.SETUP)
    }
    extras: dict[int, list[int]] = {}
    place = -1
    for index, cell in enumerate(cells):
        place = places.get(index, place)
        is_new = not cell.as_released and bool(cell.source.strip())
        if index not in places and (is_new or cell.source.strip() in runnable):
            extras.setdefault(place, []).append(index)
        elif is_new and not _is_editable(given[place]):
            # What was typed into a test cell runs before the real test.
            extras.setdefault(place - (role_of(given[place]) is Role.TEST), []).append(index)
    return extras


def _source(released: NotebookNode, full: NotebookNode, own: Cell | None, stray: bool) -> str:
    role = role_of(released)
    if role is Role.TEST:
        return str(full.source)
    if role is Role.WRITTEN:
        if own and own.source.strip() and not _same_text(own.source, released.source):
            return inert(own.source)
        return LOOK_ELSEWHERE if stray else str(released.source)
    if own and _is_editable(released):
        return own.source
    return "" if role is Role.SOLUTION else str(released.source)


def _flags(cells: list[Cell], rebuilt: list[NotebookNode], master: Master) -> Iterator[Flag]:
    labels = Counter(cell.grade_id for cell in cells)
    defined = {name for cell in rebuilt for name in _answers_in(cell)}
    for cell in rebuilt:
        name = grade_id(cell)
        if name in master.answer_labels and labels[name] > 1:
            yield Flag("duplicated-cell", f"there are {labels[name]} cells {name}")
        if role_of(cell) is Role.SOLUTION and not cell.source.strip() and name not in defined:
            yield Flag("missing-cell", f"the cell {name} was deleted")
        if cell.source == LOOK_ELSEWHERE:
            yield Flag("written-elsewhere", f"{name} is empty, but other cells hold prose")
        if role_of(cell) is Role.OTHER:
            for function in sorted(_answers_in(cell) & set(master.functions)):
                yield Flag("answer-elsewhere", f"{function} is defined outside its cell")


def _answers_in(cell: NotebookNode) -> set[str]:
    is_answer = cell.cell_type == "code" and not is_stub(cell.source)
    return set(functions_in(cell.source)) if is_answer else set()


def _is_editable(cell: NotebookNode) -> bool:
    role = role_of(cell)
    is_example = role is Role.OTHER and cell.cell_type == "code"
    return is_example or role in (Role.SOLUTION, Role.WRITTEN)


def _is_stray_prose(cell: Cell, place: int | None, given: list[NotebookNode]) -> bool:
    if place is not None and not may_hold_answer(cell.source, place, given):
        return False
    return len(cell.source.split()) >= FEWEST_WORDS and (not cell.is_code or is_prose(cell.source))


def _defines_same(master: NotebookNode, cell: Cell) -> bool:
    return cell.is_code and bool(set(functions_in(master.source)) & set(functions_in(cell.source)))


def _same_text(one: str, other: str) -> bool:
    return one.strip() == other.strip()


def _plain(cell: Cell) -> NotebookNode:
    if not cell.is_code:
        return NotebookNode(cell_type="markdown", source=inert(cell.source), metadata={})
    return NotebookNode(
        cell_type="code", source=cell.source, metadata={}, outputs=[], execution_count=None
    )
