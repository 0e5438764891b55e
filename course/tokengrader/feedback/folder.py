"""Keep the pages in feedback/ up to date."""

import gc
import multiprocessing
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tokencourse.files import write_atomically
from tokengrader.feedback.page import submission_page
from tokengrader.notebooks.submission import NBGRADER_FILES
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.submissions import SubmissionState


def write_feedback(results: AssignmentResults) -> None:
    """Write a page for each submission with a grade, and remove the page of each without."""
    for submission in results.submissions:
        path = submission.state.feedback
        if not submission.state.marks:
            path.unlink(missing_ok=True)
            continue
        _write_if_changed(path, submission_page(results, submission).encode())
        add_exchange_files(submission.state)


@contextmanager
def writing_feedback(results: AssignmentResults) -> Iterator[None]:
    """Write the pages while the caller does other work. A large class has many."""
    if sys.platform != "linux":  # elsewhere, to fork is not safe
        yield
        write_feedback(results)
        return
    writer = multiprocessing.get_context("fork").Process(target=_write_quietly, args=[results])
    gc.freeze()  # or the garbage collector would make both copy the memory that they share
    writer.start()
    try:
        yield
    finally:
        writer.join()
        gc.unfreeze()
    if writer.exitcode:
        write_feedback(results)  # to raise its error here


def _write_quietly(results: AssignmentResults) -> None:
    try:
        write_feedback(results)
    except BaseException:
        sys.exit(1)


def add_exchange_files(state: SubmissionState) -> None:
    """Put nbgrader's timestamp and secret files beside a feedback page.

    Release Feedback stops at the first folder without them, as after `collect`. With a made-up
    secret, the page goes to the exchange under a name that nobody can guess.
    """
    for name, made_up in zip(NBGRADER_FILES, ["", secrets.token_hex(32)], strict=True):
        original, copy = state.submitted / name, state.feedback.with_name(name)
        if original.is_file():
            _write_if_changed(copy, original.read_bytes())
        elif not copy.exists():
            write_atomically(copy, made_up.encode())


def _write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
