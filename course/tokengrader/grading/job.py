"""Grade one student, in a process of the pool: nbgrader's own converter, aimed at one folder."""

import errno
import warnings
from pathlib import Path

from nbgrader.converters import Autograde
from nbgrader.utils import rmtree
from sqlalchemy.exc import DBAPIError, SAWarning

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.errors import GraderFault, NotGradable
from tokengrader.grading.manual_marks import withdraw_scores
from tokengrader.grading.migration import protect_marks
from tokengrader.notebooks.submission import NBGRADER_FILES, files_in
from tokengrader.notebooks.text import writable
from tokengrader.stores.fingerprint import fingerprint
from tokengrader.stores.folder import QUIET, Course
from tokengrader.stores.hand_ins import read_timestamp
from tokengrader.stores.records import GradingRecord, Status, write_record

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Autograde(Autograde):  # type: ignore[misc]
    """nbgrader's converter globs for its input, which fails on brackets, and only logs errors."""

    course: Course

    def init_notebooks(self) -> None:
        self.assignments: dict[str, list[str]] = {}  # the caller protects the marks

    def convert_notebooks(self) -> None:
        names = assignment, student = self.coursedir.assignment_id, self.coursedir.student_id
        source = self.course.path("submitted", *names)
        self.notebooks = [str(source / self.course.master(assignment).path.name)]
        # nbgrader's own set-up opens the gradebook five times, and copies every side file.
        with self.course.gradebook() as gradebook:
            if self.create_student:
                gradebook.update_or_create_student(student)
            time = read_timestamp(source, self.course.exchange_zone)
            gradebook.update_or_create_submission(assignment, student, timestamp=time)
        for path in filter(Path.is_file, (source / name for name in NBGRADER_FILES)):
            write_atomically(self.course.path("autograded", *names) / path.name, path.read_bytes())
        self.convert_single_notebook(*self.notebooks)
        self.set_permissions(*names)
        self.run_post_convert_hook()


def autograde(course: Course, assignment: str, student: str) -> None:
    """Grade one student, and leave a record. Raises only what would fail for the others too."""
    if writable(student) != student:
        reason = "The name of this student's folder in submitted/ is not UTF-8. Rename it."
        return _record_no_grade(course, assignment, student, Status.FAULT, reason)
    protect_marks(course, assignment, student)
    try:
        _clear(course, assignment, student)
        folder = course.path("submitted", assignment, student)
        files_in(folder)  # refuses links, before nbgrader follows one
        _check_timestamp(course, folder)
        _convert(course, assignment, student)
    except NotGradable as problem:
        leave_ungraded(course, assignment, student, Status.NOT_GRADABLE, str(problem))
    except Exception as fault:
        if isinstance(fault, DBAPIError) or getattr(fault, "errno", 0) in DISK_FULL:
            raise
        reason = str(fault) if isinstance(fault, GraderFault) else f"{fault!r:.500}"
        leave_ungraded(course, assignment, student, Status.FAULT, reason)
    return None


def leave_ungraded(course: Course, assignment: str, student: str, status: Status, why: str) -> None:
    """Remove a submission's automatic scores and its output, and record why it has no grade.

    Manual marks stay.
    """
    _clear(course, assignment, student)
    withdraw_scores(course.directory().db_url, assignment, student)
    _record_no_grade(course, assignment, student, status, why)


def _record_no_grade(
    course: Course, assignment: str, student: str, status: Status, why: str
) -> None:
    folder = course.path("submitted", assignment, student)
    hashes = fingerprint(folder, course.master(assignment), course.config)
    write_record(course.path("autograded", assignment, student), GradingRecord(status, why, hashes))


def _convert(course: Course, assignment: str, student: str) -> None:
    directory = course.directory(assignment_id=assignment, student_id=student)
    converter = _Autograde(directory, config=course.config, log=QUIET)
    converter.course = course
    with warnings.catch_warnings(action="ignore", category=SAWarning):  # about nbgrader's own code
        converter.start()


def _check_timestamp(course: Course, folder: Path) -> None:
    try:
        read_timestamp(folder, course.exchange_zone)
    except CourseError as problem:
        raise GraderFault(str(problem)) from None


def _clear(course: Course, assignment: str, student: str) -> None:
    for step in ("autograded", "feedback"):
        _remove(course.path(step, assignment, student))


def _remove(folder: Path) -> None:
    if folder.exists():
        rmtree(str(folder))
