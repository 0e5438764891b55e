"""Where each student stands now, whichever command graded them."""

from dataclasses import dataclass
from pathlib import Path

from nbformat.reader import reads

from tokengrader.judge.limits import Limits
from tokengrader.notebooks.master import Master, grade_id, points_of
from tokengrader.stores import fingerprint
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import SubmissionMarks, read_entries
from tokengrader.stores.records import GradingRecord, Status, read_record


@dataclass(frozen=True)
class Standing:
    student: str
    record: GradingRecord
    entry: SubmissionMarks | None  # None unless the record has a grade
    feedback: Path  # which may not exist
    outdated: bool = False  # the grade stands, but the tests or the grader have changed since
    submitted: Path = Path()  # a folder
    autograded: Path = Path()  # a notebook
    displaced: str = ""  # the hash of a marked submission that is no longer the one that counts


def standings(course: Course, assignment: str, student: str | None = None) -> list[Standing]:
    """Return everyone in submitted/, or one student. A grade for other files counts as none."""
    master, entries = course.master(assignment), read_entries(course, assignment, student)
    students = [student] if student else course.students(assignment)
    return [_standing(course, master, name, entries.get(name)) for name in students]


def _standing(
    course: Course, master: Master, student: str, entry: SubmissionMarks | None
) -> Standing:
    folder = course.path("autograded", master.assignment, student)
    record, notebook, outdated = read_record(folder), folder / master.path.name, False
    submitted = course.path("submitted", master.assignment, student)
    now = fingerprint.fingerprint(submitted, master, Limits(config=course.config))
    if record and record.fingerprint.submission != now.submission:
        record = GradingRecord(Status.NOT_GRADED, "The submission has changed. Run `grade` again.")
    elif not record or not _is_whole(record, notebook, entry):
        record = GradingRecord(Status.NOT_GRADED, "Run `tokengrader grade`.")
    elif record.fingerprint != now or fingerprint.have_changed(record.modules, course.root):
        withheld = entry and record.has_grade and _changed_points(notebook, master, entry)
        record, outdated = withheld or record, not withheld
    feedback = course.path("feedback", master.assignment, student) / f"{master.path.stem}.html"
    displaced = _displaced(entry, now.submission) if entry else ""
    entry = entry if record.has_grade else None
    return Standing(student, record, entry, feedback, outdated, submitted, notebook, displaced)


def _is_whole(record: GradingRecord, notebook: Path, entry: SubmissionMarks | None) -> bool:
    """Do the autograded notebook and the gradebook hold what the record says?"""
    if not record.has_grade:
        return True
    scores = {name: grade.auto for name, grade in entry.grades.items()} if entry else {}
    return (
        all(scores.get(mark.grade_id) == mark.earned for mark in record.marks)
        and notebook.is_file()
        and fingerprint.digest(notebook.read_text("utf-8", "replace")) == record.notebook
    )


def _changed_points(notebook: Path, master: Master, entry: SubmissionMarks) -> GradingRecord | None:
    """Return a record without a grade, if the old points would meet a new maximum."""
    graded = reads(notebook.read_text("utf-8"))
    old, new = ({grade_id(c): points_of(c) for c in nb.cells} for nb in (graded, master.notebook))
    changed = [name for name in new | old if new.get(name, 0) != old.get(name, 0)]
    marked = [name for name, g in entry.grades.items() if name in changed and g.manual is not None]
    for name in marked + changed:
        change = f"{name} is now worth {new.get(name, 0):g}, not {old.get(name, 0):g}."
        if marked:
            return GradingRecord(
                Status.TO_MARK, f"{change} Run `tokengrader grade`, and mark it again."
            )
        return GradingRecord(Status.NOT_GRADED, f"{change} Run `tokengrader grade`.")
    return None


def _displaced(entry: SubmissionMarks, submission: str) -> str:
    history = entry.history
    if entry.has_manual_marks and history.submission not in ("", submission):
        return history.submission  # what replaced it is not graded yet, or cannot be
    return history.displaced if history.displaced != submission else ""
