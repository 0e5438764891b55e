"""Call a student's function, and record what happened as plain data."""

import linecache
import signal
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from threading import current_thread, main_thread
from typing import Any

from tokencourse.checks import wire
from tokencourse.checks.clock import Stopwatch
from tokencourse.checks.compare import EXACT, same
from tokencourse.checks.guard import Guard, Stopped

Function = Callable[..., Any]


@dataclass(frozen=True)
class Raised:
    """An exception as plain data, so that it can come from another process."""

    classes: tuple[str, ...]  # the exception's own class first, then its bases
    message: str
    function: str  # the innermost of the student's own functions, and its line
    line: str


@dataclass(frozen=True)
class Outcome:
    """What one call did: it returned a value, raised an error, or had another problem."""

    value: Any = None
    raised: Raised | None = None
    problem: str = ""  # why there is neither, as words that follow "it": "ran out of time"
    stopped: bool = False  # the problem cost time or a process, so do not provoke it again
    mutated: bool = False
    seconds: float = field(default=0, compare=False)  # of processor time


class Remote(ABC):
    """A function that lives in another process."""

    __name__: str

    @abstractmethod
    def attempt(self, arguments: bytes, cpu_seconds: float | None) -> Outcome:
        """Call the function with these encoded arguments, and return what happened."""


def attempt(
    function: Function | Remote,
    arguments: bytes,
    cpu_seconds: float | None = None,
    guard: Guard | None = None,
) -> Outcome:
    """Call `function` with a private copy of the encoded arguments."""
    if isinstance(function, Remote):
        return function.attempt(arguments, cpu_seconds)
    copies = wire.decode(arguments)
    stopwatch = Stopwatch()
    try:
        # Encoding is part of the call: it is what runs the body of a generator.
        with _cut_off_after(cpu_seconds), guard or nullcontext():
            result = function(*copies)
            if isinstance(result, Exception):
                return Outcome(problem=f"returned a {type(result).__name__}, and did not raise it")
            reply = wire.encode(result)
        seconds = stopwatch.seconds()
        value = wire.decode(reply)
    except _OverBudget as error:
        return too_slow(*error.args)
    except Stopped as error:
        return Outcome(problem=str(error), stopped=True)
    except wire.WireError as error:
        return Outcome(problem=f"returned {error}")
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() and tiktoken's panics are not Exceptions
        return Outcome(raised=describe_error(error, getattr(function, "__globals__", None)))
    if cpu_seconds is not None and seconds > cpu_seconds:
        return too_slow(cpu_seconds)
    return Outcome(value, mutated=_changed(copies, arguments), seconds=seconds)


def too_slow(cpu_seconds: float) -> Outcome:
    """Return the outcome of a call that used more than its time budget."""
    return Outcome(problem=f"took more than {cpu_seconds:.1f} s of processor time", stopped=True)


def describe_error(error: BaseException, namespace: dict[str, Any] | None) -> Raised:
    """Return an exception as data, with the last line of the student's code that it came from.

    `namespace` holds the student's global names.
    """
    function = line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace or frame.f_globals.get("__name__") == "__main__":
            function = frame.f_code.co_qualname.partition(".")[0]
            line = linecache.getline(frame.f_code.co_filename, number).strip()
    return Raised(tuple(kind.__name__ for kind in type(error).__mro__), str(error), function, line)


class _OverBudget(BaseException):
    """Not an Exception, so that the function's own `except Exception` lets it through."""


@contextmanager
def _cut_off_after(cpu_seconds: float | None) -> Iterator[None]:
    """Where the system has a timer, do not wait for a call that has already failed."""

    def cut_off(*_: object) -> None:
        raise _OverBudget(cpu_seconds)

    if not (cpu_seconds and hasattr(signal, "setitimer") and current_thread() is main_thread()):
        yield
        return
    previous = signal.signal(signal.SIGPROF, cut_off)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def _changed(copies: Any, arguments: bytes) -> bool:
    try:
        after = wire.encode(copies)
    except wire.WireError:
        return True
    # Equal sets can encode in different orders.
    return after != arguments and not same(wire.decode(after), wire.decode(arguments), EXACT)
