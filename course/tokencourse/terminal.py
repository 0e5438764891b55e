"""What the two command lines share."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from tokencourse.errors import CourseError


def new_app(description: str) -> typer.Typer:
    """Return a command line that has `--version`, and shows its help when given no arguments."""
    app = typer.Typer(
        help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )

    @app.callback()
    def options(
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, help="Show the version.")
        ] = False,
    ) -> None:
        pass

    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"tokencourse {version('tokencourse')}")
        raise typer.Exit


def run(app: typer.Typer) -> None:
    """Run a command line, turning the errors that people can fix into one message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What the terminal cannot show becomes an escape, which Python reads back the same.
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except CourseError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {_explain(error)}")


def _explain(error: OSError) -> str:
    """Return the system's error in plain words, with what to do."""
    path = error.filename2 or error.filename  # a failed rename names its target second
    if path and isinstance(error, IsADirectoryError):
        return f"{path} is a folder, but a file is needed. Choose another name."
    if path and isinstance(error, FileExistsError) and Path(path).is_file():
        return f"{path} is a file, but a folder is needed. Choose another name."
    cause = f"{path}: {error.strerror}" if path else error.strerror or error
    return f"{cause}. Check the path, its permissions and the free disk space."
