"""Read nbgrader's gradebook, a whole class at once. Nothing here changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import create_engine, inspect
from sqlalchemy.orm import Session

from tokengrader.stores.folder import Course
from tokengrader.stores.history import EarlierMark, History, read_histories


class CellMarks(NamedTuple):
    """What the judge and the markers gave one cell of one submission."""

    auto: float | None
    manual: float | None
    extra_credit: float | None
    needs_review: bool

    @property
    def score(self) -> float | None:
        """The manual or else the automatic score, plus extra credit. None if there is neither."""
        base = self.auto if self.manual is None else self.manual
        return None if base is None else base + (self.extra_credit or 0)


@dataclass
class SubmissionMarks:
    """All that the gradebook holds for one submission. Cells and comments are by grade id."""

    id: str = ""  # nbgrader's, which is random
    cells: dict[str, CellMarks] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    history: History = field(default_factory=History)

    @property
    def to_review(self) -> dict[str, EarlierMark]:
        """The marks that were set aside, of the cells that nobody has marked since."""
        unseen = (name for name, cell in self.cells.items() if cell.manual is None)
        waiting = set(unseen) & set(self.history.waiting)
        return {m.cell: m for m in self.history.earlier if m.cell in waiting and m.has_points}

    @property
    def unmarked(self) -> list[str]:
        """The cells that have no score, or whose earlier mark must be reviewed."""
        to_review = self.to_review
        return [name for name, c in self.cells.items() if c.score is None or name in to_review]

    @property
    def has_manual_marks(self) -> bool:
        """Has a person given any mark, extra credit or comment?"""
        marked = (cell.manual is not None or cell.extra_credit for cell in self.cells.values())
        return bool(self.comments) or any(marked)


class RegisteredStudent(NamedTuple):
    """A row of nbgrader's student table. Grading adds one for each folder, with only an id."""

    id: str
    name: str = ""
    email: str = ""
    lms_id: str = ""


@contextmanager
def reading(course: Course) -> Iterator[Session | None]:
    """Yield the gradebook, or None if there is none yet. nbgrader's own class writes on opening."""
    if not course.has_gradebook():
        yield None
        return
    engine = create_engine(course.directory().db_url)
    try:
        with Session(engine) as db:
            yield db if inspect(engine).has_table("submitted_notebook") else None
    finally:
        engine.dispose()


def submitted_notebooks(db: Session, assignment: str, student: str | None = None) -> Any:
    """Return a query for the notebooks of one student, or of everybody."""
    submission = api.SubmittedAssignment
    query = db.query(api.SubmittedNotebook).join(submission).join(submission.assignment)
    query = query.filter(api.Assignment.name == assignment)
    return query.filter(submission.student_id == student) if student else query


def read_marks(
    course: Course, assignment: str, student: str | None = None, *, with_text: bool = True
) -> dict[str, SubmissionMarks]:
    """Return the marks of each submission, by student id. `with_text` is as in `read_histories`."""
    with reading(course) as db:
        if not db:
            return {}
        query = submitted_notebooks(db, assignment, student)
        owners = query.with_entities(api.SubmittedAssignment.student_id, api.SubmittedNotebook.id)
        marks = {owner: SubmissionMarks(id) for owner, id in owners}
        histories = read_histories(db, [each.id for each in marks.values()], with_text)
        for each in marks.values():
            each.history = histories.get(each.id, each.history)
        scores = ["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
        # Another command may be grading, and add a student between two of these queries.
        for owner, name, *values in _by_cell(query, api.Grade, scores):
            if owner in marks:
                marks[owner].cells[name] = CellMarks(*values)
        for owner, name, comment in _by_cell(query, api.Comment, ["manual_comment"]):
            if owner in marks and comment:
                marks[owner].comments[name] = comment
    return marks


def _by_cell(notebooks: Any, table: Any, columns: list[str]) -> Any:
    rows = notebooks.join(table, table.notebook_id == api.SubmittedNotebook.id)
    rows = rows.join(api.BaseCell, table.cell_id == api.BaseCell.id).order_by(api.BaseCell.name)
    values = (getattr(table, column) for column in columns)
    return rows.with_entities(
        api.SubmittedAssignment.student_id, api.BaseCell.name, *values
    ).yield_per(1000)


def read_students(course: Course) -> list[RegisteredStudent]:
    """Return the rows of nbgrader's student table, sorted by id."""
    table = api.Student
    columns = table.id, table.first_name, table.last_name, table.email, table.lms_user_id
    with reading(course) as db:
        rows = db.query(*columns).order_by(table.id).all() if db else []
    return [
        RegisteredStudent(id, f"{first or ''} {last or ''}".strip(), email or "", lms_id or "")
        for id, first, last, email, lms_id in rows
    ]
