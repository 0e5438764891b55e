"""What each exercise of an assignment counts for, once the policy has had its say."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tokengrader.notebooks.master import Master, exercise_of, grade_id, points_of
from tokengrader.stores.gradebook import CellMarks

DROP, FULL = "drop", "full"


@dataclass(frozen=True)
class Scoring:
    """An assignment's points for each exercise, and the rules of `c.Policy.exercises` for them."""

    points: Mapping[str, float] = field(default_factory=dict)  # by exercise, in the master
    rules: Mapping[str, str | float] = field(default_factory=dict)  # DROP, FULL or the new points

    @classmethod
    def of(cls, master: Master, rules: Mapping[str, str | float]) -> "Scoring":
        """Add up a master's points by exercise, and apply the rules. A rule of 0 means "drop"."""
        points: dict[str, float] = defaultdict(float)
        for cell in filter(points_of, master.notebook.cells):
            points[exercise_of(grade_id(cell))] += points_of(cell)
        return cls(dict(points), {name: rule or DROP for name, rule in rules.items()})

    @cached_property
    def worth(self) -> dict[str, float]:
        """The points of each exercise that is not dropped."""
        kept = [name for name in self.points if self.rules.get(name) != DROP]
        return {name: self.points[name] * self.scale(name) for name in kept}

    @cached_property
    def maximum(self) -> float:
        """The points that the assignment is out of, under the rules."""
        return round(sum(self.worth.values()), 6)

    @cached_property
    def waived(self) -> list[str]:
        """The exercises whose marks do not matter."""
        return [name for name, rule in self.rules.items() if rule in (DROP, FULL)]

    def scale(self, exercise: str) -> float:
        """Return what one of the master's points counts for."""
        rule = self.rules.get(exercise)
        return 1 if rule is None or isinstance(rule, str) else rule / self.points[exercise]

    def cell_score(self, cell: str, score: float, points: float) -> tuple[float, float]:
        """Return what one cell adds to the total, and the most that it can."""
        exercise = exercise_of(cell)
        if self.rules.get(exercise) == DROP:
            return 0, 0
        if self.rules.get(exercise) == FULL:
            return points, points
        return score * self.scale(exercise), points * self.scale(exercise)

    def earned(
        self, cells: Mapping[str, CellMarks], waiting: Collection[str] = ()
    ) -> dict[str, float]:
        """Return what each exercise adds to the total, without the cells that are waiting."""
        earned = defaultdict[str, float](float)
        for cell, marks in cells.items():
            exercise = exercise_of(cell)
            if self.rules.get(exercise) == FULL:
                earned.setdefault(exercise, self.worth[exercise])
                earned[exercise] += marks.extra_credit or 0
            elif cell not in waiting and exercise not in self.waived:
                earned[exercise] += (marks.score or 0) * self.scale(exercise)
        return dict(earned)

    @property
    def notes(self) -> list[str]:
        """A sentence about each rule, for students and staff."""
        words = {DROP: "is dropped, and counts for nobody", FULL: "gives everybody full marks"}
        return [
            f"{name} {words[rule]}."
            if isinstance(rule, str)
            else f"{name} is scaled from {self.points[name]:g} to {rule:g} points."
            for name, rule in self.rules.items()
        ]
