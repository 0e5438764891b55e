"""A term: its people, what they handed in and when, and the rules. All of it is plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from tokengrader.people import People, Person
from tokengrader.policy.adjustments import Adjustment, AdjustmentKind, Adjustments
from tokengrader.policy.scoring import Scoring
from tokengrader.policy.settings import Policy
from tokengrader.stores.dates import GradebookDates
from tokengrader.stores.hand_ins import HandIn
from tokengrader.times import DAY, parse_deadline

# nbgrader's late-submission plugin: from a student id, a score and the seconds late to a penalty.
LatePlugin = Callable[[str, float, float], float | None]


def due_dates(policy: Policy, dates: GradebookDates) -> dict[str, datetime]:
    """Return each assignment's due date. The policy's replaces the gradebook's."""
    return {**dates.due, **{name: parse_deadline(text) for name, text in policy.due.items()}}


@dataclass(frozen=True)
class Term:
    """All that results depend on, apart from the marks and the present time."""

    assignments: Sequence[str]
    hand_ins: Sequence[HandIn]
    people: People
    policy: Policy
    scoring_of: Callable[[str], Scoring]
    adjustments: Adjustments = field(default_factory=dict)
    dates: GradebookDates = field(default_factory=GradebookDates)
    late_plugin: LatePlugin | None = None

    @cached_property
    def due(self) -> dict[str, datetime]:
        return due_dates(self.policy, self.dates)

    @cached_property
    def work(self) -> dict[str, list[HandIn]]:
        """What was handed in, for each assignment."""
        work: dict[str, list[HandIn]] = {name: [] for name in self.assignments}
        for hand_in in self.hand_ins:
            work[hand_in.assignment].append(hand_in)
        return work

    @cached_property
    def in_order_of_due_dates(self) -> list[str]:
        """The assignments, the earliest first. Those without a due date come last."""
        never = datetime.max.replace(tzinfo=UTC)
        return sorted(self.assignments, key=lambda name: self.due.get(name, never))

    @property
    def penalises_lateness(self) -> bool:
        return bool(self.policy.late_percent or self.late_plugin)

    def adjustments_of(self, person: Person, assignment: str) -> list[Adjustment]:
        return self.adjustments.get((person, assignment), [])

    def adjustment(
        self, person: Person, assignment: str, kind: AdjustmentKind
    ) -> Adjustment | None:
        """Return the person's first adjustment of this kind, if there is one."""
        return next((a for a in self.adjustments_of(person, assignment) if a.kind is kind), None)

    def deadline(self, person: Person, assignment: str) -> datetime | None:
        """Return the due date with any extension. Days are counted on the due date's own clock."""
        due = self.due.get(assignment)
        extension = self.adjustment(person, assignment, AdjustmentKind.EXTENSION)
        if extension and extension.until:
            return extension.until.astimezone(due.tzinfo) if due else extension.until
        if not due:
            return None
        if extension:
            return due + extension.amount * DAY
        granted = (
            self.dates.extensions.get((work.student, assignment), timedelta())
            for work in self.people.work_of(person, assignment)
        )
        return (due.astimezone(UTC) + max(granted, default=timedelta())).astimezone(due.tzinfo)
