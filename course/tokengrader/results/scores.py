"""A submission's score: its marks as the policy counts them, before anything about a person."""

from dataclasses import dataclass
from functools import cached_property

from tokengrader.notebooks.master import exercise_of
from tokengrader.policy.scoring import Scoring
from tokengrader.results.submissions import SubmissionState
from tokengrader.stores.hand_ins import HandIn
from tokengrader.stores.records import Status


@dataclass(frozen=True, eq=False)
class ScoredSubmission:
    """A submission with its points under the policy. A group's members all share one."""

    work: HandIn
    state: SubmissionState
    scoring: Scoring

    @property
    def student(self) -> str:
        return self.work.student

    @cached_property
    def to_mark(self) -> dict[str, str]:
        """The cells that wait for a marker, and that count."""
        waiting = self.state.to_mark.items()
        return {cell: why for cell, why in waiting if exercise_of(cell) not in self.scoring.waived}

    @cached_property
    def _earned(self) -> dict[str, float]:
        return self.scoring.earned(self.state.marks.cells, self.to_mark) if self.state.marks else {}

    @property
    def so_far(self) -> float | None:
        """The points of the cells that wait for nobody. None if there is no grade."""
        return sum(self._earned.values()) if self.state.marks else None

    @cached_property
    def by_exercise(self) -> dict[str, float]:
        """The points of each exercise that counts, and is wholly marked."""
        waiting = set(map(exercise_of, self.to_mark))
        return {
            name: round(points, 2) for name, points in self._earned.items() if name not in waiting
        }

    @property
    def status(self) -> Status:
        return Status.TO_MARK if self.to_mark else self.state.record.status

    @property
    def why_not_final(self) -> str:
        """What must still be done before the score is final. Empty if nothing."""
        if not self.state.marks:
            return self.state.record.reason
        cells = [f"{cell} again ({why})" if why else cell for cell, why in self.to_mark.items()]
        return f"Mark {', '.join(cells)}: use `tokengrader marks export`." if cells else ""

    @property
    def flags(self) -> list[str]:
        """What the instructor should look at, each as "kind: detail"."""
        flags = [f"{flag.kind}: {flag.detail}" for flag in self.state.record.flags]
        if self.state.restore_hint:
            flags.append(f"replaced-attempt: {self.state.restore_hint}")
        return flags
