"""What the hidden tests found, as data, and as a teacher's note."""

import re
from dataclasses import dataclass, field, replace

from tokencourse.checks.advice import Advice
from tokencourse.checks.results import Results


@dataclass(frozen=True)
class Verdict:
    """One exercise's points, the result of each group, a failing case, and the advice."""

    exercise: str
    earned: float
    points: float
    groups: dict[str, str] = field(default_factory=dict)  # "passed", "half", "failed" or "not run"
    failure: list[str] = field(default_factory=list)  # a small failing case, in words
    failure_group: str = ""
    attempted: bool = True
    mistake: str = ""
    advice: str = ""
    mend_first: str = ""  # the functions that this one calls, and that are at fault
    from_scratch: bool = True
    notes: list[str] = field(default_factory=list)  # such as the line to look at
    measures: dict[str, float] = field(default_factory=dict)  # by name, for the class report

    def __str__(self) -> str:
        heading = f"{self.exercise}: {self.earned:g} of {self.points:g} points"
        if not self.attempted:
            return f"{heading}, not attempted yet"
        return "\n".join([heading, *self.details()])

    @property
    def measured(self) -> list[str]:
        """A line of text for each of `measures`."""
        return [f"{name}: {value:.4g}" for name, value in self.measures.items()]

    def details(self) -> list[str]:
        """Return the lines that are printed below the heading with the points."""
        lines = []
        for group, result in self.groups.items():
            lines.append(f"  {result:<7} {group}")
            if group == self.failure_group:
                lines += [" " * 10 + line for line in self.failure]
        lines += [f"  {line}" for line in self.measured]
        advice = Advice(self.mend_first, self.mistake, self.advice, self.notes)
        return lines + [f"  {line}" for line in advice.lines(self.exercise)]

    def with_advice(self, advice: Advice) -> "Verdict":
        return replace(
            self,
            mend_first=advice.fix_first,
            mistake=advice.mistake,
            advice=advice.explanation,
            notes=advice.notes,
        )


def without_points(text: str) -> str:
    """Return a printed verdict without the points in its heading, for when they are rescaled."""
    return re.sub(r"(?m)^(\w+): [\d.]+ of [\d.]+ points", r"\1", text, count=1)


class Score(float):
    """The last value of a hidden test cell. nbgrader reads the number, the judge the verdict."""

    verdict: Verdict
    results: Results | None

    @classmethod
    def of(cls, verdict: Verdict, results: Results | None = None) -> "Score":
        """Return the verdict's points, as a float that also carries the verdict and the results."""
        score = cls(verdict.earned)
        score.verdict, score.results = verdict, results
        return score
