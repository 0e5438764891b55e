"""Read a whole class from nbgrader's gradebook at once, and keep its entries up to date."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nbgrader import api

from tokengrader.stores.folder import Course
from tokengrader.stores.history import EarlierMark, History, read_histories


class CellMarks(NamedTuple):
    """One cell of one submission."""

    auto: float | None
    manual: float | None
    extra_credit: float | None
    needs_review: bool

    @property
    def score(self) -> float | None:
        """None until somebody, or the judge, has marked it."""
        base = self.auto if self.manual is None else self.manual
        return None if base is None else base + (self.extra_credit or 0)


@dataclass
class SubmissionMarks:
    """One submission. Grades and comments are by grade id."""

    late_penalty: float
    grades: dict[str, CellMarks] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    history: History = field(default_factory=History)

    @property
    def to_review(self) -> dict[str, EarlierMark]:
        """The marks that were set aside, of the cells that nobody has marked since."""
        unseen = (name for name, g in self.grades.items() if g.manual is None)
        waiting = set(unseen) & set(self.history.waiting)
        return {m.cell: m for m in self.history.earlier if m.cell in waiting and m.has_points}

    @property
    def unmarked(self) -> list[str]:
        to_review = self.to_review
        return [name for name, g in self.grades.items() if g.score is None or name in to_review]

    @property
    def has_manual_marks(self) -> bool:
        marked = (g.manual is not None or g.extra_credit for g in self.grades.values())
        return bool(self.comments) or any(marked)

    @property
    def total(self) -> float:
        """The points so far, less the late penalty."""
        points = sum(grade.score or 0 for grade in self.grades.values())
        return round(max(0, points - self.late_penalty), 2)


def submitted_notebooks(
    gradebook: api.Gradebook, assignment: str, student: str | None = None
) -> Any:
    """Return a query for the notebooks of one student, or of everybody."""
    submission = api.SubmittedAssignment
    query = gradebook.db.query(api.SubmittedNotebook).join(submission).join(submission.assignment)
    query = query.filter(api.Assignment.name == assignment)
    return query.filter(submission.student_id == student) if student else query


def read_entries(
    course: Course, assignment: str, student: str | None = None
) -> dict[str, SubmissionMarks]:
    """Return each student's gradebook entry, keyed by student id."""
    with course.gradebook() as gradebook:
        query = submitted_notebooks(gradebook, assignment, student)
        notebooks = query.all()
        histories = read_histories(gradebook, [notebook.id for notebook in notebooks])
        entries = {
            notebook.assignment.student_id: SubmissionMarks(
                notebook.late_submission_penalty or 0,
                history=histories.get(notebook.id, History()),
            )
            for notebook in notebooks
        }
        scores = ["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
        for owner, name, *values in _by_cell(query, api.Grade, scores):
            entries[owner].grades[name] = CellMarks(*values)
        for owner, name, comment in _by_cell(query, api.Comment, ["manual_comment"]):
            if comment:
                entries[owner].comments[name] = comment
    return entries


def _by_cell(notebooks: Any, table: Any, columns: list[str]) -> Any:
    rows = notebooks.join(table, table.notebook_id == api.SubmittedNotebook.id)
    rows = rows.join(api.BaseCell, table.cell_id == api.BaseCell.id).order_by(api.BaseCell.name)
    values = (getattr(table, column) for column in columns)
    return rows.with_entities(api.SubmittedAssignment.student_id, api.BaseCell.name, *values)


def withdraw_scores(db_url: str, assignment: str, student: str) -> None:
    """Remove the autograder's scores after a failed regrade. What people marked stays."""
    with api.Gradebook(db_url) as gradebook, suppress(api.MissingEntry):
        for notebook in gradebook.find_submission(assignment, student).notebooks:
            for grade in notebook.grades:
                grade.auto_score = None
        gradebook.db.commit()
