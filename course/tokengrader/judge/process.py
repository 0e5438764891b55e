"""One worker process, and the only place where its bytes are read."""

from contextlib import ExitStack, suppress
from typing import Any

from tokencourse.checks import wire
from tokengrader.judge.limits import MB
from tokengrader.judge.sandbox import Confinement as Confinement
from tokengrader.judge.sandbox import start_worker
from tokengrader.judge.watchdog import Watchdog

CRASHED = "ended the Python process"
GARBLED = "sent the grader something that is not an answer"


class WorkerStopped(Exception):
    """The worker is of no more use. The message says why, as words that follow "it"."""


class Worker:
    """A running worker, with the watchdog that holds it to its limits."""

    def __init__(self, confinement: Confinement) -> None:
        self._limits = limits = confinement.limits
        with ExitStack() as cleanup:
            self._process, home = start_worker(confinement, cleanup)
            self._cleanup = cleanup.pop_all()
        self.watchdog = Watchdog(self._process.pid, limits, home, is_keeper=confinement.sandboxed)
        self.watchdog.start()

    def ask(self, request: tuple[Any, ...], payload: bytes, seconds: float) -> Any:
        """Return the reply as plain data. Raises WorkerStopped if none comes within the limits."""
        self.watchdog.allow(seconds)
        try:
            reply = self._exchange(wire.encode(request), payload)
        except (OSError, EOFError):
            raise WorkerStopped(self.watchdog.reason or CRASHED) from None
        finally:
            self.watchdog.allow(None)
        if self.watchdog.reason:
            raise WorkerStopped(self.watchdog.reason)
        try:
            return wire.decode(reply)
        except wire.WireError:
            raise WorkerStopped(GARBLED) from None

    def startup_error(self) -> str:
        """Return why it failed to start. Ask only before any student's code has run."""
        self.watchdog.kill()
        return str(self._process.stderr.read()[-500:].decode(errors="replace").strip())

    def close(self) -> None:
        """Kill the worker, and remove its files."""
        self.watchdog.kill()
        self.watchdog.join()
        with suppress(OSError):  # a request that was half written cannot be flushed
            self._cleanup.close()

    def _exchange(self, *frames: bytes) -> bytes:
        self._process.stdin.write(b"".join(len(frame).to_bytes(8) + frame for frame in frames))
        self._process.stdin.flush()
        length = int.from_bytes(self._read(8))
        if length > self._limits.reply_mb * MB:
            raise WorkerStopped(f"gave a result of more than {self._limits.reply_mb} MB")
        return self._read(length)

    def _read(self, size: int) -> bytes:
        data: bytes = self._process.stdout.read(size)
        if len(data) < size:
            raise EOFError
        return data
