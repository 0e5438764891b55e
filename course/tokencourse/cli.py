"""The learner's command line."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from tokencourse import workspace
from tokencourse.data import MANIFEST, DataError, data_dir, fetch
from tokencourse.data.folder import State, item_state
from tokencourse.data.items import megabytes
from tokencourse.data.store import find_item
from tokencourse.terminal import new_app, run

app = new_app("Set up and open the tokenization course.")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context) -> None:
    """Make your own copies of the notebooks, and open JupyterLab.

    Any other option, such as --port, is passed on to JupyterLab.
    """
    root = workspace.course_folder(Path.cwd())
    for note in chain(workspace.copy_lessons(root), workspace.copy_assignments(root)):
        typer.echo(note)
    workspace.open_lab(root, context.args, workspace.prepare_contents(root))


@app.command()
def data(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help=f"Any of: {', '.join(MANIFEST)}."),
    ] = None,
) -> None:
    """Download the course's data now, so that you can work offline.

    With no names, it fetches everything except o200k_base and gpt2-rest.
    """
    is_everything = not names
    names = names or [item.name for item in MANIFEST.values() if not item.on_request]
    items = [find_item(name) for name in names]  # a misspelt name fails before any download
    failed = []
    for item in items:
        try:
            fetch(item.name, rehash=True)
        except DataError as error:
            if len(items) == 1:
                raise
            # The others may come from elsewhere, so go on.
            typer.echo(error, err=True)
            failed.append(item.name)
        else:
            typer.echo(f"ready  {item.name:<15} {megabytes(item.size):>9}  {item.title}")
    if failed:
        raise DataError(f"Not fetched: {', '.join(failed)}. The messages above say what to do.")
    typer.echo(f"The data is in {data_dir()}")
    for item in MANIFEST.values():
        if is_everything and item.lesson and item_state(item) is not State.READY:
            command = f"`tokencourse data {item.name}` ({megabytes(item.size)})"
            typer.echo(f"To run the lesson {item.lesson} offline, also run {command}.")


@app.command()
def doctor() -> None:
    """Check the installation and the data, and say how to fix what is wrong."""
    from tokencourse.doctor import Level, examine

    colours = {Level.OK: "green", Level.NOTICE: "yellow", Level.FAILED: "red"}
    failures = 0
    for finding in examine():
        level = typer.style(f"{finding.level:<7}", fg=colours[finding.level])
        typer.echo(f"{level}{finding.subject:<16} {finding.detail}")
        if finding.cure:
            typer.echo(f"{'':<24}{finding.cure}")
        failures += finding.level is Level.FAILED
    if failures:
        typer.echo(f"\n{failures} to fix. See the lines marked `failed` above.")
        raise typer.Exit(1)
    typer.echo("\nNothing needs fixing.")


def main() -> None:
    run(app)
