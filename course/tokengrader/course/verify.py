"""Grade a master's own solution and a blank, to find a fault before any student does."""

from contextlib import chdir, suppress

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.judge.limits import Limits
from tokengrader.judge.marking import CellScore
from tokengrader.judge.process import Confinement
from tokengrader.judge.sandbox import sandbox_problem
from tokengrader.judge.trial import judge
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Master
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild
from tokengrader.notebooks.undefined import undefined_names
from tokengrader.stores.fingerprint import digest, grader_hash, tests_hash
from tokengrader.stores.folder import Course


def verify(course: Course, assignment: str) -> None:
    """Raise `CourseError` unless the solution earns every point and the blank earns none.

    No cell may use a name that the notebook does not define. A pass is remembered until the
    master's code or points, the limits or the grader change.
    """
    master, limits = course.master(assignment), Limits(config=course.config)
    sandboxed = course.config.Judge.get("sandbox", True) and not sandbox_problem()
    passed = course.path("autograded", ".") / f".{assignment}.verified"
    code = [cell.source for cell in master.notebook.cells if cell.cell_type == "code"]
    with chdir(course.root):  # where the course secret is
        state = digest(
            code, sandboxed, tests_hash(master, course.config), grader_hash(master)
        ).encode()
        with suppress(OSError):
            if passed.read_bytes() == state:
                return
        try:
            confinement = Confinement(limits, sandboxed, course.root)
            fault = _first_fault(master, confinement) or _undefined_names(master)
        except CourseError as error:  # a broken test, or missing data
            fault = str(error)
    if fault:
        raise CourseError(f"{assignment} was not released, and release/ is as it was.\n{fault}")
    write_atomically(passed, state)


def _undefined_names(master: Master) -> str:
    """Return the cause and the cure, if right answers would still leave a cell that fails."""
    lines = [
        f"Cell {number}, which begins `{source.strip().splitlines()[0]}`, uses {', '.join(names)}."
        for number, source, names in undefined_names(Draft(master).solve().notebook)
    ]
    if not lines:
        return ""
    cause = "Even with right answers, students would get a NameError:"
    cure = f"In {master.path}, define those names in an earlier cell, or delete what uses them."
    return "\n".join([cause, *lines, cure])


def _first_fault(master: Master, confinement: Confinement) -> str:
    """Return the cause and the cure, or nothing."""

    def marks(draft: Draft) -> list[CellScore]:
        notebook, _ = rebuild(parse_cells(bytes(draft)), master)
        return judge(notebook, master, confinement).marks

    for mark in marks(Draft(master).solve()):
        if mark.earned < mark.points:
            return (
                f"The solution earns {mark.earned:g} of {mark.points:g} points in the cell "
                f"{mark.grade_id}:\n{mark.text}\nFix the solution or that test in {master.path}."
            )
    for mark in marks(Draft(master)):
        if mark.earned:
            return (
                f"A blank notebook earns {mark.earned:g} of {mark.points:g} points in the cell "
                f"{mark.grade_id}. In {master.path}, make that test check what the student's "
                "function returns, and put the solution between ### BEGIN SOLUTION and "
                "### END SOLUTION."
            )
    return ""
