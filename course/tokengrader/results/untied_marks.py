"""Work out which answers a submission's marks were given for, if the gradebook does not say.

That is so in a course of the first release. Reading does it in memory, and grading stores it.
"""

from contextlib import suppress

import nbformat

from tokengrader.errors import NotGradable
from tokengrader.judge.limits import Limits
from tokengrader.notebooks.master import Master
from tokengrader.notebooks.rebuild import rebuild
from tokengrader.notebooks.submission import read_submission
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import SubmissionMarks
from tokengrader.stores.history import EarlierMark, History, MarkedAnswer, answers_in
from tokengrader.stores.records import read_record


def tie_in_memory(course: Course, master: Master, student: str, marks: SubmissionMarks) -> bool:
    """Give these marks a history, if they need one. Return whether they did."""
    if marks.history.answers or not marks.has_manual_marks:
        return False
    folder, shown = course.path("autograded", master.assignment, student), None
    with suppress(OSError, ValueError):
        shown = answers_in(nbformat.read(folder / master.path.name, 4), master)
    attempts, record = _answers_of_attempts(course, master, student), read_record(folder)
    answers = shown or (attempts[0] if attempts else answers_in(master.released, master))
    marks.history = History(record.fingerprint.submission if record and shown else "", answers)
    for cell, answer in answers.items():
        # nbgrader flags a mark that is older than the last regrade. It may be for any attempt.
        is_older = not shown or (cell in marks.cells and marks.cells[cell].needs_review)
        others = {attempt[cell].hash for attempt in attempts if cell in attempt} - {answer.hash}
        if is_older and ((others and len(attempts) > 1) or not (shown or attempts)):
            _set_aside(marks, cell, MarkedAnswer("", answer.maximum))
    return True


def _set_aside(marks: SubmissionMarks, name: str, answer: MarkedAnswer) -> None:
    cell = marks.cells.get(name)
    score, extra = (cell.manual, cell.extra_credit) if cell else (None, None)
    mark = EarlierMark(name, answer, score, extra, marks.comments.pop(name, None))
    if mark.has_points or mark.comment:
        marks.history.earlier.append(mark)
    if cell and mark.has_points:
        marks.history.waiting.append(name)
        marks.cells[name] = cell._replace(manual=None, extra_credit=None, needs_review=True)


def _answers_of_attempts(
    course: Course, master: Master, student: str
) -> list[dict[str, MarkedAnswer]]:
    store, found = AttemptStore(course.path("submitted", "."), student, master.assignment), []
    for folder in [store.current, *store.others()]:
        with suppress(NotGradable, OSError):
            cells, _ = read_submission(folder, master, Limits(config=course.config).notebook_mb)
            found.append(answers_in(rebuild(cells, master)[0], master))
    return found
