"""Progress and results in the terminal. Names and messages are shown as text, never as markup."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tokencourse.checks.explain import printable
from tokengrader.policy.adjustments import ADJUSTMENTS_FILE, COLUMNS, AdjustmentKind
from tokengrader.policy.lateness import Lateness, lateness_of
from tokengrader.policy.rules import Term
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.persons import PersonResult
from tokengrader.sheets.writing import as_text, csv_text
from tokengrader.stores.records import GradingRecord, Status

LONG_CLASS = 40  # beyond this, list only those who need attention


def track(steps: Iterable[Any], description: str, total: int) -> Iterator[Any]:
    """Yield the steps, and show progress on stderr: a bar in a terminal, or lines in a log."""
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
    """Print a table. Its cells are plain text, never markup."""
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    console.width = console.width if console.is_terminal else 110
    console.print(table)


def show_class(results: AssignmentResults, graded_now: int) -> None:
    """Print each student's points and status, and then the totals and warnings.

    In a large class, only those who need attention are listed.
    """
    listed = results.listed
    if len(listed) > LONG_CLASS:
        listed = [result for result in listed if _notes(result)]
    columns = [
        Column("Student", overflow="fold"),
        Column(f"Of {results.scoring.maximum:g}", justify="right", no_wrap=True),
        Column("Status"),
        Column("Causes", overflow="fold"),
    ]
    if listed:
        show_table(columns, map(_row, listed))
    counts = Counter(result.status for result in results.listed)
    tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    unchanged = len(results.submissions) - graded_now
    print(f"{tally}. New or changed: {graded_now}; unchanged: {unchanged}.")
    if results.due:
        print(f"Due {results.due}.")
    for note in results.scoring.notes:
        print(note)
    if unmarked := sum(len(results.cells_to_mark(each)) for each in results.submissions):
        print(f"Written answers to mark, with `marks export`: {unmarked}.")
    show_advice(results)


def show_advice(results: AssignmentResults) -> None:
    """Print the `days late` lines that are still needed, and the assignment's warnings."""
    offer_days_late(results.term, [results.assignment])
    for warning in results.warnings:
        print(f"Warning: {warning}", file=sys.stderr)


def offer_days_late(term: Term, assignments: Iterable[str]) -> None:
    """Print the lines that would settle the work that is late by an unknown time."""
    lines = []
    for name, person in product(assignments, term.people.everybody):
        late = lateness_of(term, person, name) if term.penalises_lateness else Lateness()
        if late.unmeasured and not late.needs_worksheet:
            who = as_text(term.people.label(person))
            lines.append([who, name, AdjustmentKind.DAYS_LATE, "DAYS", "Handed in late"])
    if lines:
        print(
            f"Add these lines to {ADJUSTMENTS_FILE}, and replace DAYS by the number of days late. "
            "Write 0 for no penalty."
        )
        for line in csv_text([COLUMNS, *lines]).splitlines():
            print(printable(line, len(line)))


def _row(result: PersonResult) -> list[str]:
    causes = _causes(result.submission.state.record) if result.submission else []
    lines = [printable(line, 600) for line in causes + _notes(result)]
    name = f"{result.label} in {result.group}" if result.group else result.label
    return [printable(name), result.points_text, result.status, "\n".join(lines)]


def _notes(result: PersonResult) -> list[str]:
    """Return what needs the instructor's attention, apart from a first marking."""
    submission, notes = result.submission, []
    is_first_marking = (
        submission
        and result.so_far is not None
        and result.why_not_final == submission.why_not_final
        and not any(submission.to_mark.values())
    )
    if result.why_not_final and not is_first_marking:
        notes.append(result.why_not_final)
    if result.late_penalty or result.lateness.unmeasured:
        notes.append(result.late_note)
    return [*notes, *map(str, result.adjustments), *result.flags, *result.remarks]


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
