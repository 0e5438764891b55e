"""Enter dates and late penalties in the gradebook, so that nbgrader's own screens show them.

Nothing of ours reads them back. Call this only while holding the assignment's lock, or from
nbgrader's own autograder.
"""

from datetime import UTC, datetime, timedelta

from nbgrader import api
from sqlalchemy.orm import joinedload

from tokengrader.policy.adjustments import AdjustmentKind
from tokengrader.policy.lateness import lateness_of, penalty_of
from tokengrader.policy.rules import Term
from tokengrader.stores.dates import DateLog
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import read_marks, submitted_notebooks
from tokengrader.stores.hand_ins import HandIn
from tokengrader.times import elapsed


def update_screens(course: Course, term: Term, assignment: str, student: str | None = None) -> None:
    """Enter the due dates, and one assignment's times, extensions and penalties.

    With `student`, only that student's submission is updated.
    """
    marks, scoring = read_marks(course, assignment, student), term.scoring_of(assignment)
    works = {work.student: work for work in term.work[assignment] if work.student in marks}
    with course.gradebook() as gradebook:
        log = DateLog(gradebook.db)
        for row in gradebook.assignments:
            due = term.due[row.name] if row.name in term.policy.due else None
            log.enter(row, "duedate", _as_stored(due))
        notebooks = submitted_notebooks(gradebook.db, assignment, student)
        for notebook in notebooks.options(joinedload(api.SubmittedNotebook.assignment)).all():
            if work := works.get(notebook.assignment.student_id):
                score = sum(scoring.earned(marks[work.student].cells).values())
                notebook.assignment.timestamp = _as_stored(work.time)
                log.enter(notebook.assignment, "extension", _extension(term, work))
                notebook.late_submission_penalty = _penalty(term, work, score) or None
        gradebook.db.commit()


def _as_stored(time: datetime | None) -> datetime | None:
    return time.astimezone(UTC).replace(tzinfo=None) if time else None


def _extension(term: Term, work: HandIn) -> timedelta | None:
    """A submission has room for one, so a group's shows the longest of its members'."""
    name, due = work.assignment, term.due.get(work.assignment)
    owners = term.people.owners(work)
    extended = [p for p in owners if term.adjustment(p, name, AdjustmentKind.EXTENSION)]
    deadlines = [deadline for person in extended if (deadline := term.deadline(person, name))]
    return elapsed(due, max(deadlines)) if due and deadlines else None


def _penalty(term: Term, work: HandIn, score: float) -> float:
    """A group's shows the part that all its members pay."""
    owners = term.people.owners(work)
    return min(penalty_of(term, work, lateness_of(term, p, work.assignment), score) for p in owners)
