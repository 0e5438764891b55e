"""What ties a line of a marker's CSV to one answer, and to the marks that its page knew."""

import re
import zlib

from nbformat import NotebookNode

from tokengrader.feedback.parts import graded_cells
from tokengrader.notebooks.master import Master
from tokengrader.results.submissions import SubmissionState
from tokengrader.stores.fingerprint import digest
from tokengrader.stores.gradebook import SubmissionMarks
from tokengrader.stores.history import MarkedAnswer, answers_in

# It starts with a letter, so that no spreadsheet takes it for a number or a date.
KEY = re.compile(r"k(?P<place>[0-9a-f]{16})-[0-9a-f]{12}-(?P<assignment>.+)")


def place_of(marks: SubmissionMarks, cell: str) -> str:
    """Return a code for one cell of one submission.

    It comes from the gradebook's random id, so it names nobody, and lasts as long as the marks do.
    """
    return digest(marks.id, cell)[:16]


def key_of(place: str, answer: MarkedAnswer, assignment: str) -> str:
    """Return the key of a line in a marker's CSV. It changes with the answer and its maximum."""
    return f"k{place}-{digest(place, answer.hash, float(answer.maximum))[:12]}-{assignment}"


def version_of(mark: float | None, comment: str | None) -> str:
    """Return a checksum of a mark with its comment. `versionOf` in marking.js gives the same.

    It leaves out white space, which spreadsheets and editors change.
    """
    text = f"{'' if mark is None else f'{mark:.4f}'}|{comment or ''}"
    content = re.sub("[\0- \xa0\u3000]", "", text).encode(errors="replace")
    return f"v{zlib.crc32(content):08x}"


def answers_of(state: SubmissionState, master: Master) -> dict[str, MarkedAnswer]:
    """Return the answers that count. The first release's unmarked work has no history yet."""
    if not state.marks:
        return {}
    return state.marks.history.answers or answers_in(graded_notebook(state), master)


def graded_notebook(state: SubmissionState) -> NotebookNode:
    """Return the cells of a submission's autograded notebook, as a notebook."""
    return NotebookNode(cells=graded_cells(state))
