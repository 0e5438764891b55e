"""Measure `tokengrader similar` on classes of growing size, each in a process of its own.

Every answer is one of the styles in tests/styles with a random line added, so that few are
identical. A tenth of the class hands in the solution.
"""

import ast
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tokengrader.course.template import init
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Master

ASSIGNMENT = "02-bpe"
STYLES = Path(__file__).parents[1] / "tests/styles" / ASSIGNMENT
SIZES = [625, 1250, 2500, 5000]
TARGET_SIZE, TARGET_MB = 2500, 500
OPERATORS = ["+", "-", "*", "//", "%", "<", "and", "or"]


def functions_of(path: Path) -> dict[str, str]:
    body = ast.parse(path.read_text("utf-8")).body
    return {node.name: ast.unparse(node) for node in body if isinstance(node, ast.FunctionDef)}


def mixed_work(master: Master, styles: list[dict[str, str]], rng: random.Random) -> Draft:
    draft = Draft(master)
    for name in master.functions:
        line = " ".join(f"x {operator}" for operator in rng.choices(OPERATORS, k=4))
        draft.write(name, f"{rng.choice(styles)[name]}\n    y = {line} x")
    words = " ".join(cell.source for cell in master.released.cells).split()
    return draft.write("written-evidence", " ".join(rng.choices(words, k=120)))


def measure(root: Path) -> tuple[float, float]:
    """Return the seconds by the clock, and the peak memory in MB."""
    command = [sys.executable, "-m", "tokengrader.cli", "similar", ASSIGNMENT]
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("tokengrader similar failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    rng, styles = random.Random(0), [functions_of(path) for path in sorted(STYLES.glob("*.py"))]
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch), [ASSIGNMENT])
        master = course.master(ASSIGNMENT)
        for student in range(1, max(SIZES) + 1):
            draft = mixed_work(master, styles, rng) if student % 10 else Draft(master).solve()
            folder = course.path("submitted", ASSIGNMENT, str(student))
            folder.mkdir(parents=True)
            (folder / master.path.name).write_bytes(bytes(draft))
            if student in SIZES:
                seconds, megabytes = measure(course.root)
                print(f"{student:,} submissions: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
                if student == TARGET_SIZE and megabytes > TARGET_MB:
                    sys.exit(f"The target of {TARGET_MB} MB is missed.")


if __name__ == "__main__":
    main()
