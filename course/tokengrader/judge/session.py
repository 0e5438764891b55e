"""A student's Python session, which outlives the crash or time-out of any one worker."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from nbformat import NotebookNode

from tokencourse.checks.outcome import Outcome, Raised, too_slow
from tokengrader.errors import GraderFault
from tokengrader.judge.outputs import Screen, error
from tokengrader.judge.process import GARBLED, Confinement, Worker, WorkerStopped
from tokengrader.judge.watchdog import OUT_OF_TIME
from tokengrader.notebooks.statements import Statement, parse_cell

Request = tuple[Any, ...]
STOPPED = "WorkerStopped"
SETUP_SECONDS = 120
WIRE_SECONDS = 1  # on top of a case's own budget, which the worker could lie about


class Session:
    """Runs a student's code in a worker. After a crash, it starts another and repeats the steps."""

    def __init__(
        self, setup: Sequence[str], confinement: Confinement, files: Mapping[str, bytes] = {}
    ) -> None:
        self.limits = confinement.limits
        self._setup, self._confinement, self._files = setup, confinement, files
        self._screen = Screen(self.limits)
        self._completed: list[Request] = [("files", files)]
        self._stops: list[NotebookNode] = []  # in the current cell
        self._worker: Worker | None = None
        self._spent = 0.0

    def run(self, source: str) -> tuple[bool, list[NotebookNode]]:
        """Run every statement of a cell. Returns whether all succeeded, and the outputs."""
        with self.cell(source) as outputs:
            errors = [self.execute(statement) for statement in parse_cell(source).statements]
        return not any(errors), outputs

    @contextmanager
    def cell(self, source: str) -> Iterator[list[NotebookNode]]:
        """Open a cell for `execute`. The list that this gives holds its outputs afterwards."""
        outputs: list[NotebookNode] = []
        self._stops = []
        room = self._screen.text_room, max(0, self._screen.room)
        self._step(("cell", parse_cell(source).code, *room))
        yield outputs
        items = self._step(("end",))
        outputs += self._screen.accept(items if isinstance(items, list) else []) + self._stops[:3]

    def execute(
        self, statement: Statement, seconds: float | None = None, *, is_last: bool = False
    ) -> Raised | None:
        """Run one statement of the open cell, and return its error."""
        reply = self._step(("statement", statement.text, statement.line, is_last), seconds)
        return reply if isinstance(reply, Raised) else _as_raised(reply)

    def use_stand_ins(self, source: str, functions: Sequence[str]) -> None:
        """Let these functions of `source` replace the student's. Do it before their code runs."""
        reply = self._step(("stand-ins", source, functions))
        raised = reply if isinstance(reply, Raised) else _as_raised(reply)
        if raised and self._spent < self.limits.submission_seconds:
            raise GraderFault(
                f"The master's {', '.join(functions)} could not be loaded: {raised.message}. A "
                "solution can use only the set-up cell's names and those of other code cells."
            )

    def _step(self, request: Request, seconds: float | None = None) -> Any:
        """Return the worker's reply, or the error of a stop. A new worker repeats each step."""
        try:
            reply = self._ask(request, b"", seconds or self.limits.cell_seconds)
        except WorkerStopped as stop:
            self.close()
            self._stops.append(error(STOPPED, f"stopped, because it {stop}"))
            return Raised((STOPPED,), f"it {stop}", "", "")
        self._completed.append(request)
        return reply

    def call(
        self,
        name: str,
        arguments: bytes,
        seconds: float,
        cpu_seconds: float | None,
        keywords: Sequence[str] = (),
    ) -> Outcome | None:
        """Call a function, if there is one of that name. `keywords` name the last arguments."""
        seconds = cpu_seconds + WIRE_SECONDS if cpu_seconds else seconds
        try:
            return as_outcome(self._ask(("call", name, cpu_seconds, keywords), arguments, seconds))
        except WorkerStopped as stop:
            self.close()
            reason = str(stop)
        if cpu_seconds and reason.startswith(OUT_OF_TIME):
            return too_slow(cpu_seconds)
        return Outcome(problem=reason, stopped=True)

    def ask_once(self, request: Request, payload: bytes, seconds: float) -> Any:
        """Return the reply to a request that no new worker will repeat. Raises `WorkerStopped`."""
        try:
            return self._ask(request, payload, seconds)
        except WorkerStopped:
            self.close()
            raise

    def successor(self) -> "Session":
        """End this session. Return an empty one, with the same files and the time that is left."""
        self.close()
        session = Session(self._setup, self._confinement, self._files)
        session._spent = self._spent
        return session

    @property
    def spent(self) -> float:
        """The seconds that the student's code has used, in all workers."""
        return self._spent

    @property
    def is_short_of_time(self) -> bool:
        """Is half of the submission's time used? The rest is then kept for the tests."""
        return self._spent > self.limits.submission_seconds / 2

    def close(self) -> None:
        """End the present worker. A later request starts a new one."""
        if self._worker:
            self._worker.close()
        self._worker = None

    def _ask(self, request: Request, payload: bytes, seconds: float) -> Any:
        while self._worker is None:
            self._require_time()
            self._start()
            self._replay()
        return self._charge(self._worker, request, payload, seconds)

    def _charge(self, worker: Worker, request: Request, payload: bytes, seconds: float) -> Any:
        self._require_time()
        before = worker.watchdog.spent
        try:
            return worker.ask(request, payload, seconds)
        finally:
            self._spent += worker.watchdog.spent - before

    def _require_time(self) -> None:
        if self._spent >= (limit := self.limits.submission_seconds):
            raise WorkerStopped(f"was not run: the notebook had used all its {limit:g} s")

    def _start(self) -> None:
        """No student's code has run yet, so whatever fails here is the grader's fault."""
        self._worker = worker = Worker(self._confinement)
        for source in ["", *self._setup]:
            try:
                worker.ask(("cell", source, 0, 0), b"", SETUP_SECONDS)
                raised = _as_raised(worker.ask(("statement", source, 1, False), b"", SETUP_SECONDS))
                cause = f"{raised.classes[0]}: {raised.message}" if raised else ""
            except WorkerStopped as stop:
                cause = f"it {stop} {worker.startup_error()}"
            if cause:
                raise GraderFault(
                    f"The set-up cell failed in the worker: {cause}. Run `tokencourse doctor`."
                )
        self._spent += worker.watchdog.spent

    def _replay(self) -> None:
        for number, request in enumerate(self._completed):
            assert self._worker
            try:
                self._charge(self._worker, request, b"", self.limits.cell_seconds)
            except WorkerStopped:  # it completed once, but does not do so every time
                del self._completed[number]
                self.close()
                return


def as_outcome(reply: Any) -> Outcome | None:
    """Return a worker's reply to a call as an `Outcome`, or None if there is no such function.

    A reply of any other shape raises `WorkerStopped`.
    """
    match reply:
        case None:
            return None
        case [
            value,
            None,
            str(problem),
            bool(stopped),
            bool(mutated),
            int(seconds) | float(seconds),
        ]:
            return Outcome(value, None, problem, stopped, mutated, seconds)
        case [None, error, "", False, False, _] if raised := _as_raised(error):
            return Outcome(raised=raised)
    raise WorkerStopped(GARBLED)


def _as_raised(reply: Any) -> Raised | None:
    match reply:
        case [[_, *_] as classes, str(message), str(function), str(line)]:
            if all(isinstance(name, str) for name in classes):
                return Raised(tuple(classes), message, function, line)
    return None
