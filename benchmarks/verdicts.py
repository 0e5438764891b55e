"""Print the verdict on each wrong answer of a file, for a reader to label.

    python benchmarks/verdicts.py benchmarks/wrong-answers.json

Each answer replaces one cell of a solved notebook. The counts at the end need no reader: a line is
right if the answer's writer listed it.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tokengrader.course.template import template_folder
from tokengrader.judge.sandbox import sandbox_problem
from tokengrader.learner.checking import check
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import grade_id
from tokengrader.stores.folder import Course


def verdict_on(answer: dict, course: Course) -> str:
    """Return the hidden tests' verdict, or nothing if the answer passes them."""
    draft = (
        Draft(course.master(answer["chapter"])).solve().write(answer["function"], answer["code"])
    )
    draft.notebook.cells = [cell for cell in draft.notebook.cells if grade_id(cell)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "answer.ipynb")
        path.write_bytes(bytes(draft))
        marks = check(path, course, sandboxed=not sandbox_problem()).marks
    [mark] = [mark for mark in marks if mark.grade_id == f"{answer['function']}-hidden"]
    return mark.text if mark.earned < mark.points else ""


def kind_of(verdict: str, lines: list[int]) -> str:
    if not verdict:
        return "passes the tests"
    if "Likely cause" in verdict:
        return "names a cause"
    if found := re.search(r"Look at line (\d+)", verdict):
        return "gives a listed line" if int(found[1]) in lines else "gives another line"
    return "gives neither"


def main() -> None:
    course, kinds = Course.open(template_folder()), Counter()
    for answer in json.loads(Path(sys.argv[1]).read_bytes()):
        verdict = verdict_on(answer, course)
        kinds[kind := kind_of(verdict, answer["lines"])] += 1
        code = (f"{number:>3} {line}" for number, line in enumerate(answer["code"].split("\n"), 1))
        print(f"## {answer['chapter']} {answer['function']} {answer['name']}: {kind}")
        print(
            f"Bug, at {answer['lines']}: {answer['cause']}",
            *code,
            verdict,
            "",
            sep="\n",
            flush=True,
        )
    print(dict(kinds))


if __name__ == "__main__":
    main()
