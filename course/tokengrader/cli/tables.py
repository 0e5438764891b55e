"""Progress and results in the terminal. Names and messages are shown as text, never as markup."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tokencourse.checks.explain import printable
from tokengrader.grading.batch import Batch
from tokengrader.grading.results import Result
from tokengrader.stores.records import GradingRecord, Status

LONG_CLASS = 40  # beyond this, list only those who need attention


def track(steps: Iterable[Any], description: str, total: int) -> Iterator[Any]:
    console = Console(stderr=True)
    if console.is_terminal:
        # Without a thread that refreshes the bar, the pool can fork.
        yield from progress.track(
            steps, description, total, auto_refresh=False, console=console, transient=True
        )
        return
    for done, step in enumerate(steps, start=1):  # a log gets a line now and then
        yield step
        if done % 25 == 0 or done == total:
            console.print(f"{description}: {done} of {total}", highlight=False)


def show_table(columns: list[Column], rows: Iterable[Iterable[str]]) -> None:
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    console.width = console.width if console.is_terminal else 110
    console.print(table)


def show_class(batch: Batch) -> None:
    results = listed = batch.results.students
    if len(results) > LONG_CLASS:
        listed = [result for result in results if _notes(result)]
    columns = [
        Column("Student", overflow="fold"),
        Column(f"Of {batch.results.maximum:g}", justify="right", no_wrap=True),
        Column("Status"),
        Column("Causes", overflow="fold"),
    ]
    if listed:
        show_table(columns, map(_row, listed))
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    unchanged = len(results) - len(batch.graded_now)
    print(f"{tally}. New or changed: {len(batch.graded_now)}; unchanged: {unchanged}.")
    if batch.results.due:
        print(f"Due {batch.results.due}.")
    for note in batch.results.scoring.notes:
        print(note)
    if unmarked := sum(len(result.to_mark) for result in results):
        print(f"Answers to mark, in the Formgrader or with `marks export`: {unmarked}.")


def _row(result: Result) -> list[str]:
    lines = [printable(line, 600) for line in _causes(result.standing.record) + _notes(result)]
    return [printable(result.student), result.points_text, result.status, "\n".join(lines)]


def _notes(result: Result) -> list[str]:
    """Return what needs the instructor's attention, apart from a first marking."""
    is_unusual = not result.standing.entry or any(result.to_mark.values())
    notes = [result.why_not_final] * is_unusual + [result.late_note] * bool(result.late_penalty)
    return [*filter(None, notes), *map(str, result.adjustments), *result.flags]


def _causes(record: GradingRecord) -> list[str]:
    causes = [f"{verdict.exercise}: {verdict.mistake}" for verdict in record.mistakes]
    failed = [m.verdict for m in record.marks if m.verdict and m.earned < m.points]
    if blank := sum(not verdict.attempted for verdict in failed):
        causes.append(f"{blank} not attempted")
    unnamed = [v.exercise for v in failed if v.attempted and not (v.mistake or v.mend_first)]
    if unnamed:
        which = ", ".join(unnamed) if len(unnamed) < 4 else f"{len(unnamed)} exercises"
        causes.append(f"fails {which}")
    return causes
