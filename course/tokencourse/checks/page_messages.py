"""Put into words what went wrong while a page loaded an answer."""

import linecache
import sys
import traceback
from collections.abc import Sequence

from tokencourse.checks.as_grader.older_python import CELL, OlderPython, Refusal
from tokencourse.checks.guard import Stopped
from tokencourse.checks.page_kernel import Failure, NewerSyntaxError
from tokencourse.checks.visible import CheckFailed

KEPT = "Your answer is kept: download your notebook to check it there."
PASSES_ANYWAY = "Your answer passes all the same: the grader goes on after a line that fails."
LIBRARIES = "This page has Python's standard library and NumPy. The notebook has the rest."


def describe(error: BaseException) -> str:
    if isinstance(error, CheckFailed):
        return str(error).replace("run both cells again", "run it again")
    if isinstance(error, Stopped):
        return f"The code outside your functions {error}"
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith(CELL)]
    return "".join(report.format(chain=False)).rstrip()


def describe_refusal(refusal: Refusal, python: OlderPython) -> str:
    if refusal.is_annotation:
        text = (
            f"{_versions(python)} The grader evaluates each annotation at once, and this one fails "
            f"({refusal.problem}). Import or define its names further up, or put it all in quotes."
        )
    elif "numpy" in refusal.problem:
        numpy = f"The grader has NumPy {python.grader.numpy}, and this page has a newer one."
        text = f"{numpy} For the grader, {refusal.problem}. Do without it."
    else:
        text = f"{_versions(python)} For the grader, {refusal.problem}. Do without it."
    return text + _place(refusal.file, refusal.line)


def describe_newer(failure: Failure, python: OlderPython) -> str:
    """Say why only the page's Python could run this statement. Returns nothing if neither can."""
    error, file = failure.error, failure.statement.cell.file
    if isinstance(error, NewerSyntaxError):
        problem = f"The grader cannot read this: {error.msg}. Write it in another way."
        return f"{_versions(python)} {problem}{_place(file, error.lineno or 1)}"
    return describe_refusal(failure.refusal, python) if failure.refusal else ""


def describe_failure(failure: Failure) -> str:
    error, line = failure.error, failure.statement.line
    if failure.needs_notebook and isinstance(error, NameError):
        return f"Line {line} uses {error.name}, and only the notebook has that. It was skipped."
    if failure.needs_notebook:
        return f"Line {line} was skipped: {error}. {LIBRARIES}"
    if failure.worked_later:
        return f"Line {line} worked only at a second try: {error} until further down. Move it."
    return describe(error)


def _versions(python: OlderPython) -> str:
    grader, page = _dotted(python.grader.version), _dotted(sys.version_info[:2])
    return f"The grader runs Python {grader}, and this page runs {page}."


def _dotted(version: Sequence[int]) -> str:
    return f"{version[0]}.{version[1]}"


def _place(file: str, line: int) -> str:
    cell = file.removeprefix(CELL).removesuffix(">")
    return f"\n  Line {line} of {cell}: {linecache.getline(file, line).strip()}" if file else ""
