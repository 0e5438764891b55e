"""How late a person's work is, which of those days are free, and what the rest cost."""

from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from tokengrader.lms.grades.layout import WorksheetStatus
from tokengrader.lms.origin import Lms
from tokengrader.people import Person
from tokengrader.policy.adjustments import AdjustmentKind
from tokengrader.policy.rules import Term
from tokengrader.policy.scoring import Scoring
from tokengrader.policy.settings import Policy
from tokengrader.stores.hand_ins import HandIn
from tokengrader.times import DAY, elapsed, show_duration


class Lateness(NamedTuple):
    """How late one person's work is, or why that is not known."""

    delay: timedelta = timedelta()
    days: int = 0  # begun, after the grace period
    free_days: int = 0  # of those days
    unmeasured: str = ""  # why we cannot tell how late it is
    needs_worksheet: bool = False  # Moodle's worksheet would tell
    waits_for: str = ""  # an earlier assignment that may yet use up free days

    def __str__(self) -> str:
        if not self.delay:
            return self.unmeasured
        free = f" ({self.free_days} d free)" if self.free_days else ""
        return f"{show_duration(self.delay)} late{free}"


def lateness_of(term: Term, person: Person, assignment: str) -> Lateness:
    """Return how late a person's work is, and how many of those days are free.

    Free days are spent in order of due dates, on all work handed in, graded or not.
    """
    late, left = _before_free_days(term, person, assignment), term.policy.free_days
    if not (late.days and left):
        return late
    order, unsettled = term.in_order_of_due_dates, ""
    for earlier in order[: order.index(assignment)]:
        before = _before_free_days(term, person, earlier)
        left -= before.days
        if before.unmeasured or _may_have_other_work(term, person, earlier):
            unsettled = unsettled or earlier
    if left <= 0:
        return late
    return late._replace(free_days=min(late.days, left), waits_for=unsettled)


def lateness_at(time: datetime, deadline: datetime, policy: Policy) -> Lateness:
    """Return the lateness of work handed in at `time`, before any free days.

    After the grace period, each day that has begun counts as a whole one.
    """
    delay, grace = elapsed(deadline, time), timedelta(minutes=policy.grace_minutes)
    if delay <= grace:
        return Lateness(max(delay, timedelta()))
    # By the clock on the wall, so that a day ends at the same time when the clocks change.
    days = ceil(((time - grace).astimezone(deadline.tzinfo) - deadline) / DAY)
    return Lateness(delay, max(days, 1))


def percent_penalty(late: Lateness, policy: Policy, scoring: Scoring) -> float:
    """Return the points that `late_percent` takes for the late days that are not free."""
    return policy.late_percent / 100 * scoring.maximum * (late.days - late.free_days)


def penalty_of(term: Term, work: HandIn, late: Lateness, score: float) -> float:
    """Return what this lateness takes from a score, which is never more than the score."""
    penalty = percent_penalty(late, term.policy, term.scoring_of(work.assignment))
    if term.late_plugin and late.days > late.free_days:
        seconds = max((late.delay - late.free_days * DAY).total_seconds(), 1)
        penalty = term.late_plugin(work.student, score, seconds) or 0
    return max(min(penalty, score), 0)


def _may_have_other_work(term: Term, person: Person, assignment: str) -> bool:
    kinds = {adjustment.kind for adjustment in term.adjustments_of(person, assignment)}
    if kinds & {AdjustmentKind.EXCUSED, AdjustmentKind.SCORE}:
        return False
    has_several = len(term.people.work_of(person, assignment)) > 1
    return has_several or any(term.people.work_that_may_be(person, assignment))


def _before_free_days(term: Term, person: Person, assignment: str) -> Lateness:
    works = term.people.work_of(person, assignment)
    if term.adjustment(person, assignment, AdjustmentKind.EXCUSED):
        return Lateness()
    has_score = works or term.adjustment(person, assignment, AdjustmentKind.SCORE)
    if has_score and (stated := term.adjustment(person, assignment, AdjustmentKind.DAYS_LATE)):
        return Lateness(stated.amount * DAY, ceil(stated.amount))
    return _measured(term, person, works[0]) if len(works) == 1 else Lateness()


def _measured(term: Term, person: Person, work: HandIn) -> Lateness:
    deadline = term.deadline(person, work.assignment)
    if deadline and work.time:
        return lateness_at(work.time, deadline, term.policy)
    if deadline and work.has_unreadable_time:
        return Lateness(unmeasured="timestamp.txt holds no time")
    if work.is_marked_late:
        return Lateness(unmeasured=f"marked late by {work.lms.title()}, which gives no time")
    if work.lms is not Lms.MOODLE:
        return Lateness()
    if row := term.people.row_of(person, work.assignment):
        return _by_worksheet(term, person, work.assignment, row.status)
    if term.penalises_lateness:
        return Lateness(unmeasured="perhaps late", needs_worksheet=True)
    return Lateness()


def _by_worksheet(term: Term, person: Person, assignment: str, status: WorksheetStatus) -> Lateness:
    """Moodle counts from its own due date, which we take to be ours."""
    if status.late_by is None:
        return Lateness(unmeasured=f"perhaps late: Moodle's worksheet says {status.text!r}")
    if not status.late_by:
        return Lateness()
    extra = _extra_time(term, person, assignment)
    if extra is None or (extra and status.is_extended):
        return Lateness(unmeasured="late on Moodle, which may not know of the extension")
    delay = max(status.late_by - extra, timedelta())
    counted = delay - timedelta(minutes=term.policy.grace_minutes)
    return Lateness(delay, max(ceil(counted / DAY), 0))


def _extra_time(term: Term, person: Person, assignment: str) -> timedelta | None:
    """Return the length of the person's extension, or None if there is no date to count from."""
    due, deadline = term.due.get(assignment), term.deadline(person, assignment)
    if due and deadline:
        return elapsed(due, deadline)
    if extension := term.adjustment(person, assignment, AdjustmentKind.EXTENSION):
        return None if extension.until else extension.amount * DAY
    return timedelta()
