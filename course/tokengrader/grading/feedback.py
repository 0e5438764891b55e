"""The page that a student gets back. It is built from marks and answers, and has no test source."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbformat.reader import reads
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Unicode

from tokencourse.files import write_atomically
from tokengrader.grading.results import Result, Results, read_results
from tokengrader.notebooks.master import Role, exercise_of, grade_id, points_of, role_of
from tokengrader.notebooks.rebuild import LOOK_ELSEWHERE, NOT_RUN_BY_STUDENT
from tokengrader.notebooks.submission import NBGRADER_FILES
from tokengrader.pages import render
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import CellMarks


@dataclass
class Part:
    """An exercise, or a written answer."""

    name: str
    score: float | None  # None while it waits for a marker
    points: float = 0
    answer: NotebookNode | None = None
    graded: list[tuple[NotebookNode, CellMarks]] = field(default_factory=list)
    comment: str = ""
    has_remarks: bool = False  # from the grader, such as on speed

    @property
    def is_short(self) -> bool:
        return self.score is not None and self.score < self.points


def write_feedback(results: Results) -> None:
    """Bring every page up to date, and remove the page of anyone who has no grade now."""
    for result in results.students:
        path = result.standing.feedback
        if not result.standing.entry:
            path.unlink(missing_ok=True)
            continue
        page = feedback_page(results, result).encode()
        if not path.is_file() or path.read_bytes() != page:
            write_atomically(path, page)
        _add_exchange_files(result)


def feedback_page(results: Results, result: Result) -> str:
    cells = graded_cells(result)
    others = [c for c in cells if role_of(c) is Role.OTHER and NOT_RUN_BY_STUDENT not in c.metadata]
    return render(
        "feedback.html",
        results=results,
        result=result,
        parts=parts_of(cells, result),
        others=[c for c in others if c.cell_type == "code" or c.id.startswith("student-")],
    )


def graded_cells(result: Result) -> list[NotebookNode]:
    if not result.standing.entry:
        return []
    # The record vouches for this file, so skip nbformat's validation, which takes most of the time.
    return list(reads(result.standing.autograded.read_text("utf-8")).cells)


def parts_of(cells: list[NotebookNode], result: Result) -> list[Part]:
    parts: dict[str, Part] = {}
    entry, scores = result.standing.entry, result.scores
    remarked = {m.grade_id for m in result.standing.record.marks if m.verdict and m.verdict.notes}
    for cell in cells:
        name, role = grade_id(cell), role_of(cell)
        if not entry or (name not in entry.grades and role is not Role.SOLUTION):
            continue
        exercise = exercise_of(name)
        waits = exercise in map(exercise_of, result.to_mark)
        part = parts.setdefault(
            exercise, Part(exercise, None if waits else scores.get(exercise, 0))
        )
        part.comment = entry.comments.get(name, part.comment)
        part.has_remarks |= name in remarked
        if name in entry.grades:
            part.points += points_of(cell)
            part.graded.append((cell, entry.grades[name]))
        if role in (Role.SOLUTION, Role.WRITTEN) and cell.source != LOOK_ELSEWHERE:
            part.answer = cell
    return list(parts.values())


def _add_exchange_files(result: Result) -> None:
    """Release Feedback stops at the first folder without these, as after `collect`.

    With a made-up secret, the page goes to the exchange under a name that nobody can guess.
    """
    for name, made_up in zip(NBGRADER_FILES, ["", secrets.token_hex(32)], strict=True):
        original, copy = result.standing.submitted / name, result.standing.feedback.with_name(name)
        if original.is_file() or not copy.exists():
            write_atomically(
                copy, original.read_bytes() if original.is_file() else made_up.encode()
            )


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback` and the Formgrader the same page."""

    file_extension = Unicode(".html")

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        course, names = Course.of(self.parent), resources["nbgrader"]
        results = read_results(course, names["assignment"], names["student"])
        [result] = results.students
        _add_exchange_files(result)
        page = feedback_page(results, result)
        return page, resources | {"output_extension": self.file_extension}


class GetMarks(NbGraderPreprocessor):  # type: ignore[misc]
    """Does nothing. The nbgrader_config.py of the first release names it."""
