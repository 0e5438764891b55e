"""Measure processor time, also where the system counts it in coarse ticks."""

import time

TICK_SECONDS = 1 / 64  # Windows adds to a process's time only this often


class Stopwatch:
    """Measures processor time, from the moment when it is made."""

    def __init__(self) -> None:
        self._wall, self._processor = time.perf_counter(), time.process_time()

    def seconds(self) -> float:
        """Return the processor time since the start. Short work does not count as none at all."""
        counted = time.process_time() - self._processor
        if counted > TICK_SECONDS:
            return counted
        # Short work gets a whole tick or none, by chance. The wall clock limits it more closely.
        return min(time.perf_counter() - self._wall, counted or TICK_SECONDS)
