"""What the commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokencourse.files import enclosing_folder

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course

Assignment = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="The assignment's name, such as 02-bpe.")
]


def this_course(*, upgrading: bool = False) -> "Course":
    """Open the course that the working directory is in."""
    from tokengrader.stores.folder import CONFIG_FILE, Course

    return Course.open(enclosing_folder(Path(), CONFIG_FILE) or Path.cwd(), upgrading=upgrading)


def sandbox_if_possible() -> bool:
    """Return whether there is a sandbox, and print why if there is none.

    Use this only for the user's own code, which may run without one.
    """
    from tokengrader.judge.sandbox import sandbox_problem

    if problem := sandbox_problem():
        typer.echo(
            f"Running without a sandbox, which is fine for your own code. The reason: {problem}"
        )
    return not problem


def show_rows(titles: list[str], rows: Iterable[Iterable[str]]) -> None:
    """Print a table of text, unless it has no rows."""
    from rich.table import Column

    from tokencourse.checks.explain import printable
    from tokengrader.cli.tables import show_table

    if safe := [[printable(cell, len(cell)) for cell in row] for row in rows]:
        show_table([Column(title, overflow="fold") for title in titles], safe)
