"""One call of a function, and what should come of it."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tokencourse.checks import wire
from tokencourse.checks.compare import DEFAULT_TOLERANCE, Tolerance, same
from tokencourse.checks.guard import Guard
from tokencourse.checks.outcome import Function, Outcome, Remote, attempt
from tokencourse.errors import CourseError


@dataclass(frozen=True, eq=False)
class Case:
    """One call to test: `args` should give `returns`, or raise `raises`, and stay unchanged.

    `accepts` decides in place of equality, where several answers are right; `returns` is then one
    of them. `oracle` names the library that `returns` came from. `cpu_seconds` is a time budget.
    """

    args: tuple[Any, ...]
    returns: Any = None
    raises: type[BaseException] | None = None
    hint: str = ""
    oracle: str = ""
    accepts: Callable[[Any], bool] | None = None
    cpu_seconds: float | None = None

    @cached_property
    def arguments(self) -> bytes:
        """`args` as bytes. Each call decodes its own copy."""
        return wire.encode(self.args)

    @cached_property
    def expected(self) -> Any:
        """`returns` as plain data, in the form in which an answer arrives."""
        return wire.normalise(self.returns)

    @property
    def size(self) -> int:
        """The length of the encoded arguments, in bytes."""
        return len(self.arguments)

    @property
    def has_empty_argument(self) -> bool:
        return any(
            isinstance(arg, Sized) and 0 in (arg.shape if hasattr(arg, "shape") else [len(arg)])
            for arg in self.args
        )

    def run(self, function: Function | Remote, guard: Guard | None = None) -> Outcome:
        """Call `function` on a copy of the arguments, and return what happened."""
        return attempt(function, self.arguments, self.cpu_seconds, guard)

    def passed_by(self, outcome: Outcome, tolerance: Tolerance = DEFAULT_TOLERANCE) -> bool:
        """Tell whether a call gave the right value or error, and changed no argument."""
        if self.raises:
            return outcome.raised is not None and self.raises.__name__ in outcome.raised.classes
        if outcome.raised or outcome.problem or outcome.mutated:
            return False
        return self.is_right(outcome.value, tolerance)

    def only_changed_arguments(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        """Is the answer right, so that the change to an argument is the only fault?"""
        return outcome.mutated and not self.raises and self.is_right(outcome.value, tolerance)

    def is_right(self, value: Any, tolerance: Tolerance) -> bool:
        """Tell whether `value` is a right result for this case."""
        if self.accepts is None:
            return same(value, self.expected, tolerance)
        try:
            return bool(self.accepts(value))
        except CourseError:
            raise  # missing data is not a wrong answer
        except Exception:
            return False  # an answer of the wrong shape
