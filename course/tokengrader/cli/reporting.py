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
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The HTML file to write. Default: one in autograded/.",
        ),
    ] = None,
) -> None:
    """Write one HTML page: scores, hard exercises, common mistakes and who needs attention."""
    report_and_show(this_course(), assignment, output)


def report_and_show(course: "Course", assignment: str, output: Path | None = None) -> None:
    """Write the class report, bring the feedback pages up to date, and print the report's path."""
    from tokengrader.cli.tables import show_advice
    from tokengrader.feedback.folder import writing_feedback
    from tokengrader.report.page import write_report
    from tokengrader.results.assignments import read_results

    results = read_results(course, assignment)
    # autograded/ is kept out of git, as a page of names and grades must be.
    output = output or course.path("autograded", ".") / f"{assignment}-report.html"
    with writing_feedback(results):
        write_report(course, results, output)
    typer.echo(f"Class report:         {output}")
    show_advice(results)
