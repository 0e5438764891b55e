"""Due dates and extensions in the gradebook: those of the instructor, and those that we entered.

We enter the policy's dates so that nbgrader's screens show them. They must not be read back as the
instructor's own, so two tables of ours hold what we entered, and what stood there before.
"""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.orm import Session

from tokengrader.stores.folder import Course
from tokengrader.stores.gradebook import reading


def _table(name: str) -> sql.Table:
    return sql.Table(
        name,
        sql.MetaData(),
        sql.Column("id", sql.String(32), primary_key=True),  # of an assignment or a submission
        sql.Column("duedate", sql.DateTime),
        sql.Column("extension", sql.Interval),
    )


REPLACED, ENTERED = _table("tokengrader_replaced"), _table("tokengrader_entered")


class GradebookDates(NamedTuple):
    """What the instructor set with nbgrader's own tools."""

    due: Mapping[str, datetime] = {}  # by assignment
    extensions: Mapping[tuple[str, str], timedelta] = {}  # by student id and assignment
    entered_due: Mapping[str, datetime] = {}  # ours, which the gradebook shows in their place


class DateLog:
    """Tells our dates from the instructor's."""

    def __init__(self, db: Session) -> None:
        self._db = db
        self._replaced, self._entered = self._read(REPLACED), self._read(ENTERED)

    def _read(self, table: sql.Table) -> dict[str, Any]:
        if not sql.inspect(self._db.connection()).has_table(table.name):
            return {}
        return {row.id: row for row in self._db.execute(table.select())}

    def own_value(self, row: Any, column: str) -> Any:
        """Return what the instructor last set in this column of an assignment or a submission."""
        shown = getattr(row, column)
        if row.id not in self._replaced:
            return shown
        # A gradebook that has only the first table does not say what we entered.
        if row.id in self._entered and shown != getattr(self._entered[row.id], column):
            return shown
        return getattr(self._replaced[row.id], column)

    def enter(self, row: Any, column: str, value: object) -> None:
        """Show our value, or with None the instructor's own again. The caller commits."""
        own = self.own_value(row, column)
        setattr(row, column, own if value is None else value)
        self._keep(REPLACED, self._replaced, row.id, {} if value is None else {column: own})
        self._keep(ENTERED, self._entered, row.id, {} if value is None else {column: value})

    def _keep(self, table: sql.Table, rows: dict[str, Any], id: str, new: dict[str, Any]) -> None:
        old = rows.get(id)
        if old and new and all(getattr(old, column) == new[column] for column in new):
            return
        if old or new:
            self._db.execute(sql.schema.CreateTable(table, if_not_exists=True))
            self._db.execute(table.delete().where(table.c.id == id))
        if new:
            self._db.execute(table.insert().values(id=id, **new))


def read_dates(course: Course) -> GradebookDates:
    """Return the due dates and extensions that the instructor set in the gradebook."""
    due, extensions, entered_due = {}, {}, {}
    with reading(course) as db:
        if not db:
            return GradebookDates()
        log, assignment, submission = DateLog(db), api.Assignment, api.SubmittedAssignment
        for row in db.query(assignment.id, assignment.name, assignment.duedate):
            if own := log.own_value(row, "duedate"):
                due[row.name] = own.replace(tzinfo=UTC)
            if row.duedate and row.duedate != own:
                entered_due[row.name] = row.duedate.replace(tzinfo=UTC)
        columns = submission.id, submission.student_id, submission.extension, assignment.name
        for row in db.query(*columns).join(submission.assignment):
            if own := log.own_value(row, "extension"):
                extensions[row.student_id, row.name] = own
    return GradebookDates(due, extensions, entered_due)
