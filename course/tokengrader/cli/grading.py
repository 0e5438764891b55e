"""The command that grades a class."""

from typing import TYPE_CHECKING, Annotated

import typer

from tokencourse.errors import CourseError
from tokengrader.cli.common import Assignment, this_course

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course


def grade(
    assignment: Assignment,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=60, help="How many to grade at a time. Default: one per core."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also grade unchanged submissions again.")
    ] = False,
    no_sandbox: Annotated[
        bool,
        typer.Option(
            "--no-sandbox",
            help="Run students' code without a sandbox. It can then do whatever you can.",
        ),
    ] = False,
) -> None:
    """Grade the work in submitted/, and write the feedback. Safe to run again.

    The results go to autograded/, feedback/ and the gradebook.
    """
    course = this_course()
    if no_sandbox:
        course.config.Judge.sandbox = False
    grade_and_show(course, assignment, jobs, force)


def grade_and_show(course: "Course", assignment: str, jobs: int | None, force: bool) -> None:
    """Grade an assignment, and print the class's results. Raise if the grader had an error."""
    from tokengrader.cli import tables
    from tokengrader.grading import batch
    from tokengrader.stores.records import Status

    try:
        result = batch.grade(course, assignment, jobs=jobs, force=force, track=tables.track)
    except KeyboardInterrupt:
        typer.echo("Stopped. Run the same command to grade the rest.", err=True)
        raise typer.Exit(130) from None
    tables.show_class(result.results, len(result.graded_now))
    typer.echo(f"Autograded notebooks: {course.path('autograded', assignment, 'STUDENT')}")
    typer.echo(f"HTML feedback:        {course.path('feedback', assignment, 'STUDENT')}")
    if faults := sum(each.status is Status.FAULT for each in result.results.submissions):
        raise CourseError(
            f"Submissions without a grade because of the grader errors above: {faults}. Fix those "
            "errors, and run this command again."
        )
