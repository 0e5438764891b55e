"""Tests for a case's `accepts=` that are plain data, so that practice.json can hold them."""

from dataclasses import dataclass
from typing import Any

from tokencourse.checks.compare import same
from tokencourse.checks.explain import show


@dataclass(frozen=True)
class AnyOf:
    """Accepts each of a few answers."""

    answers: list[Any]

    def __call__(self, answer: Any) -> bool:
        return any(same(answer, right) for right in self.answers)


@dataclass(frozen=True)
class SetOf:
    """Accepts a set of at most `size` items: all of `required`, and any of `optional`."""

    required: frozenset[Any]
    optional: frozenset[Any]
    size: int

    def __call__(self, answer: Any) -> bool:
        return not self.fault(answer)

    def fault(self, answer: Any) -> str:
        """Return the first rule that the answer breaks, in words; or nothing."""
        if not isinstance(answer, set | frozenset):
            return "The answer must be a set."
        if missing := self.required - answer:
            return f"Every right answer holds {show(min(missing, key=repr))}, and yours does not."
        if strays := answer - self.required - self.optional:
            return f"No right answer holds {show(min(strays, key=repr))}, and yours does."
        if len(answer) > self.size:
            return f"Your set has {len(answer)} items, and the limit is {self.size}."
        return ""
