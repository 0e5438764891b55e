"""Commands that make a quiz, or a shorter assignment."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tokengrader.cli.common import Assignment, this_course

MAX_VARIANTS = 1000
NEXT_STEPS = {
    "paper": "Open them in a browser, and print on one side of the paper.",
    "canvas": "Import it as a QTI .zip file. Students see no answers until you allow that.",
    "moodle": "Import it into the question bank, and add a random question from each category.",
}


def quiz(
    chapters: Annotated[list[str], typer.Argument(metavar="CHAPTER...", help="Such as 02-bpe.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="Where to write: a folder for paper, or a file for an LMS."
        ),
    ],
    to: Annotated[
        Literal["paper", "canvas", "moodle"],
        typer.Option(help="Where students will take the quiz."),
    ] = "paper",
    variants: Annotated[
        int,
        typer.Option(
            min=1,
            max=MAX_VARIANTS,
            help="How many variants of each question. On paper: how many sheets.",
        ),
    ] = 20,
    questions: Annotated[
        int | None, typer.Option(min=1, help="How many questions to use. Default: all.")
    ] = None,
    sitting: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="A name for this exam, such as resit. Each name gives new variants.",
        ),
    ] = "",
) -> None:
    """Write a quiz in which each student gets different numbers."""
    from tokengrader.quiz.drawing import draw_quiz
    from tokengrader.quiz.files import Target, write_quiz

    course = this_course()
    drawn = draw_quiz(course, chapters, variants, questions, sitting)
    files = write_quiz(course, drawn, Target(to), output)
    typer.echo(f"Questions: {len(drawn.variants)}. Variants of each: {variants}.")
    typer.echo(f"Wrote {' and '.join(map(str, files))}. {NEXT_STEPS[to]}")


def excerpt(
    assignment: Assignment,
    only: Annotated[
        str, typer.Option(metavar="NAMES", help="The exercises to keep, separated by commas.")
    ],
    name: Annotated[
        str,
        typer.Option("--name", metavar="NAME", help="The new assignment's name, such as 20-short."),
    ],
) -> None:
    """Write a shorter assignment with some of the exercises."""
    from tokengrader.course.excerpt import write_excerpt

    path, given = write_excerpt(this_course(), assignment, only.replace(",", " ").split(), name)
    typer.echo(f"Wrote {path}. Read its text, and then run `tokengrader release {name}`.")
    if given:
        typer.echo(
            f"It gives the solution of {', '.join(given)}, so students must not get "
            f'{assignment} too. Add c.Bundle.held_back = ["{assignment}"] to nbgrader_config.py.'
        )
