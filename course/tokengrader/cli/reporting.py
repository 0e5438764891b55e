"""The command that shows a class at a glance."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokengrader.cli.common import Assignment, this_course

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course


def report(
    assignment: Assignment,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: a page in autograded/."),
    ] = None,
) -> None:
    """Write one HTML page: scores, hard exercises, common mistakes and who needs attention."""
    report_and_show(this_course(), assignment, output)


def report_and_show(course: "Course", assignment: str, output: Path | None = None) -> None:
    from tokengrader.grading.feedback import write_feedback
    from tokengrader.grading.results import read_results
    from tokengrader.report.page import write_report

    results = read_results(course, assignment)
    # autograded/ is kept out of git, as a page of names and grades must be.
    output = output or course.path("autograded", ".") / f"{assignment}-report.html"
    write_report(results, output, course)
    write_feedback(results)
    typer.echo(f"Class report:         {output}")
    for warning in results.warnings:
        typer.echo(f"Warning: {warning}", err=True)
