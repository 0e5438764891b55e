"""Find out, in as few calls as possible, whether an edit helps an answer."""

from collections.abc import Sequence
from typing import NamedTuple

from tokencourse.checks.cases import Case
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.results import SMALL, Results, fail_alike
from tokencourse.checks.versions import UNEDITED, Run

MOST_PROBES = 3
QUICK = 1000  # bytes of arguments


class Effect(NamedTuple):
    """What an edit does, if it breaks no case that passed."""

    is_complete: bool = False  # it passes every case
    fixed: int = 0  # failing cases that now pass
    distinct: int = 0  # different answers among those
    still_wrong: int = 0  # failing cases that now fail in another way


class Effects:
    """Tries edited versions of an answer on its cases, the most telling cases first."""

    def __init__(self, results: Results, examples: Sequence[Case]) -> None:
        self._results = results
        self.first = min(results.failed, key=_cost)
        others = (c for c in [*results.cases, *examples] if not (c is self.first or c.cpu_seconds))
        self.cases = [self.first, *sorted(others, key=lambda case: case.size)]
        self._opening = 1  # how many cases keep their place at the front
        self._measured: set[Case] = set()
        known = [case for case in self.cases if case in results.outcomes and case.size < SMALL]
        self._failing = [case for case in known if case in results.failed]
        self._passing = sorted((c for c in known if c not in results.failed), key=_cost)
        # After a call that was stopped, we do not know which other cases fail.
        is_known = not any(outcome.stopped for outcome in results.outcomes.values())
        self.probes = self._choose_probes() if is_known and len(self._failing) > 1 else []

    def always_start_with(self, earlier: Case) -> None:
        """Make every trial begin with this call, because the fault shows only after it.

        Cases then depend on each other, so an edit must pass them all.
        """
        self.cases.insert(0, earlier)
        self._opening, self.probes = 2, []

    def passes_all(self, run: Run) -> bool:
        """Tell whether this version passes every case and example."""
        return self._passes_each(run, self.cases, self._opening)

    def of(self, run: Run, complete_only: bool) -> Effect | None:
        """Return what an edit fixes, or None if it breaks a case or shows no sign of helping."""
        if complete_only or not self.probes:
            return Effect(is_complete=True) if self.passes_all(run) else None
        if not (self._may_help(run) and self._passes_each(run, self._passing, 0)):
            return None
        fixed = []
        for case in self._failing:
            if run.outcome(case).stopped or run.budget.is_spent:
                return None
            if run.passes(case):
                fixed.append(case)
        if len(fixed) == len(self._failing) and self.passes_all(run):
            return Effect(is_complete=True)
        still_wrong = sum(self._is_changed(run, c) for c in self._failing if c not in fixed)
        return Effect(False, len(fixed), len({repr(c.expected) for c in fixed}), still_wrong)

    def _passes_each(self, run: Run, cases: list[Case], opening: int) -> bool:
        """A case that rules out one edit moves up to `opening`, since it may rule out the next."""
        for at, case in enumerate(cases):
            if not run.passes(case) or run.budget.is_spent:
                if at > opening and case.size < SMALL and (opening or _is_ordinary(case)):
                    cases.insert(opening, cases.pop(at))
                    self._measure(case, run)
                return False
        return True

    def _measure(self, case: Case, run: Run) -> None:
        """An early call gets few steps beyond the unedited code's, so those must be known."""
        if case not in self._measured:
            self._measured.add(case)
            Run(run.versions, UNEDITED, run.tolerance, run.budget).outcome(case)

    def _choose_probes(self) -> list[Case]:
        """Return failing cases that differ, so that one of them may show only one of two faults."""
        ordered = sorted(self._failing, key=_cost)
        by_symptom: dict[object, Case] = {}
        for case in ordered:
            by_symptom.setdefault(_symptom(case, self._results.outcomes[case]), case)
        spread = [ordered[len(ordered) // 2], ordered[len(ordered) // 4], ordered[1]]
        return list(dict.fromkeys([*by_symptom.values(), *spread]))[:MOST_PROBES]

    def _may_help(self, run: Run) -> bool:
        """Most edits break an ordinary case or raise a new error, and so cost one call."""
        if self._passing and _is_ordinary(self._passing[0]) and not run.passes(self._passing[0]):
            return False
        for case in self.probes:
            if run.passes(case):
                return True
            outcome = run.outcome(case)
            if self._is_changed(run, case):
                if outcome.raised or outcome.problem:
                    return False
                if self._is_known_mistake(case, outcome):
                    return True  # it may have removed one fault, and left this one
        return False

    def _is_changed(self, run: Run, case: Case) -> bool:
        before, after = self._results.outcomes[case], run.outcome(case)
        if before.raised and after.raised:
            return before.raised.classes != after.raised.classes
        return not fail_alike(after, before, run.tolerance)

    def _is_known_mistake(self, case: Case, outcome: Outcome) -> bool:
        theirs = (mistake.outcome(case) for mistake in self._results.mistakes)
        return any(fail_alike(outcome, each, self._results.tolerance) for each in theirs)


def _is_ordinary(case: Case) -> bool:
    return not (case.raises or case.has_empty_argument)


def _cost(case: Case) -> tuple[bool, bool, int]:
    """A small ordinary case rules most edits out. An empty or a refused one rules out few."""
    return case.size > QUICK, not _is_ordinary(case), case.size


def _symptom(case: Case, outcome: Outcome) -> object:
    return (
        case.raises,
        case.has_empty_argument,
        outcome.mutated,
        outcome.raised and outcome.raised.line,
    )
