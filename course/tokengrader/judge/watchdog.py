"""Measure a worker from outside, and kill it when it passes a limit."""

import os
import signal
import sys
import time
from contextlib import suppress
from itertools import count
from threading import Event, Lock, Thread

import psutil

from tokengrader.judge.home import Home
from tokengrader.judge.limits import MB, Limits

POLL_SECONDS = 0.05
POLLS_PER_SEARCH = 4  # finding new children costs more than measuring known ones
OUT_OF_TIME = "ran out of time"


class Watchdog(Thread):
    """A thread that counts a worker's time, and checks its memory, processes and files."""

    def __init__(
        self, pid: int, limits: Limits, home: Home | None = None, *, is_keeper: bool = False
    ) -> None:
        """A sandbox's keeper is not the student's: only its descendants are measured and killed."""
        super().__init__(daemon=True)
        self.spent = 0.0
        self.reason = ""  # why it killed the worker, as words that follow "it"
        self._root, self._limits, self._home = psutil.Process(pid), limits, home
        self._family = self._own = [] if is_keeper else [self._root]
        self._allowance: tuple[float, float] | None = None  # time spent before it, and its length
        self._cpu = 0.0
        self._lock, self._ended = Lock(), Event()

    def allow(self, seconds: float | None) -> None:
        """Start the clock for one request, or stop it with None."""
        with self._lock:
            self._allowance = None if seconds is None else (self.spent, seconds)

    def kill(self) -> None:
        """Kill the worker and every process that it started, and stop watching."""
        self._ended.set()
        self._search()
        if self._own and hasattr(os, "killpg"):  # a keeper sees to this itself
            with suppress(OSError):
                os.killpg(self._root.pid, signal.SIGKILL)
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()

    def run(self) -> None:
        full = False
        for poll in count():
            allowance, before = self._allowance, time.monotonic()
            if self._ended.wait(POLL_SECONDS):
                return
            # A long gap means that the machine was suspended, not that the student slept.
            waited = min(time.monotonic() - before, 5 * POLL_SECONDS)
            if poll % POLLS_PER_SEARCH == 0 or poll < POLLS_PER_SEARCH:
                self._search()
                full = self._home is not None and self._home.exceeds(self._limits.disk_mb * MB)
            with self._lock:
                awaited = allowance is not None and allowance is self._allowance
                self.reason = self._measure(waited if awaited else 0, full)
            if self.reason:
                self.kill()

    def _search(self) -> None:
        with suppress(psutil.Error):
            self._family = [*self._own, *self._root.children(recursive=True)]

    def _measure(self, waited: float, disk_is_full: bool) -> str:
        cpu, memory, runnable = 0.0, 0, False
        for process in self._family:
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                memory += process.memory_info().rss
                # Only Linux tells a process that sleeps from one that waits for its turn.
                runnable |= sys.platform == "linux" and process.status() == psutil.STATUS_RUNNING
        computed, self._cpu = max(0, cpu - self._cpu), cpu
        self.spent += computed or (0 if runnable else waited)
        if len(self._family) > self._limits.processes:
            return f"started more than {self._limits.processes} processes"
        if memory > self._limits.memory_mb * MB:
            return f"used more than {self._limits.memory_mb} MB of memory"
        if disk_is_full:
            return f"wrote more than {self._limits.disk_mb} MB of files"
        if self._allowance and self.spent > sum(self._allowance):
            return f"{OUT_OF_TIME} ({self._allowance[1]:.3g} s): too slow, or an endless loop"
        return ""
