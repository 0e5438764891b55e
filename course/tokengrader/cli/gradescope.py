"""The command that prepares grading on Gradescope."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option, echo

from tokengrader.cli.common import Assignment, this_course

Visibility = Literal["after_published", "after_due_date", "visible", "hidden"]


def gradescope(
    assignment: Assignment,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE.zip", help="The zip to write.")
    ] = Path("autograder.zip"),
    hidden: Annotated[
        Visibility, Option(help="When students see the hidden tests.")
    ] = "after_published",
    minutes: Annotated[int, Option(min=10, help="The time limit set on Gradescope.")] = 10,
    megabytes: Annotated[int, Option(min=768, help="The memory set on Gradescope.")] = 768,
) -> None:
    """Write an assignment's autograder for Gradescope. It holds the solutions and the secret."""
    from tokengrader.gradescope.archive import write_autograder
    from tokengrader.gradescope.points import what_cannot_apply
    from tokengrader.policy.settings import read_policy

    course = this_course()
    write_autograder(
        course, assignment, output, hidden=hidden, minutes=minutes, megabytes=megabytes
    )
    echo(f"Wrote {output}. It holds the solutions and the course secret: keep it from students.")
    for part in what_cannot_apply(course, read_policy(course)):
        echo(f"Warning: Gradescope cannot apply {part}", err=True)
