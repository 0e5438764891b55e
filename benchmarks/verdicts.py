"""Give the verdict at the cell on each wrong answer of a file, for a reader to label.

    python benchmarks/verdicts.py benchmarks/wrong-answers.json --json verdicts.json

The file is a list of {chapter, exercise, code, bugs: [{what, line}]}. Each answer replaces one cell
of a solved notebook, and the released cell of examples then runs beside its practice.json.
A reader adds a `label` to each answer, one of LABELS, and the totals count those.
"""

import argparse
import io
import json
import linecache
import time
from collections import Counter
from contextlib import chdir, redirect_stdout
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from tokencourse.checks import CheckFailed
from tokengrader.notebooks.master import Role, grade_id
from tokengrader.stores.folder import Course

Answer = dict[str, Any]
LABELS = ("cause", "line", "none", "false lead", "passed")
ROOT = Path(__file__).resolve().parents[1]
CELL_NUMBERS = count()


def run_cell(source: str, names: dict[str, Any]) -> None:
    """Run code as a kernel does, with its source where the checks look for it."""
    file = f"<cell {next(CELL_NUMBERS)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names)


def notebook_with(answer: Answer, course: Course) -> dict[str, Any]:
    """Return the names of a notebook that has run as far as this answer."""
    names: dict[str, Any] = {"__name__": "__main__"}
    with redirect_stdout(io.StringIO()):
        for cell in course.master(answer["chapter"]).cells(Role.SETUP, Role.SOLUTION):
            if grade_id(cell) == answer["exercise"]:
                run_cell(answer["code"], names)
                return names
            run_cell(cell.source, names)
    raise SystemExit(f"{answer['chapter']} has no exercise called {answer['exercise']}.")


def with_verdict(answer: Answer, course: Course) -> Answer:
    """Add what the cell shows, and the processor time that it takes."""
    cells = course.master(answer["chapter"]).released.cells
    with chdir(course.path("release", answer["chapter"])):
        try:
            names = notebook_with(answer, course)
        except Exception as error:
            return answer | {"verdict": f"The answer's own cell raised {error!r}", "seconds": 0}
        [test] = [cell for cell in cells if grade_id(cell) == f"{answer['exercise']}-visible"]
        started = time.process_time()
        with redirect_stdout(io.StringIO()) as shown:
            try:
                run_cell(test.source, names)
            except CheckFailed as error:
                print(error)
        seconds = time.process_time() - started
    return answer | {"verdict": shown.getvalue(), "seconds": round(seconds, 3)}


def as_text(number: int, answer: Answer) -> str:
    heading = f"## {number}. {answer['chapter']} {answer['exercise']} ({answer['seconds']:.2f} s)"
    bugs = [f"Bug: {bug['what']} (Line: {bug['line']})" for bug in answer["bugs"]]
    code = [f"{at:>3} {line}" for at, line in enumerate(answer["code"].splitlines(), start=1)]
    return "\n".join([heading, *bugs, *code, "", answer["verdict"]])


def label_totals(title: str, answers: list[Answer]) -> str:
    labels = Counter(answer.get("label") for answer in answers)
    counts = ", ".join(f"{label} {labels[label]}" for label in LABELS)
    line = f"{title}: {len(answers)}; {counts}, no label {labels[None]}."
    if answers and not labels[None]:
        line += f" A right cause or line: {(labels['cause'] + labels['line']) / len(answers):.0%}."
    return line


def totals(answers: list[Answer]) -> list[str]:
    seconds = [answer["seconds"] for answer in answers]
    quick = sum(each < 1 for each in seconds)
    return [
        label_totals("All answers", answers),
        label_totals("With one bug", [answer for answer in answers if len(answer["bugs"]) == 1]),
        label_totals("With more", [answer for answer in answers if len(answer["bugs"]) > 1]),
        f"Processor time: {quick} of {len(answers)} under 1 s, "
        f"median {median(seconds):.2f} s, longest {max(seconds):.2f} s.",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("answers", type=Path)
    parser.add_argument("--json", type=Path, help="write the answers here, with their verdicts")
    options = parser.parse_args()
    answers = json.loads(options.answers.read_bytes())
    if unknown := {answer.get("label") for answer in answers} - {None, *LABELS}:
        parser.error(f"{unknown.pop()!r} is not a label. Use one of: {', '.join(LABELS)}.")
    course, judged = Course.open(ROOT), []
    for number, answer in enumerate(answers, start=1):
        judged.append(with_verdict(answer, course))
        print(as_text(number, judged[-1]), flush=True)
    print(*totals(judged), sep="\n")
    if options.json:
        options.json.write_text(json.dumps(judged, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
