"""Stop a call that does not end or that fills the memory, with no signal, thread or process."""

import dis
import io
import linecache
import math
import sys
import time
import tracemalloc
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from types import FrameType
from typing import Any, NamedTuple, TextIO

LONGEST_STRIDE = 211  # steps between two looks; a prime, so that it falls on every line of a loop
SAMPLES = 400
LONG = 100
SHORT_RUN = 5000  # steps
_SIZED = (str, bytes, list, tuple, dict, set, deque)
WATCH_MEMORY_FROM = 24  # steps: too few for doubling to do harm, and most calls end sooner
START_CLOCK_AT = 100  # steps: by then, a tokenizer that the function needs has been loaded
# `while True: pass` is a single instruction, so it never starts a new line.
JUMPS_TO_ITSELF = [bytes([dis.opmap["JUMP_BACKWARD"], length]) for length in (1, 2)]


class Stopped(BaseException):
    """Raised when a `Guard` stops a call.

    Its text continues a sentence that begins with "it". It is not an `Exception`, so that the
    student's `except Exception` lets it through.
    """


class _Place(NamedTuple):
    depth: int
    number: int
    function: str
    file: str

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.number).strip()


class Guard:
    """Stops the student's code in a `with` block if it loops, or passes a limit.

    The limits are on lines run, seconds and memory. Use each guard once.
    """

    def __init__(
        self, *, steps: float = math.inf, seconds: float = math.inf, megabytes: int = 300
    ) -> None:
        self.steps = 0
        self._most_steps, self._seconds, self._megabytes = steps, seconds, megabytes
        self._next_look = WATCH_MEMORY_FROM
        self._deadline = math.inf
        self._memory_before: int | None = None
        self._places: deque[_Place] = deque(maxlen=SAMPLES)
        self._states: set[int] = set()
        self._repeats = self._length = 0
        self._reason = ""
        self._tracer = self._step

    def __enter__(self) -> None:
        self._previous, self._was_watching = sys.gettrace(), tracemalloc.is_tracing()
        sys.settrace(self._enter)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._previous)
        if not self._was_watching:
            tracemalloc.stop()
        if self._reason:
            raise Stopped(self._reason) from None

    def _enter(self, frame: FrameType, event: str, _: object) -> Any:
        if not _is_students(frame):
            return None
        if any(jump in frame.f_code.co_code for jump in JUMPS_TO_ITSELF):
            frame.f_trace = self._tracer
            frame.f_trace_opcodes = True
        return self._tracer

    def _step(self, frame: FrameType, event: str, _: object) -> Any:
        if event in ("line", "opcode"):
            self.steps += 1
            if self.steps >= self._next_look:
                self._reason = self._reason or self._look(frame)
                if self._reason:
                    frame.f_trace = _Restart(self, frame)
                    raise Stopped(self._reason)
                self._next_look += min(1 + self.steps // 16, LONGEST_STRIDE)
        return self._tracer

    def _look(self, frame: FrameType) -> str:
        """Return the reason to stop, if there is one."""
        is_full = self._memory_used() > self._megabytes << 20
        if not is_full and self.steps <= self._most_steps < SHORT_RUN:
            return ""  # there are thousands of these, and nobody asks where they were
        frames = list(_students_frames(frame))
        code = frame.f_code
        self._places.append(_Place(len(frames), frame.f_lineno, code.co_name, code.co_filename))
        if is_full:
            return f"was stopped while it filled the memory, {self._where()}"
        if self.steps > self._most_steps:
            return f"was still running after {self._most_steps:,} steps, {self._where()}"
        if self.steps >= START_CLOCK_AT:
            self._deadline = min(self._deadline, time.monotonic() + self._seconds)
        if time.monotonic() > self._deadline:
            return f"was still running after {self._seconds:g} s, {self._where()}"
        if self.steps > SHORT_RUN and self._goes_in_circles(frames):
            return f"was stopped in an endless loop, {self._where()}"
        return ""

    def _memory_used(self) -> int:
        if self._memory_before is None:
            tracemalloc.start()
            self._memory_before = tracemalloc.get_traced_memory()[0]
        used = tracemalloc.get_traced_memory()[0] - self._memory_before
        if self.steps > 500_000 and used < 2 << 20 and not self._was_watching:
            tracemalloc.stop()  # it is slow but not growing, and watching makes it far slower
        return used

    def _goes_in_circles(self, frames: list[FrameType]) -> bool:
        """Is a `while` loop running, in which no variable has taken a new value for long?"""
        values = [value for frame in frames for value in frame.f_locals.values()]
        state = hash(tuple(map(_summary, values)))
        lengths = (len(value) for value in values if isinstance(value, _SIZED))
        length, before = sum(length for length in lengths if length >= LONG), self._length
        self._length = length  # a loop that uses up a long value is getting somewhere
        self._repeats = self._repeats + 1 if state in self._states and length >= before else 0
        if len(self._states) < 10_000:
            self._states.add(state)
        if self._repeats < SAMPLES:
            return False
        self._repeats = 0
        return self._loop().text.startswith("while")

    def _loop(self) -> _Place:
        """Return the first line of the outermost code that has been running lately."""
        return min(list(self._places)[len(self._places) // 2 :])

    def _where(self) -> str:
        loop = self._loop()
        return f"at line {loop.number + blank_lines_above(loop.file)}: {loop.text}".removesuffix(
            ": "
        )


class _Restart:
    """Python drops a tracer that raises, so a bare `except:` would run on unwatched.

    This object is dropped in the tracer's place, and then switches tracing on again.
    """

    def __init__(self, guard: Guard, frame: FrameType) -> None:
        self.guard, self.frame = guard, frame

    def __call__(self, *_: object) -> None: ...

    def __del__(self) -> None:
        sys.settrace(self.guard._enter)
        self.frame.f_trace = self.guard._tracer


def _summary(value: Any) -> object:
    """Tell one value from another cheaply. A long one is ignored: it may be output piling up."""
    if type(value) in (int, float, bool):
        return repr(value) if value.__sizeof__() < 200 else id(value)
    if type(value) in (str, bytes):
        return value if len(value) < LONG else None
    if isinstance(value, _SIZED) and len(value) < LONG:
        items = value.values() if isinstance(value, dict) else value
        return tuple(item if type(item) in (int, float, str, bytes) else None for item in items)
    return None


def _students_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame and frame.f_globals.get("__name__") != "tokencourse.checks.outcome":
        if _is_students(frame):
            yield frame
        frame = frame.f_back


def _is_students(frame: FrameType) -> bool:
    return not _is_library(frame.f_code.co_filename, str(frame.f_globals.get("__name__")))


@cache
def _is_library(file: str, module: str) -> bool:
    package = module.partition(".")[0]
    return package == "tokencourse" or package in sys.stdlib_module_names or "-packages" in file


def blank_lines_above(file: str) -> int:
    """Return how many blank lines IPython cut from the top of a cell before numbering it."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    lines = linecache.getlines(file)
    if shell and shell.history_manager and lines and lines[0].strip():
        for cell in reversed(shell.history_manager.input_hist_raw):
            if cell.strip() == "".join(lines).strip():
                return int(cell[: len(cell) - len(cell.lstrip())].count("\n"))
    return 0


class _Capped(io.TextIOBase):
    def __init__(self, stream: TextIO, room: int) -> None:
        self.stream, self.room = stream, room

    def write(self, text: str) -> int:
        if self.room > 0:
            cut = len(text) >= self.room
            self.stream.write(text[: self.room] + "\n(The rest of the output is cut.)\n" * cut)
            self.room -= len(text)
        return len(text)


@contextmanager
def printing_at_most(characters: int) -> Iterator[None]:
    """Limit what a block prints to this many characters, and send its stderr to stdout.

    nbgrader scores a cell 0 if it writes to stderr, as a warning does.
    """
    capped: Any = _Capped(sys.stdout, characters)
    with redirect_stdout(capped), redirect_stderr(capped):
        yield
