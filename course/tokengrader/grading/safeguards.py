"""What must hold before any command rewrites a grade: by ours or by nbgrader's own route."""

from contextlib import suppress

import nbformat
from nbgrader import api

from tokencourse.errors import CourseError
from tokengrader.errors import NotGradable
from tokengrader.exercises.secret import SECRET_FILE, SECRET_VARIABLE, course_secret
from tokengrader.grading.manual_marks import MarkSheet, answers_in
from tokengrader.judge.limits import Limits
from tokengrader.notebooks.master import Master
from tokengrader.notebooks.rebuild import rebuild
from tokengrader.notebooks.submission import read_submission
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import submitted_notebooks
from tokengrader.stores.history import History, MarkedAnswer, create_table, read_histories
from tokengrader.stores.records import read_record


def protect_marks(course: Course, assignment: str, student: str | None = None) -> None:
    """Stop if the gradebook or the secret is lost, and tie any older marks to their answers."""
    require_secret(course, assignment)
    was_graded = course.has_graded_work(assignment)
    with course.gradebook() as gradebook:
        if was_graded and not submitted_notebooks(gradebook, assignment).first():
            raise course.lost_gradebook(f"holds none of the grades of {assignment}")
        create_table(gradebook)
        notebooks = submitted_notebooks(gradebook, assignment, student).all()
        known = read_histories(gradebook, [notebook.id for notebook in notebooks])
        for notebook in (notebook for notebook in notebooks if notebook.id not in known):
            _start_history(course, assignment, notebook, MarkSheet(gradebook, notebook))


def require_secret(course: Course, assignment: str) -> None:
    if course_secret(course.root):
        return
    # `init` writes a secret and this list. A clone of the repository has the list, but no secret.
    ignored, is_clone = course.root / ".gitignore", (course.root / "pyproject.toml").exists()
    had_one = not is_clone and ignored.is_file() and SECRET_FILE.encode() in ignored.read_bytes()
    records = map(read_record, course.path("autograded", ".").glob(f"[!.]*/{assignment}"))
    if had_one or any(record and record.used_secret for record in records):
        raise CourseError(
            f"The course secret is missing, and without it the public test cases would be used. "
            f"Restore {course.root / SECRET_FILE} from your backup, or set {SECRET_VARIABLE}. If "
            "it is lost, write any long random text in that file: everyone is then regraded."
        )


def _start_history(
    course: Course, assignment: str, notebook: api.SubmittedNotebook, sheet: MarkSheet
) -> None:
    """Tie marks from the first release to the answers in the notebook that was marked."""
    if not sheet.has_marks:
        return
    master, student = course.master(assignment), notebook.student.id
    folder, shown = course.path("autograded", assignment, student), None
    with suppress(OSError, ValueError):
        shown = answers_in(nbformat.read(folder / master.path.name, 4), master)
    attempts = _answers_of_attempts(course, master, student)
    record = read_record(folder)
    sheet.history = History(record.fingerprint.submission if record and shown else "")
    blank = answers_in(master.released, master)
    sheet.history.answers = shown or (attempts[0] if attempts else blank)
    for cell, answer in sheet.history.answers.items():
        # nbgrader flags a mark that is older than the last regrade. It may be for any attempt.
        is_older = not shown or (cell in sheet.grades and sheet.grades[cell].needs_manual_grade)
        others = {attempt[cell].hash for attempt in attempts if cell in attempt} - {answer.hash}
        if is_older and ((others and len(attempts) > 1) or not (shown or attempts)):
            sheet.set_aside(cell, MarkedAnswer("", answer.maximum))
    sheet.save()


def _answers_of_attempts(
    course: Course, master: Master, student: str
) -> list[dict[str, MarkedAnswer]]:
    store, found = AttemptStore(course.path("submitted", "."), student, master.assignment), []
    for folder in [store.current, *store.others()]:
        with suppress(NotGradable, OSError):
            cells, _ = read_submission(folder, master, Limits(config=course.config).notebook_mb)
            found.append(answers_in(rebuild(cells, master)[0], master))
    return found
