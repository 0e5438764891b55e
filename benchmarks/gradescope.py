"""Measure the Gradescope autograder against the default container: 768 MB and 10 minutes.

    python benchmarks/gradescope.py [solved] [hog] [loops] [CHAPTER]...

For each chapter it grades the solution, a submission whose last function fills the memory, and one
in which every function loops once it has answered its examples. Exits with 1 if one does not fit,
or loses points that it should keep. The autograder runs on this Python, so nothing is installed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil

from tokengrader.course.template import template_folder
from tokengrader.gradescope.archive import write_autograder
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Master
from tokengrader.notebooks.solved import tests_of
from tokengrader.stores.folder import Course

MEGABYTES, MINUTES = 768, 10
HOG = """
def {name}(*args):
    kept = []
    while True:
        kept.append(b"x" * 50_000_000)
"""
LOOP = """

def looping(function, answers, depth=globals().setdefault("depth", [0])):
    def wrapper(*args, **named):
        nonlocal answers
        answers -= not depth[0]
        while answers < 0 and not depth[0]:
            pass
        depth[0] += 1
        try:
            return function(*args, **named)
        finally:
            depth[0] -= 1
    return wrapper

{name} = looping({name}, {answers})
"""


def submission(master: Master, kind: str) -> tuple[Draft, set[str]]:
    """Return the notebook, and the test cells that it may fail."""
    draft, tests = Draft(master).solve(), tests_of(master)
    if kind == "hog":
        name = list(tests)[-1]
        return draft.write(name, HOG.format(name=name)), {f"{name}-visible", f"{name}-hidden"}
    if kind == "loops":
        for name, found in tests.items():
            draft.cell(name).source += LOOP.format(name=name, answers=len(found.examples))
        return draft, {f"{name}-hidden" for name in tests}
    return draft, set()


def run(root: Path) -> tuple[float, float, float]:
    """Return the peak megabytes of all processes, their processor seconds, and the clock's."""
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    command = [sys.executable, "-m", "tokengrader.gradescope", root]
    started, peak, seconds = time.monotonic(), 0, {}
    judge = psutil.Popen(command, env=variables, stdout=subprocess.DEVNULL)
    while judge.poll() is None:
        with suppress(psutil.Error):
            family = [judge, *judge.children(recursive=True)]
            for _ in range(10):  # finding the processes costs more than measuring them
                sizes = [process.memory_info() for process in family]
                # The kernel drops mapped files, such as libraries, before it kills a container.
                peak = max(peak, sum(size.rss - size.shared for size in sizes))
                time.sleep(0.01)
            seconds |= {process: sum(process.cpu_times()[:2]) for process in family}
    return peak / 2**20, sum(seconds.values()), time.monotonic() - started


def measure(course: Course, chapter: str, kind: str) -> bool:
    master = course.master(chapter)
    draft, may_fail = submission(master, kind)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        settings = {"hidden": "after_published", "minutes": MINUTES, "megabytes": MEGABYTES}
        write_autograder(course, chapter, root / "autograder.zip", **settings)
        zipfile.ZipFile(root / "autograder.zip").extractall(root / "source")
        (root / "submission").mkdir()
        (root / "submission" / master.path.name).write_bytes(bytes(draft))
        megabytes, processor, clock = run(root)
        tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    lost = {test["name"] for test in tests if test["score"] < test["max_score"]} - may_fail
    lost |= {test["name"] for test in tests if "had used all its" in test["output"]}
    print(
        f"{chapter:<18} {kind:<7} {megabytes:4.0f} MB {processor:4.0f} s of processor "
        f"{clock:4.0f} s by the clock {sum(test['score'] for test in tests):6g} points",
        *sorted(lost),
        flush=True,
    )
    return megabytes < MEGABYTES and clock < 60 * MINUTES and not lost


def main() -> None:
    course = Course.open(template_folder())
    kinds, chapters = (
        [name for name in names if name in sys.argv] or names
        for names in (["solved", "hog", "loops"], course.assignments())
    )
    fitted = [measure(course, chapter, kind) for chapter in chapters for kind in kinds]
    sys.exit(not all(fitted))


if __name__ == "__main__":
    main()
