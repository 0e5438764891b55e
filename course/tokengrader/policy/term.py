"""Deadlines, late days and the penalties that follow, kept in nbgrader's gradebook."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from tokengrader.policy import adjustments as adjusting
from tokengrader.policy.adjustments import DAYS_LATE, EXCUSED, EXTENSION, Adjustment
from tokengrader.policy.people import Person, read_people
from tokengrader.policy.settings import Scoring, parse_deadline, read_policy
from tokengrader.stores.folder import QUIET, Course
from tokengrader.stores.gradebook import read_entries, submitted_notebooks

DAY = timedelta(days=1)
# What the gradebook held before a setting or an adjustment replaced it.
_REPLACED = sql.Table(
    "tokengrader_replaced",
    sql.MetaData(),
    sql.Column("id", sql.String(32), primary_key=True),
    sql.Column("duedate", sql.DateTime),
    sql.Column("extension", sql.Interval),
)


class Lateness(NamedTuple):
    seconds: float = 0
    days: int = 0  # begun, after the grace period
    free: int = 0  # of those days


class Term:
    """Reads the policy and the adjustments, and enters their dates in the gradebook."""

    def __init__(self, course: Course) -> None:
        self.course, self.policy = course, read_policy(course)
        has_file = (course.root / adjusting.ADJUSTMENTS_FILE).exists()
        self.adjustments = adjusting.read_adjustments(course, self.people) if has_file else {}
        self.due = {name: parse_deadline(text) for name, text in self.policy.due.items()}
        self._extensions: dict[tuple[str, str], timedelta] = {}
        with course.gradebook() as gradebook:
            self._enter_dates(gradebook)

    @cached_property
    def people(self) -> list[Person]:
        return read_people(self.course)

    @cached_property
    def _by_student(self) -> dict[str, Person]:
        return {student: person for person in self.people for student in person.students}

    def adjusted(self, who: Person | str, assignment: str, kind: str = "") -> list[Adjustment]:
        if not self.adjustments:
            return []
        person = self._by_student.get(who, Person(who)) if isinstance(who, str) else who
        return [a for a in self.adjustments.get((person, assignment), []) if kind in ("", a.kind)]

    def deadline(self, who: Person | str, assignment: str) -> datetime | None:
        """Return the due date with any extension. Days are counted on the due date's own clock."""
        due = self.due.get(assignment)
        for extension in self.adjusted(who, assignment, EXTENSION):
            if extension.until:
                return extension.until.astimezone(due.tzinfo) if due else extension.until
            return due and due + extension.amount * DAY
        granted = self._extensions.get((who, assignment)) if isinstance(who, str) else None
        return (due.astimezone(UTC) + granted).astimezone(due.tzinfo) if due and granted else due

    def lateness(self, student: str, assignment: str) -> Lateness:
        """Spend the free days in order of due dates, on all work handed in, graded or not."""
        late, left = self._lateness(student, assignment), self.policy.free_days
        if not (late.days and left):
            return late
        never = datetime.max.replace(tzinfo=UTC)
        order = sorted(self.course.assignments(), key=lambda name: self.due.get(name, never))
        ids = self._by_student.get(student, Person(student, students=[student])).students
        for earlier in order[: order.index(assignment)]:
            left -= max(self._lateness(id, earlier).days for id in ids)
        return late._replace(free=min(late.days, max(left, 0)))

    def settle_penalties(self, assignment: str, student: str | None = None) -> None:
        """Work the penalties out again: marks, dates and policy change after autograding."""
        assigner = AssignLatePenalties(config=self.course.config, log=QUIET)
        plugin = assigner.plugin_class(parent=assigner)
        scoring = Scoring.of(self.course.master(assignment), self.policy)
        per_day = self.policy.late_percent / 100 * sum(scoring.worth.values())
        entries = read_entries(self.course, assignment, student)
        late = {name: self.lateness(name, assignment) for name in entries}
        with self.course.gradebook() as gradebook:
            for notebook in submitted_notebooks(gradebook, assignment, student).all():
                name = notebook.assignment.student_id
                # nbgrader keeps the time of an earlier attempt when this one has none.
                folder = self.course.path("submitted", assignment, name)
                if folder.is_dir() and not (folder / "timestamp.txt").exists():
                    notebook.assignment.timestamp = None
                if name not in entries:  # graded this moment, by another command
                    continue
                seconds, days, free = late[name]
                score, penalty = (
                    sum(scoring.earned(entries[name]).values()),
                    per_day * (days - free),
                )
                if days > free and not per_day:
                    seconds = max(seconds - free * DAY.total_seconds(), 1) if free else seconds
                    penalty = plugin.late_submission_penalty(name, score, seconds) or 0
                notebook.late_submission_penalty = max(min(penalty, score), 0) or None
            gradebook.db.commit()

    def _lateness(self, student: str, assignment: str) -> Lateness:
        folder, time = self.course.path("submitted", assignment, student), None
        if not folder.is_dir() or self.adjusted(student, assignment, EXCUSED):
            return Lateness()
        for stated in self.adjusted(student, assignment, DAYS_LATE):
            return Lateness(stated.amount * DAY.total_seconds(), ceil(stated.amount))
        if deadline := self.deadline(student, assignment):
            with suppress(ValueError, OverflowError, OSError):  # `grade` reports a bad time
                time = parse_utc((folder / "timestamp.txt").read_text("utf-8").strip())
        if not deadline or not time:
            return Lateness()
        time, grace = time.replace(tzinfo=UTC), timedelta(minutes=self.policy.grace_minutes)
        late = time - deadline.astimezone(UTC)
        # Within one zone, Python subtracts as the clock on the wall does.
        days = ceil(((time - grace).astimezone(deadline.tzinfo) - deadline) / DAY)
        return Lateness(max(late.total_seconds(), 0), max(days, 1) if late > grace else 0)

    def _enter_dates(self, gradebook: api.Gradebook) -> None:
        db = gradebook.db
        db.execute(sql.schema.CreateTable(_REPLACED, if_not_exists=True))
        replaced = {row.id: row for row in db.execute(_REPLACED.select())}

        def enter(row: Any, column: str, value: object) -> None:
            if value is not None and row.id not in replaced:
                db.execute(_REPLACED.insert().values({"id": row.id, column: getattr(row, column)}))
            if value is not None:
                setattr(row, column, value)
            elif row.id in replaced:
                setattr(row, column, getattr(replaced[row.id], column))
                db.execute(_REPLACED.delete().where(_REPLACED.c.id == row.id))

        for assignment in gradebook.assignments:
            name, due = assignment.name, self.due.get(assignment.name)
            enter(assignment, "duedate", due and due.astimezone(UTC).replace(tzinfo=None))
            if assignment.duedate:
                due = self.due.setdefault(name, assignment.duedate.replace(tzinfo=UTC))
            for submission in assignment.submissions:
                student = submission.student_id
                until = self.adjusted(student, name, EXTENSION) and self.deadline(student, name)
                longer = until.astimezone(UTC) - due.astimezone(UTC) if until and due else None
                enter(submission, "extension", longer)
                if submission.extension:
                    self._extensions[student, name] = submission.extension
        db.commit()


class LatePenalties(AssignLatePenalties):  # type: ignore[misc]
    """Gives `nbgrader autograde` and the Formgrader the penalty that `grade` gives."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        converter, names = self.parent.parent, resources["nbgrader"]
        if not hasattr(converter, "course"):
            # `grade` has a converter of its own, and settles the whole class at the end.
            Term(Course.of(converter)).settle_penalties(names["assignment"], names["student"])
        return nb, resources
