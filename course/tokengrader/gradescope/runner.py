"""Grade what a student uploaded, and return the content of Gradescope's results.json."""

import json
import re
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tokencourse.checks.explain import printable
from tokencourse.checks.visible import WHAT_IS_COVERED
from tokengrader.errors import NotGradable
from tokengrader.exercises.verdict import without_points
from tokengrader.gradescope.budget import memory_ceiling, shrinking
from tokengrader.gradescope.points import read_lateness
from tokengrader.judge.carry import carries_marks
from tokengrader.judge.limits import Limits
from tokengrader.judge.marking import CellScore, rehearse
from tokengrader.judge.process import Confinement
from tokengrader.judge.running import Runner
from tokengrader.judge.session import Session
from tokengrader.judge.trial import judge
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, role_of
from tokengrader.notebooks.rebuild import NOT_RUN_BY_STUDENT, code_in_running_order, rebuild
from tokengrader.notebooks.submission import find_notebook
from tokengrader.notebooks.surroundings import Surroundings
from tokengrader.policy.lateness import percent_penalty
from tokengrader.policy.scoring import Scoring
from tokengrader.policy.settings import Policy
from tokengrader.stores.folder import Course

AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
# The worker's own frames above a syntax error, and a remark on nbgrader's Validate button.
NOISE = re.compile(rf"(?s)\A.*/worker\.py.*exception occurred:|{re.escape(WHAT_IS_COVERED)}")
AS_IN_A_NOTEBOOK = '__import__("os").environ.pop("NBGRADER_EXECUTION")'  # it turns practice off


def results(source: Path, submission: Path) -> dict[str, Any]:
    """Grade the uploaded files, and return the content of results.json.

    `source` is the unpacked autograder. A fault of the grader raises, and so gives no score.
    """
    settings, started = json.loads((source / "settings.json").read_bytes()), time.monotonic()
    course = Course.open(source / "course")
    master, limits = course.master(settings["assignment"]), Limits(config=course.config)
    try:
        path, found = find_notebook(submission, master, limits.notebook_mb)
    except NotGradable as problem:
        cause = problem.for_its_author
        cure = f"Save your notebook of {master.assignment}, and upload the file {master.path.name}."
        return AS_TEXT | {"score": 0, "output": f"Nothing was graded. {cause}\n{cure}"}
    (notebook, flags), around = rebuild(found.cells, master), Surroundings.of(path)
    rehearse(master)
    seconds, megabytes = 60 * settings["minutes"], settings["megabytes"]
    notebook.cells.append(new_code_cell(memory_ceiling(limits, megabytes), execution_count=1))
    practice = {file.name: file.read_bytes() for file in source.glob("release/practice.json")}
    with shrinking(limits, 0.2 * seconds, megabytes, stops=6) as fitted:
        confinement = Confinement(fitted, True, source, preload=False)
        shown = _examples(notebook, master, confinement, around.files | practice)
    with shrinking(
        limits, started + 0.9 * seconds - time.monotonic(), megabytes, stops=16
    ) as fitted:
        judgement = judge(
            notebook,
            master,
            replace(confinement, limits=fitted),
            around,
            carry_marks=carries_marks(course.config),
        )
    for flag in found.flags + flags + judgement.flags:
        print(f"Flag {flag.kind}: {printable(flag.detail, 500)}")  # only staff see stdout
    policy = Policy(config=course.config)
    scoring = policy.scoring(master)
    tests = [
        _test(mark, scoring, shown.get(mark.grade_id), settings["hidden"])
        for mark in judgement.marks
        if exercise_of(mark.grade_id) in scoring.worth or not mark.points
    ]
    lines = [f"Graded {printable(path.name)}. Written answers are marked separately."]
    lines += scoring.notes
    late = read_lateness(source.parent / "submission_metadata.json", policy, master.assignment)
    if penalty := percent_penalty(late, policy, scoring):
        lines.append(f"{late}, with a penalty of up to {penalty:g} points.")
        tests.append(_penalty_row(penalty, tests, settings["hidden"]))
    return AS_TEXT | {"output": "\n".join([*lines, shown[""]]).strip(), "tests": tests}


def _test(mark: CellScore, scoring: Scoring, shown: str | None, hidden: str) -> dict[str, Any]:
    """`shown` is the text of a cell that has no hidden part, which students see at once."""
    score, maximum = scoring.cell_score(mark.grade_id, mark.earned, mark.points)
    is_rescaled = (score, maximum) != (mark.earned, mark.points)
    text = without_points(mark.text) if is_rescaled else mark.text
    if shown is not None and mark.carried_past:
        shown = f"{shown}\n{mark.text}"
    return {
        "name": mark.grade_id,
        "score": round(score, 4),
        "max_score": round(maximum, 4),
        "output": text if shown is None else shown,
        "visibility": hidden if shown is None else "visible",
    }


def _penalty_row(penalty: float, tests: list[dict[str, Any]], hidden: str) -> dict[str, Any]:
    """The penalty stops at the score, so it would give away the score of the hidden tests."""
    taken = round(min(penalty, sum(test["score"] for test in tests)), 4)
    return {
        "name": "late penalty",
        "score": -taken,
        "max_score": 0,
        "output": "",
        "visibility": hidden,
    }


def _examples(
    notebook: NotebookNode, master: Master, confinement: Confinement, files: dict[str, bytes]
) -> dict[str, str]:
    """Return what each test cell without a hidden part prints, and under "" the code's errors.

    This worker never meets a hidden case, so whatever it says can be shown at once.
    """
    given = {cell.source for cell in master.released.cells}
    setup = [*(cell.source for cell in master.cells(Role.SETUP)), AS_IN_A_NOTEBOOK]
    with closing(Session(setup, confinement, files)) as session:
        runner, outputs = Runner(master, session), []
        for cell in code_in_running_order(notebook):
            role, was_run = role_of(cell), NOT_RUN_BY_STUDENT not in cell.metadata
            if role is Role.SOLUTION or (
                was_run and role is Role.OTHER and cell.source not in given
            ):
                outputs += runner.run_own(cell.source)
        runner.retry()
        tests = [cell for cell in master.cells(Role.TEST) if cell.source in given]
        shown = {grade_id(cell): _text(session.run(cell.source)[1]) for cell in tests}
    return shown | {"": _text([output for output in outputs if "traceback" in output][:3])}


def _text(outputs: list[NotebookNode]) -> str:
    parts = (o.get("text") or "\n".join(o.get("traceback", [])) for o in outputs)
    return "\n".join(filter(None, (NOISE.sub("", part).strip("\n") for part in parts)))
