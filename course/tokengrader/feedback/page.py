"""Draw one page: for a submission, or for one of its owners."""

from tokengrader.feedback.parts import graded_cells, parts_of
from tokengrader.notebooks.master import Role, role_of
from tokengrader.notebooks.rebuild import NOT_RUN_BY_STUDENT
from tokengrader.pages import render
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.persons import PersonResult
from tokengrader.results.scores import ScoredSubmission
from tokengrader.times import show_deadline


def submission_page(results: AssignmentResults, submission: ScoredSubmission) -> str:
    """Return the page for all who handed this in. A group's says nothing about any one member."""
    [owner, *_] = results.of_owners(submission)
    is_shared = results.term.people.is_shared(submission.work)
    return _page(results, submission, None if is_shared else owner)


def personal_page(results: AssignmentResults, result: PersonResult) -> str:
    """Return one person's page, with their own lateness and adjustments, even in a group."""
    return _page(results, result.submission, result)


def _page(
    results: AssignmentResults, submission: ScoredSubmission | None, result: PersonResult | None
) -> str:
    cells = graded_cells(submission.state) if submission else []
    others = [c for c in cells if role_of(c) is Role.OTHER and NOT_RUN_BY_STUDENT not in c.metadata]
    sender = submission and (results.term.people.group_of(submission.work) or submission.student)
    return render(
        "feedback.html",
        results=results,
        submission=submission,
        result=result,
        sender=sender,
        is_open=bool(submission and results.is_open(submission)),
        parts=parts_of(cells, submission) if submission else [],
        others=[c for c in others if c.cell_type == "code" or c.id.startswith("student-")],
        show_deadline=show_deadline,
    )
