"""What is known about each folder in submitted/ without opening its notebook: who and when."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo

from tokencourse.errors import CourseError
from tokengrader.lms.origin import Lms, Origin
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.folder import Course
from tokengrader.times import parse_time


@dataclass(frozen=True, eq=False)
class HandIn:
    """The work in one folder, submitted/STUDENT/ASSIGNMENT. It may be a group's."""

    student: str  # the folder's name, which is nbgrader's student id
    assignment: str
    origin: Origin | None = None  # None for work that `collect` never saw
    is_marked_late: bool = False  # by an LMS that gives no time
    time: datetime | None = None
    has_unreadable_time: bool = False

    @property
    def lms(self) -> Lms:
        """The LMS that the work came from, or `Lms.PLAIN` if there is none."""
        return self.origin.lms if self.origin else Lms.PLAIN

    @property
    def is_anonymous(self) -> bool:
        return bool(self.origin and self.origin.is_anonymous)


def read_hand_ins(course: Course) -> list[HandIn]:
    """Return who handed in each folder of submitted/, and when, for all assignments."""
    submitted, zone = course.path("submitted", "."), course.exchange_zone
    return [
        hand_in_of(AttemptStore(submitted, student, assignment), zone)
        for assignment, students in course.students_by_assignment().items()
        for student in students
    ]


def hand_in_of(store: AttemptStore, zone: tzinfo | None) -> HandIn:
    """Return who sent the attempt that counts, and when. `zone` is that of nbgrader's exchange."""
    labels = store.labels()
    counted = labels.get(store.current)
    origins = [label.origin for label in [counted, *labels.values()] if label]
    # Work that came by e-mail still belongs to the LMS's row of an earlier attempt.
    origin = min(origins, key=lambda o: (o.lms is Lms.PLAIN, o.is_anonymous), default=None)
    names = store.current.parent.name, store.current.name
    is_marked_late = bool(counted and counted.origin.late)
    try:
        return HandIn(*names, origin, is_marked_late, read_timestamp(store.current, zone))
    except CourseError:
        return HandIn(*names, origin, is_marked_late, has_unreadable_time=True)


def read_timestamp(folder: Path, exchange_zone: tzinfo | None) -> datetime | None:
    """Return the time of handing in, in UTC. As for nbgrader, one without a zone is in UTC."""
    path = folder / "timestamp.txt"
    if not path.is_file() or not (text := path.read_text("utf-8-sig", "replace").strip()):
        return None
    with suppress(CourseError, OverflowError):
        if time := parse_time(text, exchange_zone or _zone_named_in(text)):
            return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    raise CourseError(
        f"{path} holds no time that can be read. Write one like 2026-03-01 17:00:00 UTC."
    )


def _zone_named_in(text: str) -> tzinfo | None:
    """A few abbreviations, such as EST and CET, are also the names of zones."""
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(text.split()[-1])
    return None
