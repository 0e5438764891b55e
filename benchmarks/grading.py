"""Compare `tokengrader grade` with stock nbgrader on one class, in each sandbox that works here.

    python benchmarks/grading.py [--quick | --small]

Exits with 1 if it is too slow, if a score differs from stock nbgrader's except by carried marks,
or if time or memory grows with the class.
--small leaves out the class of ten times the size, and --quick also has one round, of 30.
Run it on an idle machine: it measures by the clock.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from tokengrader.course.template import init, template_folder
from tokengrader.grading.pool import cores
from tokengrader.judge.sandbox import SANDBOXES, SETTING
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.solved import tests_of
from tokengrader.stores.folder import CONFIG_FILE, Course
from tokengrader.stores.gradebook import read_marks

ASSIGNMENT = "02-bpe"
QUICK, SMALL, LARGE = 30, 40, 400
ROUNDS = 3
MIN_SPEED_UP, MAX_GROWTH, MAX_MB_PER_JOB = 4, 1.15, 1500
STOCK_CONFIG = 'get_config().CourseDirectory.course_id = "tokencourse"'
OURS = [["tokengrader", "grade", ASSIGNMENT]]
STOCK = [["nbgrader", step, ASSIGNMENT] for step in ("autograde", "generate_feedback")]


class Run(NamedTuple):
    seconds_each: float
    megabytes: float
    totals: dict[str, float]
    carried: set[str]  # the students who kept points past an earlier mistake


def hand_in(course: Course, size: int) -> None:
    """Every second notebook has a known mistake. No two are the same."""
    master = course.master(ASSIGNMENT)
    tests = tests_of(master).items()
    mistakes = [(name, mistake) for name, found in tests for mistake in found.exercise.mistakes]
    # Stock nbgrader would fail this one sooner, as it calls a function from further down.
    slips = cycle(slip for slip in mistakes[::2] if slip[1].__name__ != "takes_longest_match")
    for number in range(size):
        draft = Draft(master).solve().add(f"print({number})", after="setup")
        folder = course.path("submitted", ASSIGNMENT, f"sample-{number}")
        folder.mkdir(parents=True)
        content = bytes(draft.paste(*next(slips)) if number % 2 else draft)
        (folder / master.path.name).write_bytes(content)


def peak_megabytes(command: list[str], folder: Path, sandbox: str) -> float:
    """Run a command, and add up the resident memory of all its processes as it goes."""
    scripts = Path(sys.executable).parent
    variables = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    variables |= {"TOKENGRADER_SECRET": "benchmark", SETTING: sandbox}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process, peak = subprocess.Popen(command, cwd=folder, env=variables, **quiet), 0
    while process.poll() is None:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            root = psutil.Process(process.pid)
            family = [root, *root.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            process.wait(0.2)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed.")
    return peak / 1e6


def measure(size: int, sandbox: str = "") -> Run:
    """Grade a new class in this sandbox, or with stock nbgrader if none is named."""
    label, commands = (sandbox, OURS) if sandbox else ("stock nbgrader", STOCK)
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch), [ASSIGNMENT])
        hand_in(course, size)
        if commands is STOCK:
            (course.root / CONFIG_FILE).write_text(STOCK_CONFIG)
        started = time.perf_counter()
        megabytes = max(peak_megabytes(command, course.root, sandbox) for command in commands)
        seconds = time.perf_counter() - started
        totals = {
            name: round(sum(cell.auto or 0 for cell in marks.cells.values()), 2)
            for name, marks in read_marks(course, ASSIGNMENT).items()
        }
        pages = course.path("autograded", ".").glob("*/*/*.ipynb")
        carried = {
            page.parts[-3] for page in pages if b"was tested again with" in page.read_bytes()
        }
    print(
        f"{label:<15} {size:>4} submissions  {seconds / size:5.2f} s each  {megabytes:5.0f} MB",
        flush=True,
    )
    return Run(seconds / size, megabytes, totals, carried)


def works(sandbox: str) -> bool:
    command = [sys.executable, "-m", "tokengrader.judge.sandbox"]
    result = subprocess.run(command, env=os.environ | {SETTING: sandbox}, capture_output=True)
    if result.returncode:
        print(f"Left out, as {result.stderr.decode().strip()}")
    return not result.returncode


def agrees(ours: Run, stock: Run) -> bool:
    return all(
        ours.totals[name] > total if name in ours.carried else ours.totals[name] == total
        for name, total in stock.totals.items()
    )


def meets_target(sandbox: str, rounds: list[dict[str, Run]], size: int) -> bool:
    speed_up = median(runs[""].seconds_each / runs[sandbox].seconds_each for runs in rounds)
    same = all(len(runs[""].totals) == size and agrees(runs[sandbox], runs[""]) for runs in rounds)
    print(f"{sandbox}: {speed_up:.2f} times the throughput on {cores()} cores.")
    print(
        f"Higher scores by carried marks: {len(rounds[0][sandbox].carried)}. Others same: {same}."
    )
    return same and speed_up >= MIN_SPEED_UP


def main() -> bool:
    compileall.compile_dir(template_folder() / "course", quiet=1)
    size, count = (QUICK, 1) if "--quick" in sys.argv else (SMALL, ROUNDS)
    sandboxes = list(filter(works, SANDBOXES))
    # The graders take turns, so that one busy spell on the machine does not decide the ratio.
    rounds = [{name: measure(size, name) for name in ["", *sandboxes]} for _ in range(count)]
    met = [meets_target(sandbox, rounds, size) for sandbox in sandboxes]
    if sys.argv[1:] or not met:
        return bool(met) and all(met)
    large, small = measure(LARGE, sandboxes[0]), [runs[sandboxes[0]] for runs in rounds]
    growth = (
        large.seconds_each / median(run.seconds_each for run in small),
        large.megabytes / median(run.megabytes for run in small),
    )
    print(f"Ten times the class: {growth[0]:.2f} times the time each, {growth[1]:.2f} the memory.")
    fits = large.megabytes / cores() < MAX_MB_PER_JOB
    return all(met) and max(growth) <= MAX_GROWTH and fits


if __name__ == "__main__":
    sys.exit(not main())
