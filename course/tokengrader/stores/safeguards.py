"""Stop before a lost gradebook or a lost secret can change anybody's grade."""

from tokencourse.errors import CourseError
from tokengrader.exercises.secret import SECRET_FILE, SECRET_VARIABLE, course_secret
from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import reading, submitted_notebooks
from tokengrader.stores.records import read_record


def require_stores(course: Course, assignment: str) -> None:
    """Raise if the course secret is lost, or the gradebook lacks grades that were given."""
    require_secret(course, assignment)
    if course.has_graded_work(assignment):
        with reading(course) as db:
            if not db or not submitted_notebooks(db, assignment).first():
                raise course.lost_gradebook(f"holds none of the grades of {assignment}")


def require_secret(course: Course, assignment: str) -> None:
    """Raise if the course had a secret, and it is now missing."""
    if course_secret(course.root):
        return
    # `init` writes a secret and this list. A clone of the repository has the list, but no secret.
    ignored, is_clone = course.root / ".gitignore", (course.root / "pyproject.toml").exists()
    had_one = not is_clone and ignored.is_file() and SECRET_FILE.encode() in ignored.read_bytes()
    records = map(read_record, course.path("autograded", ".").glob(f"[!.]*/{assignment}"))
    if had_one or any(record and record.used_secret for record in records):
        raise CourseError(
            "The course secret is missing. Without it, the hidden tests would use cases that are "
            f"public. Restore {course.root / SECRET_FILE} from your backup, or set "
            f"{SECRET_VARIABLE}. If it is lost, write any long random text in that file, and "
            "grade everyone again."
        )
