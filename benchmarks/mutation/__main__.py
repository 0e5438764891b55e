"""Measure the hidden tests by mutating the solutions: python benchmarks/mutation [ASSIGNMENT...]

A mutant that keeps full marks counts against the tests, unless equivalent/ASSIGNMENT.toml says
why no allowed input can tell it from the solution. Needs `fork`.
"""

import os
import resource
import signal
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

from mutants import Mutant, mutants

from tokengrader.exercises import Exercise
from tokengrader.notebooks.master import Master, Role, grade_id
from tokengrader.notebooks.solved import solutions, tests_of
from tokengrader.stores.folder import Course

HERE = Path(__file__).parent
TARGET = 0.95


def passes(exercise: Exercise, namespace: dict[str, Any]) -> bool:
    cases = (case for group in exercise.cases().values() for case in group)
    function = namespace[exercise.name]
    return all(case.passed_by(case.run(function), exercise.tolerance) for case in cases)


def survives(mutant: Mutant, exercise: Exercise, namespace: dict[str, Any], seconds: float) -> bool:
    """Try the mutant in a child process, since it may loop or fill the memory."""
    child = os.fork()
    if child == 0:
        try:
            sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
            resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            exec(mutant.source, namespace)
            os._exit(0 if passes(exercise, namespace) else 1)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def survivors_of(master: Master) -> tuple[int, list[tuple[str, str]]]:
    namespace, tests = solutions(master), tests_of(master)
    total, survivors = 0, []
    for cell in master.cells(Role.SOLUTION):
        exercise = tests[grade_id(cell)].exercise
        exercise.cases()
        started = time.process_time()
        if not passes(exercise, namespace):
            sys.exit(f"The solution of {exercise.name} fails its own tests. Fix that first.")
        seconds = 1 + 5 * (time.process_time() - started)
        for mutant in mutants(cell.source):
            total += 1
            if survives(mutant, exercise, namespace, seconds):
                survivors.append((exercise.name, mutant.change))
    return total, survivors


def measure(master: Master) -> bool:
    listing = HERE / "equivalent" / f"{master.assignment}.toml"
    tables = tomllib.loads(listing.read_text("utf-8")) if listing.exists() else {}
    equivalent = {(name, change) for name, table in tables.items() for change in table}
    total, survivors = survivors_of(master)
    missed = [survivor for survivor in survivors if survivor not in equivalent]
    outdated = equivalent - set(survivors)
    changing = total - (len(survivors) - len(missed))
    caught = total - len(survivors)
    print(
        f"{master.assignment}: {caught} of {changing} caught ({caught / changing:.1%}); "
        f"{total - changing} more are equivalent",
        flush=True,
    )
    for name, change in missed:
        print(f"  survived  [{name}] {change}")
    for name, change in sorted(outdated):
        print(f"  listed as equivalent, but caught or gone  [{name}] {change}")
    return caught / changing >= TARGET and not outdated


if __name__ == "__main__":
    course = Course.open(HERE.parent.parent)
    results = [measure(course.master(name)) for name in sys.argv[1:] or course.assignments()]
    sys.exit(not all(results))
