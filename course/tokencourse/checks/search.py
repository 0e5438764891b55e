"""Find a faulty line, by trying small edits until one passes every case, or clearly more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from tokencourse.checks.cases import Case
from tokencourse.checks.edits.syntax import Rank
from tokencourse.checks.effects import Effect, Effects
from tokencourse.checks.finding import Evidence, Finding
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.results import SMALL, Results
from tokencourse.checks.versions import CONVERTED, UNEDITED, Budget, Line, Run, Version, Versions

MOST_LINES = 2  # more would point at nothing
WATCHED_CASES = 8
EARLIER_CALLS = 30  # to try, in search of one that leaves something behind
MOST_LARGER = 400  # edits to try after one that fixes some cases
MOST_LEADS = 2  # edits that help a little, and are tried with a second edit
LEAST_FIXED = 3  # cases, for a larger edit that leaves others wrong in a new way
# A line raises these by itself, whatever the lines before it did.
LOCAL_ERRORS = {"NameError"}


class Search:
    """Looks for the faulty line of one answer. A complete fix must also pass `examples`."""

    def __init__(
        self, versions: Versions, results: Results, budget: Budget, examples: Sequence[Case] = ()
    ) -> None:
        self._versions, self._results, self._budget = versions, results, budget
        self._effects = Effects(results, examples)
        self._lines: list[Line] = []
        self._helpful: dict[int, Effect] = {}  # by edit

    def passes_with_conversions(self) -> bool:
        """Does it pass, once the functions that it calls return the types that they should?"""
        return self._effects.passes_all(self._run(CONVERTED))

    def find(self, likely_only: bool = False) -> Finding:
        """Return the lines at which a small edit helps, if the budget is enough to find any.

        With `likely_only`, try only the likeliest edits, and accept only a complete fix.
        """
        first = self._effects.first
        alone = self._run(UNEDITED).outcome(first)
        interference = None
        if first.passed_by(alone, self._results.tolerance):
            if not (earlier := self._call_that_interferes(first)):
                return Finding()  # the failure does not repeat, so a passing edit proves nothing
            self._effects.always_start_with(earlier)
            interference = earlier, first
        self._watch()
        self._lines = self._versions.lines()
        if likely_only:
            self._try(self._likely_edits(), complete_only=True)
            finding = self._complete_fix()
        else:
            finding = self._any_fix() or self._raising_line()
        return replace(finding or Finding(), interference=interference, loop=_loop(alone))

    def _run(self, version: Version) -> Run:
        return Run(self._versions, version, self._results.tolerance, self._budget)

    def _call_that_interferes(self, case: Case) -> Case | None:
        for earlier in [*self._effects.cases[1:EARLIER_CALLS], case]:
            run = self._run(UNEDITED)
            run.outcome(again := replace(earlier))  # a copy, since it may be the same case
            if not run.passes(case):
                return again
        return None

    def _watch(self) -> None:
        """Run the code as it is: the edits depend on the values that it is seen to handle."""
        small = [case for case in self._effects.cases[1:] if case.size < SMALL]
        for case in [*self._effects.probes[1:], *small[:: 1 + len(small) // WATCHED_CASES]]:
            if self._run(UNEDITED).outcome(case).stopped or self._budget.is_spent:
                break

    def _any_fix(self) -> Finding | None:
        """Try one rank of edits after another, and stop at the first that shows something."""
        for _, edits in groupby(range(len(self._lines)), key=lambda edit: self._lines[edit].rank):
            self._try(edits)
            if any(effect.is_complete for effect in self._helpful.values()):
                return self._complete_fix()
            if partial := self._partial_fix(_is_convincing):
                return self._completed(partial)
        return self._pair() or self._partial_fix(_is_fair)

    def _completed(self, partial: Finding) -> Finding:
        """Before we say that there is a second fault, try the larger edits of the same line."""
        rank, places = partial.lines[0].rank, set(map(_position, partial.lines))
        larger = (
            edit
            for edit, line in enumerate(self._lines)
            if line.rank > rank and (_position(line) in places or line.rank == Rank.REPEATED)
        )
        self._try(islice(larger, MOST_LARGER), complete_only=True)
        return self._complete_fix() or partial

    def _likely_edits(self) -> list[int]:
        return [edit for edit, line in enumerate(self._lines) if line.rank <= Rank.REPEATED]

    def _try(self, edits: Iterable[int], complete_only: bool = False) -> None:
        """Note the edits that help. After a complete fix, look only for a rival to it."""
        fixes: list[Line] = []
        for edit in edits:
            line = self._lines[edit]
            is_likely = line.rank <= Rank.REPEATED and not complete_only
            is_over = self._budget.is_spent if is_likely else self._budget.is_late
            if is_over or (fixes and not _may_rival(line, fixes[0])):
                break
            if line in fixes:
                continue
            if effect := self._effects.of(self._run((edit,)), complete_only or bool(fixes)):
                self._helpful[edit] = effect
                if effect.is_complete:
                    fixes.append(line)

    def _complete_fix(self) -> Finding | None:
        edits = [edit for edit, effect in self._helpful.items() if effect.is_complete]
        lines = _likeliest([self._lines[edit] for edit in edits])
        return Finding(Evidence.FIXES_ALL, lines) if lines else None

    def _partial_fix(self, is_enough: Callable[[Line, Effect], bool]) -> Finding | None:
        """Name the edit that fixes the most cases, if that is no chance."""
        convincing = {
            edit: effect.fixed
            for edit, effect in self._helpful.items()
            if effect.fixed and is_enough(self._lines[edit], effect)
        }
        most = max(convincing.values(), default=0)
        lines = _likeliest([self._lines[edit] for edit, n in convincing.items() if n == most])
        return Finding(Evidence.FIXES_SOME, lines, most) if lines else None

    def _pair(self) -> Finding | None:
        """Add a second edit to one that helps a little, and ask that the two pass every case."""
        for first, second in self._pairs():
            if self._budget.is_late:
                break
            if self._effects.passes_all(self._run((first, second))):
                one, other = sorted((self._lines[first], self._lines[second]), key=_position)
                lines = [one] if _position(one) == _position(other) else [one, other]
                return Finding(Evidence.FIX_TOGETHER, lines)
        return None

    def _pairs(self) -> Iterator[tuple[int, int]]:
        effects = self._helpful
        leads = sorted(effects, key=lambda edit: -effects[edit].fixed)[:MOST_LEADS]
        for first in leads:
            seconds = dict.fromkeys([*effects, *self._likely_edits()])
            yield from ((first, second) for second in seconds if second != first)

    def _raising_line(self) -> Finding | None:
        for case in self._results.failed:
            raised = self._results.outcomes[case].raised
            if raised and raised.classes[0] in LOCAL_ERRORS:
                place = raised.function, raised.line
                lines = _likeliest([x for x in self._lines if (x.function, x.text) == place])
                if len(lines) == 1:
                    return Finding(Evidence.RAISES, lines)
        return None


def _is_convincing(line: Line, effect: Effect) -> bool:
    """Is this enough to end the search?"""
    if not effect.still_wrong:  # a fault of its own: each result that changes becomes right
        return line.rank <= Rank.LIKELY or effect.fixed > 1
    if line.rank == Rank.SLIP:
        return effect.distinct > 1
    return effect.distinct >= LEAST_FIXED and effect.fixed >= effect.still_wrong


def _is_fair(_: Line, effect: Effect) -> bool:
    """Is it enough when the search has found nothing better?"""
    return effect.distinct >= LEAST_FIXED


def _position(line: Line) -> tuple[str, int]:
    return line.function, line.number


def _may_rival(line: Line, fix: Line) -> bool:
    """A missing statement can often stand in several places, and the first is the most telling."""
    return line.rank == fix.rank and line.rank not in (Rank.ADDED_BEFORE, Rank.ADDED_AFTER)


def _likeliest(lines: list[Line]) -> list[Line]:
    """Keep the lines that need the smallest edit. A larger one may merely cancel the fault."""
    best = min(lines, key=lambda line: line.rank, default=None)
    kept = [
        line for line in dict.fromkeys(lines) if best and (line == best or _may_rival(line, best))
    ]
    if best and best.rank >= Rank.POSSIBLE:
        # Running a loop in another order, or over other items, undoes many faults inside it.
        kept = [line for line in kept if not line.text.startswith("for ")] or kept
    return kept if len(kept) <= MOST_LINES else []


def _loop(outcome: Outcome) -> str:
    return outcome.problem.partition(", at line ")[2] if outcome.stopped else ""
