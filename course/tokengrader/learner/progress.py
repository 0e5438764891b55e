"""How far a learner has come, across work/."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tokencourse.errors import CourseError
from tokengrader.errors import NotGradable
from tokengrader.judge.limits import Limits
from tokengrader.learner.checking import check
from tokengrader.notebooks.master import Master
from tokengrader.notebooks.reading import read_cells
from tokengrader.notebooks.submission import effort
from tokengrader.stores.folder import Course


@dataclass(frozen=True)
class Step:
    """How far a learner is with one assignment, and what to do next."""

    assignment: str
    state: str
    advice: str = ""  # none is needed once it is complete

    @property
    def is_complete(self) -> bool:
        return not self.advice

    def __str__(self) -> str:
        return f"{self.assignment:<20} {self.state}"


def survey(course: Course, sandboxed: bool) -> Iterator[Step]:
    """Yield the state of each assignment in work/. Those that were started are graded."""
    work = course.root / "work"
    if not work.is_dir():
        raise CourseError(
            f"There is no folder {work}. Run `tokencourse lab` to make it, or give the path of a "
            "notebook to check."
        )
    for master in map(course.master, course.assignments()):
        path = Path(os.path.relpath(work / master.assignment / master.path.name))
        try:
            yield _step(path, master, course, sandboxed)
        except NotGradable as problem:
            advice = f"restore {path}, or move it away and run `tokencourse lab`."
            yield Step(master.assignment, f"cannot be read: {problem.for_its_author}", advice)


def what_next(steps: list[Step]) -> str:
    """Return the advice for the first assignment that is not complete."""
    advice = next((step.advice for step in steps if step.advice), "")
    return f"Next: {advice}" if advice else "You have earned every autograded point of the course."


def _step(path: Path, master: Master, course: Course, sandboxed: bool) -> Step:
    name, limits = master.assignment, Limits(config=course.config)
    if not path.is_file():
        return Step(name, "not in work/", f"run `tokencourse lab`, which makes {path}.")
    if effort(read_cells(path, limits.notebook_mb), master) == (0, 0):
        return Step(name, "not started", f"read course/lessons/{name}.ipynb, then open {path}.")
    result = check(path, course, sandboxed)
    if result.is_complete:
        return Step(name, f"{result.score}, done")
    advice = f"work on {result.unfinished[0]}. `tokengrader check {path}` gives the details."
    return Step(name, f"{result.score}, {len(result.unfinished)} to go", advice)
