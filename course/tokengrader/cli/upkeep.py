"""The commands that compare: students' work with other work, and a course with the package."""

from typing import Annotated

import typer

from tokencourse.errors import CourseError
from tokengrader.cli.common import Assignment, this_course

CLUSTERS_SHOWN, NAMES_SHOWN = 10, 30  # in the terminal; the page has them all


def similar(assignment: Assignment) -> None:
    """Show submissions that match the solutions or each other. This changes no grade."""
    from tokencourse.files import write_atomically
    from tokengrader.pages import render
    from tokengrader.similar.matching import similar_work

    pairs, unread = similar_work(course := this_course(), assignment)
    page = render(
        "similar.html", assignment=assignment, pairs=pairs, unread=unread, shown=len(pairs)
    )
    output = course.path("autograded", ".") / f"{assignment}-similar.html"
    write_atomically(output, page.encode(errors="backslashreplace"))
    for students, matches_master in pairs.clusters[:CLUSTERS_SHOWN]:
        source = "the course's answer" if matches_master else "one another"
        names = ", ".join(students[:NAMES_SHOWN])
        if len(students) > NAMES_SHOWN:
            names += f" and {len(students) - NAMES_SHOWN} more"
        typer.echo(f"{len(students)} of {pairs.compared} match {source}: {names}")
    for student, problem in unread.items():
        typer.echo(f"Not compared: {student}: {problem}", err=True)
    typer.echo(f"Submissions: {len(course.students(assignment))}. Similar pairs: {len(pairs)}.")
    typer.echo(f"This is only advice, and changes no grade. Compare the answers in {output}")


def upgrade(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
) -> None:
    """Update the course folder with new chapters and corrections. Your edits and grades stay."""
    from tokengrader.course import upgrade
    from tokengrader.course.template import CARRY_MARKS

    changed, kept = upgrade.upgrade(this_course(upgrading=not dry_run), dry_run=dry_run)
    if not dry_run:
        _upgrade_gradebook()
    for name in changed:
        typer.echo(f"{'Would write' if dry_run else 'Wrote'} {name}")
    for edit in kept:
        typer.echo(f"Your edit stays: {edit}")
    typer.echo(f"Files that {'would change' if dry_run else 'changed'}: {len(changed)}.")
    if "carry_marks" not in this_course().config.Judge:
        typer.echo(
            "New courses let a function keep its points if it fails only by calling a wrong one. "
            f"To do so here, add `{CARRY_MARKS}` to nbgrader_config.py, and grade again. Scores "
            "can only rise."
        )


def _upgrade_gradebook() -> None:
    from tokengrader.grading.migration import upgrade_gradebook

    try:
        upgrade_gradebook(this_course())  # opened again, with its new configuration
    except CourseError as problem:
        typer.echo(f"Warning: `grade` will stop until this is fixed.\n{problem}", err=True)
