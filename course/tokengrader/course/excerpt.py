"""Add an excerpt to a course, if it grades as it should."""

import re
import shutil
from pathlib import Path

import nbformat

from tokencourse.errors import CourseError
from tokengrader.course.verify import verify
from tokengrader.notebooks.excerpt import excerpt_of, file_name
from tokengrader.stores.folder import Course


def write_excerpt(
    course: Course, assignment: str, only: list[str], name: str
) -> tuple[Path, list[str]]:
    """Add an assignment called `name` that has only some of another's exercises.

    Return its master's path, and the exercises whose solutions it gives.
    """
    if not re.fullmatch(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", name):
        raise CourseError(
            f"{name!r} cannot be the name of an assignment. Use letters, digits and hyphens."
        )
    master, folder = course.master(assignment), course.path("source", name)
    if name.lower() in [path.name.lower() for path in folder.parent.iterdir()]:
        raise CourseError(f"{folder} exists. Choose another name.")
    notebook, given = excerpt_of(master, only, name)
    shutil.copytree(master.path.parent, folder, ignore=shutil.ignore_patterns("*.ipynb", ".*"))
    try:
        nbformat.write(notebook, folder / file_name(name))
        verify(course, name)
    except BaseException as error:
        shutil.rmtree(folder)
        if not isinstance(error, CourseError):
            raise
        cause = str(error).partition("\n")[2] or error
        raise CourseError(
            f"Nothing was written, since these exercises do not work without the others:\n{cause}\n"
            "Or name more exercises in --only."
        ) from None
    return folder / file_name(name), given
