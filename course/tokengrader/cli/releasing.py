"""Commands that prepare a course."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokencourse.errors import CourseError
from tokengrader.cli.common import this_course

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    old: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="Keep last year's edits and policy."),
    ] = None,
) -> None:
    """Make a new course folder, with a secret of its own."""
    from tokengrader.course import next_year, template
    from tokengrader.stores.folder import Course

    if old:
        course, disabled = next_year.init_from(Course.open(old), folder)
        typer.echo(
            "Copied: assignments, lessons, questions, settings, and any .py file at the top."
        )
        if disabled:
            typer.echo(f"Set these again in nbgrader_config.py: {', '.join(disabled)}.")
    else:
        course = template.init(folder)
    typer.echo(f"{course.root} is ready, with {len(course.assignments())} assignments.")
    typer.echo("Change to it, and run `tokengrader bundle` to make the students' zip.")
    if "[" in str(course.root):
        typer.echo(
            "Note: nbgrader's own screens find no files in a path with [ ]. Rename it to mark."
        )


def release(
    assignments: Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...")] = None,
    check: Annotated[bool, typer.Option("--check", help="Change nothing; fail if stale.")] = False,
) -> None:
    """Generate release/ from source/, for all assignments unless some are named.

    Each master's solution must earn every point, and a blank notebook none.
    """
    from tokengrader.course import release as releases
    from tokengrader.course.template import is_as_shipped

    course = this_course()
    assignments = assignments or course.assignments()
    if not assignments:
        raise CourseError(f"{course.path('source', '.')} holds no assignment. Restore it.")
    if not check:
        typer.echo("Grading the solution and a blank of each new or changed assignment.")
        for name in releases.release(course, assignments, verified=True):
            typer.echo(f"Released {name}")
    else:
        own = [name for name in assignments if not is_as_shipped(course, name)]
        if stale := ", ".join(releases.stale(course, assignments, practice=own)):
            raise CourseError(f"release/ is stale for {stale}. Run `tokengrader release`.")
    _list_extra_files(course, assignments)
    typer.echo("release/ is up to date.")


def _list_extra_files(course: "Course", assignments: list[str]) -> None:
    from tokengrader.course.release import extra_files

    files = [Path(name, file) for name in assignments for file in extra_files(course, name)]
    if files:
        typer.echo("Students also get these files:")
        for file in files:
            typer.echo(f"  {file.as_posix()}")
        typer.echo("To keep one back, move it out of source/ and run `tokengrader release`.")


def bundle(
    assignments: Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...")] = None,
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("tokencourse-students.zip"),
    practice: Annotated[bool, typer.Option(help="Include the practice cases.")] = True,
    address: Annotated[
        str, typer.Option(metavar="URL", help="Where you will put the zip, for Colab to fetch.")
    ] = "",
) -> None:
    """Write the students' zip, of all chapters unless some are named."""
    from tokengrader.course.bundle import write_bundle
    from tokengrader.course.selection import select

    course = this_course()
    chosen = select(course, assignments or [])
    address = address or course.config.Bundle.get("address", "")
    write_bundle(course, assignments or [], output, practice=practice, address=address)
    _list_extra_files(course, chosen.assignments)
    typer.echo(f"Wrote {output}, with {', '.join(chosen.assignments)}.")


def site(
    assignments: Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR")] = Path("site"),
    practice: Annotated[bool, typer.Option(help="Include the practice cases.")] = True,
    serve: Annotated[bool, typer.Option("--serve", help="Then serve it, to this machine.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --serve.")] = 8000,
) -> None:
    """Build a static site on which the exercises can be solved, of all chapters unless named."""
    from tokengrader.course.selection import select
    from tokengrader.course.site import local_server, write_site

    course = this_course()
    chosen = select(course, assignments or [])
    with local_server(output, port) if serve else nullcontext() as server:
        typer.echo("Building the site.")
        for line in write_site(course, assignments or [], output, practice=practice):
            typer.echo(line)
        _list_extra_files(course, chosen.assignments)
        typer.echo(f"Wrote {output}, which any static host can serve.")
        if server:
            typer.echo(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl+C stops the server).")
            with suppress(KeyboardInterrupt):
                server.serve_forever()
