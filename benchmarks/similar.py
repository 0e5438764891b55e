"""Time `tokengrader similar` on 2,000 submissions: mixed styles, and prose that differs in each."""

import ast
import random
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from tokengrader.cli.upkeep import similar
from tokengrader.course.template import init
from tokengrader.notebooks.draft import Draft

ASSIGNMENT = "02-bpe"
STYLES = Path(__file__).parents[1] / "tests/styles" / ASSIGNMENT


def main() -> None:
    rng = random.Random(0)
    styles = [ast.parse(path.read_text("utf-8")).body for path in sorted(STYLES.glob("*.py"))]
    functions = [
        {node.name: ast.unparse(node) for node in style if isinstance(node, ast.FunctionDef)}
        for style in styles
    ]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        course = init(Path(scratch), [ASSIGNMENT])
        draft = Draft(master := course.master(ASSIGNMENT))
        words = " ".join(cell.source for cell in master.released.cells).split()
        for student in range(2000):
            for name in master.functions:
                draft.write(name, f"{rng.choice(functions)[name]}  # {student}")
            draft.write("written-evidence", " ".join(rng.choices(words, k=120)))
            folder = course.path("submitted", ASSIGNMENT, str(student))
            folder.mkdir(parents=True)
            (folder / master.path.name).write_bytes(bytes(draft))
        wall, processor = time.perf_counter(), time.process_time()
        similar(ASSIGNMENT)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        print(f"{wall:.1f} s, of which processor time {processor:.1f} s")


if __name__ == "__main__":
    main()
