"""Decide what to tell the author of a wrong answer, and in which order.

The cell, the site and the judge all ask here, and only draw what comes back.
"""

import textwrap
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from tokencourse.checks.explain import is_unsolved
from tokencourse.checks.finding import MORE_TO_FIND, Evidence
from tokencourse.checks.mistakes import partial_cause, whole_cause
from tokencourse.checks.results import Results
from tokencourse.checks.search import Search

# Takes the callees that return a loose type. Gives None for code that cannot be edited.
StartSearch = Callable[[Collection[str]], Search | None]
WIDTH = 94
_wraps = ContextVar("wraps", default=True)


@contextmanager
def unwrapped() -> Iterator[None]:
    """Inside this block, a cause stays on one line, for a page that wraps to its own width."""
    token = _wraps.set(False)
    try:
        yield
    finally:
        _wraps.reset(token)


@dataclass(frozen=True)
class Advice:
    """What to tell a student about an answer: a function to fix first, a mistake, or notes."""

    fix_first: str = ""  # the exercises that the answer calls, and that are at fault
    mistake: str = ""  # a known one, by name
    explanation: str = ""  # of that mistake
    notes: list[str] = field(default_factory=list)  # such as the line to look at

    def lines(self, name: str) -> list[str]:
        """Return the advice as lines of text, for the function called `name`."""
        if self.fix_first:
            reason = f"{name} relies on that code, which has a fault of its own."
            return self.notes or [f"Fix {self.fix_first} first: {reason}"]
        if self.mistake:
            cause = f"Likely cause ({self.mistake}): {self.explanation}"
            if not _wraps.get():
                return [" ".join(cause.splitlines()), *self.notes]
            return textwrap.wrap(cause, WIDTH, subsequent_indent="  ") + self.notes
        return self.notes


def advise(
    results: Results,
    callees: Sequence[Results] = (),
    start_search: StartSearch = lambda _: None,
) -> Advice:
    """Return the surest advice that applies. `callees` are the exercises that the answer calls."""
    if not results.failed:
        return Advice(notes=results.remarks())
    if wrong := [callee for callee in callees if callee.failed]:
        return _fix_first(wrong, results.name)

    loose = {callee.name: callee.loose_type for callee in callees if callee.loose_type}
    search = start_search(loose) if loose else None
    if search and search.passes_with_conversions():
        notes = [f"Fix {name} first: it {how}." for name, how in loose.items()]
        return Advice(fix_first=" and ".join(loose), notes=notes)

    if mistake := whole_cause(results):
        return Advice(mistake=mistake.name, explanation=mistake.advice)

    search = search or start_search(())
    if mistake := partial_cause(results):
        # One slip can have a known mistake's effect among others. Then its line says more.
        finding = search.find(likely_only=True) if search else None
        if finding and finding.evidence is Evidence.FIXES_ALL:
            return Advice(notes=results.remarks() + finding.words(results.name))
        return Advice(mistake=mistake.name, explanation=mistake.advice, notes=[MORE_TO_FIND])

    found = search.find().words(results.name) if search else []
    return Advice(notes=results.remarks() + found)


def _fix_first(wrong: list[Results], caller: str) -> Advice:
    names = " and ".join(callee.name for callee in wrong)
    if all(is_unsolved(o, callee.name) for callee in wrong for o in callee.outcomes.values()):
        reason = f"{caller} relies on that code, which is not attempted yet or has not been run."
        return Advice(fix_first=names, notes=[f"Fix {names} first: {reason}"])
    return Advice(fix_first=names)
