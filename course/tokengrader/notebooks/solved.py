"""A master's tests as Python objects. This runs the master's code in the calling process."""

import ast
import io
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

from tokencourse.checks import Case
from tokengrader.exercises import Exercise
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, points_of


@dataclass(frozen=True)
class Tests:
    """One exercise's hidden tests and visible examples, and the points of each."""

    exercise: Exercise
    examples: list[Case]
    visible_points: float
    hidden_points: float


def solutions(master: Master) -> dict[str, Any]:
    """Return the global names after the set-up and solution cells have run."""
    namespace: dict[str, Any] = {}
    with redirect_stdout(io.StringIO()):
        for cell in master.cells(Role.SETUP, Role.SOLUTION):
            exec(cell.source, namespace)
    return namespace


def tests_of(master: Master) -> dict[str, Tests]:
    """Return, by name, each exercise that has a test cell ending in `EXERCISE.grade(...)`.

    Its examples are those that the cell NAME-visible, if there is one, gives to `check`.
    """
    examples: list[Case] = []
    namespace = solutions(master) | {"check": lambda _, *cases, **__: examples.extend(cases)}
    visible, hidden = {}, {}
    for cell in master.cells(Role.TEST):
        name = exercise_of(grade_id(cell))
        examples.clear()
        with redirect_stdout(io.StringIO()):
            exercise = _run_up_to_grading(cell.source, namespace)
        if isinstance(exercise, Exercise):
            hidden[name] = exercise, points_of(cell)
        else:
            visible[name] = list(examples), points_of(cell)
    return {
        name: Tests(exercise, *visible.get(name, ([], 0)), points)
        for name, (exercise, points) in hidden.items()
    }


def _run_up_to_grading(source: str, namespace: dict[str, Any]) -> object:
    match ast.parse(source).body:
        case [*before, ast.Expr(ast.Call(ast.Attribute(value=exercise, attr="grade")))]:
            exec(compile(ast.Module(before, []), "<master>", "exec"), namespace)
            return eval(ast.unparse(exercise), namespace)
    exec(source, namespace)
    return None
