"""A graded notebook, sorted by exercise. The class report shows these too."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nbformat import NotebookNode

from tokengrader.exercises.verdict import without_points
from tokengrader.notebooks.master import Role, exercise_of, grade_id, points_of, role_of
from tokengrader.notebooks.rebuild import LOOK_ELSEWHERE
from tokengrader.results.scores import ScoredSubmission
from tokengrader.results.submissions import SubmissionState
from tokengrader.stores.gradebook import CellMarks

# One line of the list of marking points that a marker's page puts in a comment.
_MARKING_POINT = re.compile(
    r"(?m)^\* \*\*(?:Met\*\* \((?P<met>[\d.]+)\)|Not met\*\* \(0 of .*?\)):.*\n?"
)


class GradedCell(NamedTuple):
    """A cell that has points, with the marks that it got."""

    cell: NotebookNode
    marks: CellMarks


@dataclass
class Part:
    """An exercise, or a written answer. Its score and points are those that count."""

    name: str
    score: float | None  # None while it waits for a marker
    scale: float = 1  # from the master's points
    points: float = 0
    answer: NotebookNode | None = None
    graded: list[GradedCell] = field(default_factory=list)
    comment: str = ""
    has_remarks: bool = False  # from the grader, such as on speed

    @property
    def is_short(self) -> bool:
        """Is it marked, and below its full points?"""
        return self.score is not None and self.score < round(self.points, 2)


def graded_cells(
    state: SubmissionState, exercises: Container[str] | None = None
) -> list[NotebookNode]:
    """Return the autograded notebook's cells: all of them, or those of some exercises."""
    if not state.marks:
        return []
    # The record vouches for this file, so skip nbformat's reader, which takes far longer.
    cells = json.loads(state.autograded.read_bytes())["cells"]
    if exercises is not None:
        labels = (cell["metadata"].get("nbgrader", {}).get("grade_id", "") for cell in cells)
        cells = [c for c, name in zip(cells, labels, strict=True) if exercise_of(name) in exercises]
    return [_node(cell) for cell in cells]


def _node(cell: dict[str, Any]) -> NotebookNode:
    """A notebook's file stores text as lists of lines."""
    for output in cell.get("outputs", []):
        if "text" in output:
            output["text"] = "".join(output["text"])
        for kind, content in output.get("data", {}).items():
            output["data"][kind] = content if isinstance(content, str) else "".join(content)
    cell["source"], cell["metadata"] = "".join(cell["source"]), NotebookNode(cell["metadata"])
    return NotebookNode(cell)


def parts_of(cells: list[NotebookNode], submission: ScoredSubmission) -> list[Part]:
    """Group a graded notebook's cells by exercise, each with its answer, score and comment."""
    parts: dict[str, Part] = {}
    marks, verdicts = submission.state.marks, submission.state.record.marks
    remarked = {each.grade_id for each in verdicts if each.verdict and each.verdict.notes}
    for cell in filter(grade_id, cells):
        name, role = grade_id(cell), role_of(cell)
        if not marks or (name not in marks.cells and role is not Role.SOLUTION):
            continue
        if (exercise := exercise_of(name)) not in parts:
            parts[exercise] = _new_part(exercise, submission)
        part = parts[exercise]
        part.comment = marks.comments.get(name, part.comment)
        part.has_remarks |= name in remarked
        if name in marks.cells:
            part.points += points_of(cell) * part.scale
            part.graded.append(GradedCell(cell, marks.cells[name]))
        if role is Role.TEST and part.scale != 1:
            _drop_unscaled_points(cell)
        if role is Role.WRITTEN and name in marks.cells:
            part.comment = agreeing_with(marks.cells[name].manual, points_of(cell), part.comment)
        if role in (Role.SOLUTION, Role.WRITTEN) and cell.source != LOOK_ELSEWHERE:
            part.answer = cell
    return list(parts.values())


def _new_part(exercise: str, submission: ScoredSubmission) -> Part:
    is_waiting = exercise in map(exercise_of, submission.to_mark)
    score = None if is_waiting else submission.by_exercise.get(exercise, 0)
    return Part(exercise, score, submission.scoring.scale(exercise))


def _drop_unscaled_points(test: NotebookNode) -> None:
    """A verdict's first line has the master's points. The page gives those that count."""
    for output in test.outputs:
        if "text" in output:
            output["text"] = without_points(output["text"])


def agreeing_with(mark: float | None, maximum: float, comment: str) -> str:
    """Leave out the list of marking points if the mark has since been changed from their sum."""
    met = sum(float(point["met"] or 0) for point in _MARKING_POINT.finditer(comment))
    if mark is not None and round(min(met, maximum), 2) == round(mark, 2):
        return comment
    return _MARKING_POINT.sub("", comment).strip()
