"""Show a download's progress. Never on stderr: nbgrader scores a cell that writes there as 0."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from tokencourse.data.items import megabytes

Report = Callable[[int], None]  # takes the number of bytes so far

REDRAW_SECONDS = 0.2


def progress_bar(name: str, size: int) -> AbstractContextManager[Report]:
    """Return a context that shows a download's progress in a notebook, a terminal or a log.

    It gives a function to call with the number of bytes so far.
    """
    label = f"Fetching {name} ({megabytes(size)})"
    if _in_notebook():
        return _notebook_bar(label, size)
    if sys.stdout.isatty():
        return _terminal_bar(label, size)
    print(label, flush=True)  # a log wants one line, not an animation
    return nullcontext(lambda done: None)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _terminal_bar(label: str, size: int) -> Iterator[Report]:
    from rich.progress import Progress

    with Progress(transient=True) as bar:
        task = bar.add_task(label, total=None)  # pulses while pip or npm works in silence
        yield lambda done: bar.update(task, completed=done, total=size)


@contextmanager
def _notebook_bar(label: str, size: int) -> Iterator[Report]:
    from IPython.display import display

    def picture(attributes: str) -> dict[str, str]:
        html = f"<label>{label} <progress {attributes}></progress></label>"
        return {"text/plain": label, "text/html": html}

    handle = display(picture(""), raw=True, display_id=True)
    drawn = time.monotonic()

    def report(done: int) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > REDRAW_SECONDS:
            drawn = time.monotonic()
            handle.update(picture(f'value="{done}" max="{size}"'), raw=True)

    try:
        yield report
    finally:
        handle.update({"text/plain": ""}, raw=True)
