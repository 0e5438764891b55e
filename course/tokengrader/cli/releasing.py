"""Commands that prepare a course."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokencourse.errors import CourseError
from tokengrader.cli.common import this_course

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course

Assignments = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ASSIGNMENT]...", help="Such as 02-bpe. Default: all of them."),
]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    old: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="OLD",
            help="Last year's course folder. Its edits and policy are copied.",
        ),
    ] = None,
) -> None:
    """Make a new course folder, with its own secret for the hidden tests."""
    from tokengrader.course import next_year, template
    from tokengrader.stores.folder import Course

    if old:
        course, disabled = next_year.init_from(Course.open(old), folder)
        typer.echo(
            "Copied: assignments, lessons, questions, settings, and any .py file at the top."
        )
        if disabled:
            typer.echo(
                "Set these again in nbgrader_config.py, where last year's values are commented "
                f"out: {', '.join(disabled)}."
            )
    else:
        course = template.init(folder)
    typer.echo(f"{course.root} is ready, with {len(course.assignments())} assignments.")
    typer.echo(
        "Next: change to that folder, and run `tokengrader bundle` to make the students' zip."
    )
    if "[" in str(course.root):
        typer.echo(
            "Note: nbgrader's Formgrader finds no files if a path has [ ] in it. To mark there, "
            "rename the folder."
        )


def release(
    assignments: Assignments = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if release/ is out of date.")
    ] = False,
) -> None:
    """Make the students' notebooks in release/ from the master notebooks in source/.

    Each master is tested first: its solution must earn every point, and a blank notebook none.
    """
    from tokengrader.course import release as releases
    from tokengrader.course.template import is_as_shipped

    course = this_course()
    assignments = assignments or course.assignments()
    if not assignments:
        raise CourseError(
            f"{course.path('source', '.')} holds no assignment. Restore that folder from your "
            "backup."
        )
    if not check:
        typer.echo("Testing each new or changed assignment with its solution and a blank notebook.")
        for name in releases.release(course, assignments, verified=True):
            typer.echo(f"Released {name}")
    else:
        own = [name for name in assignments if not is_as_shipped(course, name)]
        if stale := ", ".join(releases.stale(course, assignments, practice=own)):
            raise CourseError(f"release/ is out of date for {stale}. Run `tokengrader release`.")
    _list_extra_files(course, assignments)
    typer.echo("release/ is up to date.")


def _list_extra_files(course: "Course", assignments: list[str]) -> None:
    from tokengrader.course.release import extra_files

    files = [Path(name, file) for name in assignments for file in extra_files(course, name)]
    if files:
        typer.echo("Students also get these files:")
        for file in files:
            typer.echo(f"  {file.as_posix()}")
        typer.echo(
            "If students should not get one, move it out of source/ and run `tokengrader release`."
        )


def bundle(
    assignments: Assignments = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.zip", help="The zip to write.")
    ] = Path("tokencourse-students.zip"),
    practice: Annotated[bool, typer.Option(help="Include the practice cases.")] = True,
    address: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="The web address where you will put the zip. Colab fetches it from there.",
        ),
    ] = "",
) -> None:
    """Write the zip to give to students: lessons and assignments, with no solutions."""
    from tokengrader.course.bundle import write_bundle
    from tokengrader.course.selection import select

    course = this_course()
    chosen = select(course, assignments or [])
    address = address or course.config.Bundle.get("address", "")
    write_bundle(course, assignments or [], output, practice=practice, address=address)
    _list_extra_files(course, chosen.assignments)
    typer.echo(f"Wrote {output}, with {', '.join(chosen.assignments)}.")


def site(
    assignments: Assignments = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")
    ] = Path("site"),
    practice: Annotated[bool, typer.Option(help="Include the practice cases.")] = True,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then serve the site, to this computer only.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --serve.")] = 8000,
) -> None:
    """Build a static website on which students can read the lessons and solve the exercises."""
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
