"""Measure the hidden tests and the practice cases, by mutating the solutions.

A mutant that keeps full marks counts against the hidden tests, unless equivalent/ASSIGNMENT.toml
says why no allowed input can tell it from the solution. A mutant that loses hidden points counts
against practice, unless it also fails an example or a practice case.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mutants import mutants
from trials import cell_trial, hidden_trial

from tokencourse.checks import practice_file
from tokengrader.notebooks.master import Role, grade_id
from tokengrader.notebooks.solved import solutions, tests_of
from tokengrader.stores.folder import Course

HERE = Path(__file__).parent
HIDDEN_TARGET = 0.95  # in each chapter
CELL_TARGET = 0.98  # over all chapters


class Fate(NamedTuple):
    exercise: str
    change: str
    loses_points: bool
    fails_at_cell: bool


def equivalent_in(assignment: str) -> set[tuple[str, str]]:
    listing = HERE / "equivalent" / f"{assignment}.toml"
    tables = tomllib.loads(listing.read_text("utf-8")) if listing.exists() else {}
    return {(name, change) for name, table in tables.items() for change in table}


def fates_in(course: Course, assignment: str, quick: bool) -> Iterator[Fate]:
    master = course.master(assignment)
    namespace, tests = solutions(master), tests_of(master)
    sources = {grade_id(cell): cell.source for cell in master.cells(Role.TEST)}
    released = course.path("release", assignment) / practice_file.FILE_NAME
    entries = practice_file.entries(released.read_bytes())
    equivalent = equivalent_in(assignment)
    for cell in master.cells(Role.SOLUTION):
        name = grade_id(cell)
        practice = practice_file.load(entries[name])
        at_cell = cell_trial(name, sources[f"{name}-visible"], practice, namespace)
        hidden = None  # its cases are slow to build, and a quick run may not need them
        for mutant in mutants(cell.source):
            fails_at_cell = not at_cell.is_passed_by(mutant)
            if quick and fails_at_cell and (name, mutant.change) not in equivalent:
                loses_points = True
            else:
                hidden = hidden or hidden_trial(tests[name].exercise, namespace)
                loses_points = not hidden.is_passed_by(mutant)
            yield Fate(name, mutant.change, loses_points, fails_at_cell)


def report_hidden(assignment: str, fates: list[Fate]) -> bool:
    equivalent = equivalent_in(assignment)
    survivors = [(fate.exercise, fate.change) for fate in fates if not fate.loses_points]
    missed = [survivor for survivor in survivors if survivor not in equivalent]
    outdated = equivalent - set(survivors)
    caught = len(fates) - len(survivors)
    changing = caught + len(missed)
    print(
        f"{assignment}: {caught} of {changing} caught ({caught / changing:.1%}); "
        f"{len(fates) - changing} more are equivalent"
    )
    for name, change in missed:
        print(f"  survived  [{name}] {change}")
    for name, change in sorted(outdated):
        print(f"  listed as equivalent, but caught or gone  [{name}] {change}")
    return caught / changing >= HIDDEN_TARGET and not outdated


def report_cell(heading: str, fates: list[Fate]) -> bool:
    losing = [fate for fate in fates if fate.loses_points]
    warned = sum(fate.fails_at_cell for fate in losing)
    share = warned / len(losing)
    print(f"{heading}: {warned} of the {len(losing)} caught also fail at the cell ({share:.1%})")
    return share >= CELL_TARGET


def list_disagreements(fates: list[Fate]) -> None:
    for fate in fates:
        if fate.loses_points != fate.fails_at_cell:
            what = "fails only at the cell" if fate.fails_at_cell else "passes at the cell"
            print(f"  {what}  [{fate.exercise}] {fate.change}")


def main() -> bool:
    parser = argparse.ArgumentParser(prog="python benchmarks/mutation", description=__doc__)
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="assume that a mutant which fails at the cell also loses hidden points",
    )
    options = parser.parse_args()
    course = Course.open(HERE.parent.parent)
    every_fate, targets_met = [], []
    for assignment in options.assignments or course.assignments():
        fates = list(fates_in(course, assignment, options.quick))
        targets_met.append(report_hidden(assignment, fates))
        report_cell(assignment, fates)
        list_disagreements(fates)
        sys.stdout.flush()
        every_fate += fates
    targets_met.append(report_cell("In all", every_fate))
    return all(targets_met)


if __name__ == "__main__":
    sys.exit(not main())
