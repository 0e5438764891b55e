"""Which assignments and lessons go into a bundle or a site."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokencourse.workspace import LESSONS
from tokengrader.policy.configuration import check_names, line_of
from tokengrader.stores.folder import Course


class Selection(NamedTuple):
    """The names of the assignments and lessons to hand out."""

    assignments: list[str]
    lessons: list[str]


def select(course: Course, named: Sequence[str]) -> Selection:
    """Return the named chapters, or else all but the assignments that are held back."""
    held = _held_back(course)
    for name in (name for name in named if name in held):
        raise CourseError(
            f"{name} is held back. To hand it out, remove it from c.Bundle.held_back in "
            "nbgrader_config.py."
        )
    assignments = list(named) or [name for name in course.assignments() if name not in held]
    if not assignments:
        raise CourseError(
            "There is no assignment to hand out. Remove one from c.Bundle.held_back in "
            "nbgrader_config.py."
        )
    # An excerpt has the lesson of the assignment that it was made from.
    titles = "".join(course.master(name).notebook.cells[0].source for name in assignments)
    wanted = {*assignments, *re.findall(r"\[the lesson\]\([^)]*/([\w-]+)\.ipynb", titles)}
    lessons = sorted(path.stem for path in (course.root / LESSONS).glob("*.ipynb"))
    return Selection(assignments, [name for name in lessons if name in wanted or not named])


def _held_back(course: Course) -> list[str]:
    """A slip here would hand the assignment out, so anything unclear is refused."""
    check_names(course)
    held, known = course.config.get("Bundle", {}).get("held_back", []), course.assignments()
    if not isinstance(held, list | tuple | set) or any(name not in known for name in held):
        raise CourseError(
            f"{line_of(course, 'Bundle', 'held_back')}: c.Bundle.held_back must be a list of "
            f"assignments, as in c.Bundle.held_back = ['02-bpe']. Choose from: {', '.join(known)}."
        )
    return list(held)
