"""Run edited versions of a student's code on cases, within a budget.

The edits may run in another process. Only arguments go there; the answers are compared here.
"""

import math
import time
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance
from tokencourse.checks.outcome import Outcome

Version = tuple[int, ...]  # the edits to make together, by their places in `Versions.lines`
UNEDITED: Version = ()
CONVERTED: Version = (-1,)  # converts the results of callees that return a loose type
BYTES_PER_CALL = 40_000  # arguments of this size count as one more call
STOPPED_CALL = 10  # one that runs until it is stopped takes as long as this many others


class Line(NamedTuple):
    """Where an edit is."""

    rank: int
    function: str  # empty for a line outside any function
    number: int  # in its cell
    text: str


class Versions(Protocol):
    """Runs edited versions of an answer: a `Program`, in this process or in the worker."""

    def lines(self) -> list[Line]:
        """Return where each possible edit is."""

    def attempt(self, version: Version, arguments: bytes, calls: int) -> Outcome:
        """Call one version. `calls` is how often this copy of it has been called before."""


@dataclass
class Budget:
    """How much work a search may still do.

    A limit on `calls` makes a search repeatable. The limits on processor time are for a reader who
    waits. After `short_seconds`, only the likely edits are still worth the wait.
    """

    calls: float
    seconds: float = math.inf
    short_seconds: float = math.inf
    started: float = field(default_factory=time.process_time)

    def spend(self, case: Case, outcome: Outcome) -> None:
        """Count one call. A large or a stopped one counts as several."""
        self.calls -= (STOPPED_CALL if outcome.stopped else 1) + case.size // BYTES_PER_CALL

    @property
    def is_spent(self) -> bool:
        return self.calls <= 0 or time.process_time() > self.started + self.seconds

    @property
    def is_late(self) -> bool:
        """Is there time left only for the likely edits, or for none?"""
        return self.is_spent or time.process_time() > self.started + self.short_seconds


@dataclass
class Run:
    """One fresh copy of one version. It is called on each case once at most."""

    versions: Versions
    version: Version
    tolerance: Tolerance
    budget: Budget
    outcomes: dict[Case, Outcome] = field(default_factory=dict)

    def outcome(self, case: Case) -> Outcome:
        """Return what this version does on a case. The first call is paid from the budget."""
        if case not in self.outcomes:
            calls = len(self.outcomes)
            self.outcomes[case] = self.versions.attempt(self.version, case.arguments, calls)
            self.budget.spend(case, self.outcomes[case])
        return self.outcomes[case]

    def passes(self, case: Case) -> bool:
        return case.passed_by(self.outcome(case), self.tolerance)
