"""A page for each marker, with a share of the written answers."""

import hashlib
import json
import re
import secrets
from base64 import b64encode
from collections.abc import Container, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.marking.keys import answers_of, graded_notebook, key_of, place_of, version_of
from tokengrader.notebooks.answers import answer_texts
from tokengrader.notebooks.master import Master, Role, grade_id, points_of, role_of
from tokengrader.pages import render
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.submissions import SubmissionState
from tokengrader.stores.folder import Course

_POINT = re.compile(r"^[-*] +(\d+(?:\.\d+)?): *(.+(?:\n +\S.*)*)", re.MULTILINE)
Data = dict[str, Any]  # for the page's script


def write_pages(
    course: Course, results: AssignmentResults, folder: Path, split: int, everything: bool
) -> dict[Path, int]:
    """Write up to `split` pages of equal size, and return the number of answers on each."""
    master, pages = course.master(results.assignment), {}
    if any(p.name.startswith(f"{master.assignment}-marker-") for p in folder.glob("*.html")):
        raise CourseError(
            f"{folder} already has marking pages, which may be in use. Choose another folder with "
            "-o."
        )
    answers = sorted(_answers(master, results, everything), key=lambda a: (a["question"], a["key"]))
    count = min(split, len(answers))
    for index in range(count):
        share = answers[index * len(answers) // count : (index + 1) * len(answers) // count]
        path = folder / f"{master.assignment}-marker-{index + 1}.html"
        write_atomically(path, _page(master, path.stem, share).encode("utf-8", "replace"))
        pages[path] = len(share)
    return pages


def _answers(master: Master, results: AssignmentResults, everything: bool) -> Iterator[Data]:
    for submission in results.submissions:
        wanted = master.cell_points if everything else results.cells_to_mark(submission)
        if wanted:
            yield from _answers_in(master, submission.state, wanted)


def _answers_in(master: Master, state: SubmissionState, wanted: Container[str]) -> Iterator[Data]:
    if not (marks := state.marks):
        return
    notebook, answers = graded_notebook(state), answers_of(state, master)
    texts = answer_texts(notebook, master, {})
    outputs = {cell.get("id"): cell.get("outputs", []) for cell in notebook.cells}
    for number, cell in enumerate(master.cells(Role.WRITTEN)):
        if (name := grade_id(cell)) not in marks.cells or name not in wanted:
            continue
        mark, comment = marks.cells[name].manual, marks.comments.get(name, "")
        earlier = [each for each in marks.history.earlier if each.cell == name]
        yield {
            "key": key_of(place_of(marks, name), answers[name], master.assignment),
            "question": number,
            "text": texts[name],
            "figures": [o for c in figure_cells(master, cell) for o in outputs.get(c.id, [])],
            "mark": mark,
            "comment": comment,
            "version": version_of(mark, comment),
            "earlier": [[str(m), m.comment, m.answer.excerpt] for m in reversed(earlier)],
        }


def figure_cells(master: Master, question: NotebookNode) -> list[NotebookNode]:
    """Return the cells that put the student's code to use: those since the last test above."""
    above = master.notebook.cells[: master.notebook.cells.index(question)]
    since = takewhile(lambda cell: role_of(cell) is not Role.TEST, reversed(above))
    return [cell for cell in since if cell.cell_type == "code" and not grade_id(cell)][::-1]


def question_of(master: Master, cell: NotebookNode) -> Data:
    """Return what a marker needs of a written question: prompt, model answer and marking points."""
    above = master.notebook.cells[: master.notebook.cells.index(cell)][-1:]
    prompt = "".join(other.source for other in above if other.cell_type == "markdown")
    model, _, points = cell.source.partition("**Marking points**")
    return {
        "name": grade_id(cell),
        "maximum": points_of(cell),
        "prompt": re.sub(r"<!--.*?-->", "", prompt),
        "model": model + _POINT.sub("", points),
        "points": [[float(n), " ".join(text.split())] for n, text in _POINT.findall(points)],
    }


def _page(master: Master, name: str, answers: list[Data]) -> str:
    figures: dict[str, int] = {}  # most students' outputs are alike, so each is stored once
    for answer in answers:
        texts = map(json.dumps, answer["figures"])
        answer["figures"] = [figures.setdefault(text, len(figures)) for text in texts]
    questions = [question_of(master, cell) for cell in master.cells(Role.WRITTEN)]
    script = render("marking.js")
    return render(
        "marking.html",
        data={"id": secrets.token_hex(8), "name": name, "questions": questions, "answers": answers},
        figures=map(json.loads, figures),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
