"""The key that ties a line of a marker's CSV to one student's answer, and names nobody."""

import re

from nbformat import NotebookNode
from nbgrader import api

from tokengrader.grading.feedback import graded_cells
from tokengrader.grading.manual_marks import answers_in
from tokengrader.grading.results import Result
from tokengrader.notebooks.master import Master
from tokengrader.stores.fingerprint import digest
from tokengrader.stores.history import MarkedAnswer

# It starts with a letter, so that no spreadsheet takes it for a number or a date.
KEY = re.compile(r"k(?P<place>[0-9a-f]{16})-[0-9a-f]{12}-(?P<assignment>.+)")


def place_of(notebook: api.SubmittedNotebook, cell: str) -> str:
    """The gradebook's id is random, and lasts as long as the submission's marks do."""
    return digest(notebook.id, cell)[:16]


def key_of(place: str, answer: MarkedAnswer, assignment: str) -> str:
    return f"k{place}-{digest(place, answer.hash, float(answer.maximum))[:12]}-{assignment}"


def answers_of(result: Result, master: Master) -> dict[str, MarkedAnswer]:
    """Return the answers that count. The first release's unmarked work has no history yet."""
    if not (entry := result.standing.entry):
        return {}
    return entry.history.answers or answers_in(graded_notebook(result), master)


def graded_notebook(result: Result) -> NotebookNode:
    return NotebookNode(cells=graded_cells(result))
