"""The command that makes a lecture's slides."""

from pathlib import Path
from typing import Annotated

import typer

from tokengrader.cli.common import this_course


def slides(
    chapter: Annotated[
        str, typer.Argument(metavar="CHAPTER", help="The chapter's name, such as 02-bpe.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = Path("slides"),
) -> None:
    """Make a 50-minute lecture's slides from a lesson."""
    from tokengrader.slides.folder import write_deck

    path, lecture = write_deck(this_course().root, chapter, output)
    typer.echo(f"Wrote {path}: {len(lecture.main)} slides, about {lecture.minutes:.0f} minutes.")
    if lecture.spare:
        typer.echo(
            f'{len(lecture.spare)} more slides follow the last one, under "If there is time".'
        )
    typer.echo(
        "Open it in a browser. Press Space for the next slide, and S for the speaker's notes."
    )
