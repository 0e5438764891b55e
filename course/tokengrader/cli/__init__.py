"""The staff's command line. Each command imports what it needs, so that --help is quick."""

import sys
from collections.abc import Callable

from tokencourse.terminal import new_app, run
from tokengrader.cli import (
    demo,
    gradescope,
    grading,
    learning,
    lms,
    marking,
    releasing,
    reporting,
    slides,
    teaching,
    upkeep,
)
from tokengrader.startup import restart_in_utf8_mode, start_quickly

app = new_app(
    "Release and grade the tokenization course. Run these commands in your course folder. "
    "`tokengrader COMMAND --help` explains each one."
)
groups: dict[str, list[Callable[..., None]]] = {
    "Prepare": [
        releasing.init,
        releasing.release,
        releasing.bundle,
        releasing.site,
        gradescope.gradescope,
        upkeep.upgrade,
    ],
    "Teach": [slides.slides, teaching.quiz, teaching.excerpt],
    "Grade": [lms.collect, grading.grade, reporting.report, upkeep.similar],
    "Hand back": [lms.export, marking.feedback],
    "Learn and try": [learning.check, learning.answer, demo.demo],
}
for title, commands in groups.items():
    for command in commands:
        app.command(rich_help_panel=title)(command)
app.add_typer(marking.marks, name="marks", rich_help_panel="Grade")


def main() -> None:
    """Run the command line. A gradebook that cannot be used gives a message, not a traceback."""
    restart_in_utf8_mode()
    start_quickly()
    try:
        run(app)
    except Exception as error:
        from sqlalchemy.exc import DBAPIError

        if not isinstance(error, DBAPIError):
            raise
        sys.exit(
            f"Error: the gradebook cannot be used ({error.orig}). Check the free disk space and "
            "the file's permissions. If gradebook.db is damaged, restore it from your backup."
        )
