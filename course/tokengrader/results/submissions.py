"""The state of each submission now, whichever command graded it."""

import glob
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tokengrader.notebooks.master import Master
from tokengrader.results.untied_marks import tie_in_memory
from tokengrader.stores import fingerprint
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import SubmissionMarks, read_marks
from tokengrader.stores.records import GradingRecord, Status, read_record


@dataclass(frozen=True)
class SubmissionState:
    """What is stored about one submission, checked against its files and today's tests."""

    student: str  # the folder's name
    record: GradingRecord
    marks: SubmissionMarks | None = None  # None unless the record has a grade
    to_mark: Mapping[str, str] = field(default_factory=dict)  # by grade id: why again, or ""
    is_outdated: bool = False  # the grade stands, but the tests or the grader have changed since
    restore_hint: str = ""  # how to go back to a marked attempt that this one has replaced
    submitted: Path = Path()  # a folder
    autograded: Path = Path()  # a notebook
    feedback: Path = Path()  # a page, which may not exist


def read_states(
    course: Course, assignment: str, student: str | None = None
) -> dict[str, SubmissionState]:
    """Return every submission, or one, by student id. A grade for other files counts as none."""
    master = course.master(assignment)
    marks = read_marks(course, assignment, student, with_text=False)
    tests = fingerprint.tests_hash(master, course.config)
    current = tests, fingerprint.grader_hash(master)
    students = [student] if student else course.students(assignment)
    return {name: _state(course, master, name, marks.get(name), current) for name in students}


def _state(
    course: Course,
    master: Master,
    student: str,
    marks: SubmissionMarks | None,
    tests_and_grader: tuple[str, str],
) -> SubmissionState:
    submitted = course.path("submitted", master.assignment, student)
    folder = course.path("autograded", master.assignment, student)
    record, notebook, is_outdated = read_record(folder), folder / master.path.name, False
    hashes = fingerprint.submission_hashes(submitted, folder)
    if marks:
        tie_in_memory(course, master, student, marks)
    if record and record.fingerprint.submission not in hashes:
        record = GradingRecord(Status.NOT_GRADED, "The submission has changed. Run `grade` again.")
    elif not record or not _is_whole(record, notebook, marks):
        record = GradingRecord(Status.NOT_GRADED, "Run `tokengrader grade`.")
    elif _tests_have_changed(record, tests_and_grader, course):
        may_have_new_points = record.has_grade and record.fingerprint.tests != tests_and_grader[0]
        withheld = marks and may_have_new_points and _changed_points(notebook, master, marks)
        record, is_outdated = withheld or record, not withheld
    replaced = _replaced_attempt(marks, hashes) if marks else ""
    counted = marks if record.has_grade else None
    return SubmissionState(
        student,
        record,
        counted,
        dict(_cells_to_mark(master, counted)) if counted else {},
        is_outdated,
        _restore_hint(course, master.assignment, student, replaced) if replaced else "",
        submitted,
        notebook,
        course.path("feedback", master.assignment, student) / f"{master.path.stem}.html",
    )


def _is_whole(record: GradingRecord, notebook: Path, marks: SubmissionMarks | None) -> bool:
    """Do the autograded notebook and the gradebook hold what the record says?"""
    if not record.has_grade:
        return True
    scores = {name: cell.auto for name, cell in marks.cells.items()} if marks else {}
    return (
        all(scores.get(mark.grade_id) == mark.earned for mark in record.marks)
        and notebook.is_file()
        and fingerprint.has_digest(notebook.read_text("utf-8", "replace"), record.notebook)
    )


def _tests_have_changed(record: GradingRecord, now: tuple[str, str], course: Course) -> bool:
    then = record.fingerprint.tests, record.fingerprint.grader
    return then != now or fingerprint.have_changed(record.modules, course.root)


def _changed_points(notebook: Path, master: Master, marks: SubmissionMarks) -> GradingRecord | None:
    """Return a record without a grade, if the old points would meet a new maximum."""
    graded = json.loads(notebook.read_bytes())["cells"]
    labels = (cell["metadata"].get("nbgrader", {}) for cell in graded)
    old = {each.get("grade_id", ""): float(each.get("points", 0)) for each in labels}
    new = master.cell_points
    changed = [name for name in new | old if new.get(name, 0) != old.get(name, 0)]
    marked = [name for name, c in marks.cells.items() if name in changed and c.manual is not None]
    if not changed:
        return None
    name = (marked or changed)[0]
    change = f"{name} is now worth {new.get(name, 0):g}, not {old.get(name, 0):g}."
    if marked:
        cure = "Run `tokengrader grade`, and mark it again."
        return GradingRecord(Status.TO_MARK, f"{change} {cure}")
    return GradingRecord(Status.NOT_GRADED, f"{change} Run `tokengrader grade`.")


def _cells_to_mark(master: Master, marks: SubmissionMarks) -> Iterator[tuple[str, str]]:
    for name in marks.unmarked:
        yield name, ""
    for name, earlier in marks.to_review.items():
        is_same = earlier.answer.hash == marks.history.answers[name].hash
        changed = "the points have" if is_same else "the answer has"
        yield name, f"it had {earlier}, but {changed} changed"
    for name, cell in marks.cells.items():
        maximum = master.cell_points.get(name)
        if maximum is not None and cell.manual and not 0 <= cell.manual <= maximum:
            yield name, f"{cell.manual:g} is not from 0 to {maximum:g}"


def _replaced_attempt(marks: SubmissionMarks, hashes: list[str]) -> str:
    """Return the hash of a marked attempt that is no longer the one that counts, if any."""
    history = marks.history
    if marks.has_manual_marks and history.submission not in ["", *hashes]:
        return history.submission  # what replaced it is not graded yet, or cannot be
    return "" if history.replaced_attempt in hashes else history.replaced_attempt


def _restore_hint(course: Course, assignment: str, student: str, replaced: str) -> str:
    store = AttemptStore(course.path("submitted", "."), student, assignment)
    pattern = glob.escape(f"{student}+{assignment}+") + "*"
    kept = [*store.others(), *course.inbound.glob(pattern)]
    found = [folder for folder in kept if replaced in fingerprint.submission_hashes(folder)]
    earlier = f"the files of {_from_root(found[0], course)}" if found else "the earlier files"
    return (
        f"this replaces an attempt that was marked. To count the marked attempt, put {earlier} in "
        f"place of those in {_from_root(store.current, course)}, and grade again"
    )


def _from_root(path: Path, course: Course) -> Path:
    return path.relative_to(course.root) if path.is_relative_to(course.root) else path
