"""Run jobs on every core, survive the death of a process, and leave none behind."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from importlib import import_module
from threading import Thread, active_count

from pebble import ProcessExpired, ProcessPool

Job = Callable[[], None]
# nbgrader makes a database engine at every step, and a little of each is never freed.
JOBS_PER_PROCESS = 50
PRELOAD = "tokengrader.grading.preload"


def cores() -> int:
    """Return the number of processor cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(jobs: Sequence[Job], processes: int) -> Iterator[tuple[int, bool]]:
    """Yield each job's number as it ends, and whether it got to its end in one of two tries."""
    # Processes and not threads, because nbgrader changes directory.
    context = multiprocessing.get_context(_start_method())
    context.set_forkserver_preload([PRELOAD])
    size, variables = min(processes, len(jobs)), dict(os.environ)
    pool = ProcessPool(size, JOBS_PER_PROCESS, _start_process, [variables], context)
    waiting = dict(enumerate(jobs))
    try:
        for _ in range(2):
            futures: dict[Future[None], int] = {
                pool.schedule(job): number for number, job in waiting.items()
            }
            for future in as_completed(futures):
                if not isinstance(future.exception(), ProcessExpired):
                    future.result()
                    del waiting[futures[future]]
                    yield futures[future], True
        yield from ((number, False) for number in waiting)
    finally:
        # Whatever a process was writing counts as not done.
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _start_method() -> str:
    """A fork saves each process its imports, but is not safe beside the caller's own threads."""
    if sys.platform == "linux" and active_count() == 1:
        return "fork"
    return "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"


def _start_process(variables: dict[str, str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business
    os.environ.clear()  # the server's may be those of an earlier run
    os.environ.update(variables)
    import_module(PRELOAD)
    Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
