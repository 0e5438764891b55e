"""Commands for someone who learns alone."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokengrader.cli.common import Assignment, sandbox_if_possible

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course


def check(
    notebook: Annotated[
        Path | None,
        typer.Argument(
            metavar="[NOTEBOOK]",
            help="A file, a folder, or a name such as 02-bpe. Default: all of work/.",
        ),
    ] = None,
) -> None:
    """Run all the tests on your own notebook, and show your points.

    The exit status is 0 only if every test passes.
    """
    from tokengrader.learner import checking, progress

    course = checking.course_around(notebook.parent if notebook else Path.cwd())
    sandboxed = sandbox_if_possible()
    if notebook:
        result = checking.check(_find_notebook(notebook, course), course, sandboxed)
        typer.echo(result)
        raise typer.Exit(0 if result.is_complete else 1)
    steps = []
    for step in progress.survey(course, sandboxed):
        typer.echo(step)
        steps.append(step)
    typer.echo(f"\n{progress.what_next(steps)}")
    raise typer.Exit(0 if all(step.is_complete for step in steps) else 1)


def _find_notebook(path: Path, course: "Course") -> Path:
    """Return the notebook with the most answers, if `path` names an assignment or a folder."""
    from tokencourse.errors import CourseError
    from tokengrader.errors import NotGradable
    from tokengrader.judge.limits import Limits
    from tokengrader.notebooks.reading import read_cells
    from tokengrader.notebooks.submission import effort, likeliest

    if str(path) in course.assignments():
        path = course.root / "work" / path
    elif not path.is_dir():
        return path
    masters = [course.master(name) for name in course.assignments()]
    named = [master for master in masters if master.assignment == path.resolve().name]
    efforts = {}
    for file in sorted(path.glob("[!.]*.ipynb")):
        try:
            cells = read_cells(file, Limits(config=course.config).notebook_mb)
        except NotGradable as problem:
            typer.echo(f"Skipped: {problem.for_its_author}")
            continue
        if (master := likeliest(cells, masters)) and master in (named or masters):
            efforts[file] = effort(cells, master)
    if not efforts:
        raise CourseError(
            f"{path} has no notebook to check. Run `tokencourse lab`, which puts the assignments "
            "in work/."
        )
    chosen = max(efforts, key=efforts.__getitem__)
    typer.echo(f"Checking {chosen}")
    return chosen


def answer(assignment: Assignment) -> None:
    """Show the model answer to each written question, and its marking points."""
    from rich.console import Console
    from rich.markdown import Markdown

    from tokengrader.learner.checking import course_around
    from tokengrader.notebooks.master import Role

    for cell in course_around(Path.cwd()).master(assignment).cells(Role.WRITTEN):
        Console().print(Markdown(cell.source), "")
