"""Bring what an earlier release stored up to date, before grading replaces the evidence for it."""

from nbgrader import api

from tokengrader.policy.screens import update_screens
from tokengrader.policy.term import read_term
from tokengrader.results.untied_marks import tie_in_memory
from tokengrader.stores.fingerprint import submission_hashes
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import SubmissionMarks, read_marks, submitted_notebooks
from tokengrader.stores.history import create_table, write_history
from tokengrader.stores.safeguards import require_stores


def upgrade_gradebook(course: Course) -> None:
    """Tie older marks to their answers, and enter the dates, for every graded assignment."""
    term = read_term(course)
    for assignment in filter(course.has_graded_work, course.assignments()):
        with course.lock(assignment):
            protect_marks(course, assignment)
            update_screens(course, term, assignment)


def protect_marks(course: Course, assignment: str, student: str | None = None) -> None:
    """Stop if the gradebook or the secret is lost, and tie any older marks to their answers."""
    require_stores(course, assignment)
    master, changed = course.master(assignment), {}
    for name, marks in read_marks(course, assignment, student).items():
        is_newly_tied = tie_in_memory(course, master, name, marks)
        if _renew_hash(course, assignment, name, marks) or is_newly_tied:
            changed[marks.id] = marks, is_newly_tied
    with course.gradebook() as gradebook:
        create_table(gradebook.db)
        for notebook in submitted_notebooks(gradebook.db, assignment, student).all():
            if notebook.id in changed:
                marks, is_newly_tied = changed[notebook.id]
                write_history(gradebook.db, notebook.id, marks.history)
                if is_newly_tied:
                    _clear_marks_set_aside(notebook, marks)
        gradebook.db.commit()


def _renew_hash(course: Course, assignment: str, student: str, marks: SubmissionMarks) -> bool:
    folders = (course.path(step, assignment, student) for step in ("submitted", "autograded"))
    current, *older = submission_hashes(*folders)
    is_older = marks.history.submission != current and marks.history.submission in older
    if is_older:
        marks.history.submission = current
    return is_older


def _clear_marks_set_aside(notebook: api.SubmittedNotebook, marks: SubmissionMarks) -> None:
    set_aside = {mark.cell for mark in marks.history.earlier}
    for grade in (grade for grade in notebook.grades if grade.name in marks.history.waiting):
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = None, None, True
    for comment in (comment for comment in notebook.comments if comment.name in set_aside):
        comment.manual_comment = None
