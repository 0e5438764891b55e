"""Grade a class: whoever is not yet graded against today's tests, then the feedback."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from tokencourse.errors import CourseError
from tokengrader.course.release import register
from tokengrader.feedback.folder import write_feedback
from tokengrader.grading import job
from tokengrader.grading.migration import protect_marks
from tokengrader.grading.plugins import Judge
from tokengrader.grading.pool import cores, run_jobs
from tokengrader.judge.marking import rehearse
from tokengrader.judge.sandbox import require_sandbox
from tokengrader.policy.screens import update_screens
from tokengrader.policy.term import read_term
from tokengrader.results.assignments import AssignmentResults, read_results, require_submissions
from tokengrader.results.submissions import SubmissionState, read_states
from tokengrader.stores.folder import CONFIG_FILE, Course
from tokengrader.stores.records import Status

# Wraps a stream of steps, given its description and length, to show progress.
Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
KILLED = "The grading process was killed. Is the machine short of memory? Try fewer --jobs."
JUDGE_SETTINGS = {
    "Autograde.exporter_class": "tokengrader.grading.plugins.SubmissionExporter",
    "Autograde.sanitize_preprocessors": "tokengrader.grading.plugins.Rebuild",
    "Autograde.autograde_preprocessors": "tokengrader.grading.plugins.Judge",
    "GenerateFeedback.exporter_class": "tokengrader.grading.feedback.FeedbackExporter",
}


class Batch(NamedTuple):
    """The students who were graded in this run, and the results of the whole class."""

    graded_now: list[str]
    results: AssignmentResults


def grade(
    course: Course,
    assignment: str,
    *,
    jobs: int | None = None,
    force: bool = False,
    track: Track = lambda steps, *_: steps,
) -> Batch:
    """Grade the submissions that are new or out of date, and write everybody's feedback.

    With `force`, grade them all. `jobs` is the number of processes, by default one for each core.
    """
    _check_ready(course, assignment)
    with course.lock(assignment):
        protect_marks(course, assignment)
        register(course, course.master(assignment))
        read_term(course)  # a mistake in the policy should not wait until the class is graded
        states = read_states(course, assignment)
        due = [student for student, state in states.items() if force or _is_due(state)]
        tasks = [partial(_grade_one, course, assignment, student) for student in due]
        for number, survived in track(run_jobs(tasks, jobs or cores()), "Grading", len(due)):
            if not survived:
                job.leave_ungraded(course, assignment, due[number], Status.FAULT, KILLED)
        return Batch(due, publish(course, assignment))


def publish(course: Course, assignment: str) -> AssignmentResults:
    """Bring nbgrader's screens and the feedback pages up to date. The caller holds the lock."""
    results = read_results(course, assignment)
    update_screens(course, results.term, assignment)
    write_feedback(results)
    return results


def _check_ready(course: Course, assignment: str) -> None:
    course.master(assignment)
    for setting, value in JUDGE_SETTINGS.items():
        section, name = setting.split(".")
        if value not in str(course.config[section].get(name)):
            raise CourseError(
                f"The judge is switched off, so students' code would not run safely: c.{setting} "
                f"in {CONFIG_FILE} must name {value}. Restore that line. To see a correct file, "
                "make a new course with `tokengrader init DIR`."
            )
    require_submissions(course, assignment)
    if Judge(config=course.config).sandbox:
        require_sandbox(preload=True)  # now, so that it is done beside our own preparations


def _is_due(state: SubmissionState) -> bool:
    return state.is_outdated or not (state.marks or state.record.status is Status.NOT_GRADABLE)


def _grade_one(course: Course, assignment: str, student: str) -> None:
    rehearse(course.master(assignment))  # a fault here ends the batch, with nothing changed
    job.autograde(course, assignment, student)
