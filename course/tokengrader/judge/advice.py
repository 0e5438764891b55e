"""Add the faulty line and remarks on speed to verdicts whose points are already fixed."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from tokencourse.checks import Case, speed
from tokencourse.checks.advice import advise
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.results import SMALL, Results
from tokencourse.checks.search import Search
from tokencourse.checks.versions import Budget, Line, Version
from tokengrader.exercises.verdict import Verdict
from tokengrader.judge.marking import CellScore
from tokengrader.judge.process import GARBLED, WorkerStopped
from tokengrader.judge.session import Session, as_outcome

CALLS, SUBMISSION_CALLS = 9_000, 27_000  # counted, so that the same work gets the same advice
SUBMISSION_SECONDS = 60  # a backstop; a search that reaches it reports nothing


class Adviser:
    """Looks for the faulty line of each wrong answer, within one budget for the submission.

    The edits run in the worker, which gets their arguments and never an expected answer.
    """

    def __init__(
        self,
        session: Session,
        functions: list[str],
        results: dict[str, Results],
        reached: dict[str, set[str]],
    ) -> None:
        self._session, self._functions = session, functions
        self._results, self._reached = results, reached
        self._calls_left: float = SUBMISSION_CALLS
        self._deadline = session.spent + SUBMISSION_SECONDS

    def with_advice(self, mark: CellScore) -> CellScore:
        """Return the mark with advice added to its verdict. Its points do not change."""
        verdict, results = mark.verdict, self._results.get(mark.grade_id)
        if verdict and results and verdict.attempted and not verdict.mend_first:
            with suppress(WorkerStopped):
                return replace(mark, verdict=self._advised(verdict, results))
        return mark

    def _advised(self, verdict: Verdict, results: Results) -> Verdict:
        name = results.name
        if not results.failed:
            if verdict.notes or not results.long_inputs:
                return verdict
            return replace(
                verdict, notes=speed.slow_growth(partial(self._call, name), results.cases)
            )
        callees = [r for r in self._results.values() if r.name in self._reached.get(name, ())]
        # The trial has already named the callees that are at fault.
        callees = [callee for callee in callees if not callee.failed]
        budget = Budget(allowed := min(CALLS, self._calls_left))
        try:
            return verdict.with_advice(
                advise(results, callees, partial(self._start_search, results, budget))
            )
        finally:
            self._calls_left -= allowed - budget.calls

    def _start_search(
        self, results: Results, budget: Budget, loose: Collection[str]
    ) -> Search | None:
        is_only_slow = all(results.outcomes[c].stopped and c.size > SMALL for c in results.failed)
        if is_only_slow or budget.is_spent:
            return None
        if self._ask(("program", results.name, self._functions, list(loose))) is not True:
            return None
        return Search(self, results, budget)

    def lines(self) -> list[Line]:
        """Ask the worker where each possible edit is, as `Versions.lines`."""
        reply, lines = self._ask(("lines",)), []
        for item in reply if isinstance(reply, list) else []:
            match item:
                case [int(rank), str(function), int(number), str(text)]:
                    lines.append(Line(rank, function, number, text))
                case _:
                    raise WorkerStopped(GARBLED)
        return lines

    def attempt(self, version: Version, arguments: bytes, calls: int) -> Outcome:
        """Have the worker call one edited version, as `Versions.attempt`."""
        if (outcome := as_outcome(self._ask(("edit", version, calls), arguments))) is None:
            raise WorkerStopped(GARBLED)
        return outcome

    def _call(self, name: str, case: Case) -> Outcome:
        return self._session.call(name, case.arguments, self._seconds(), None) or Outcome()

    def _ask(self, request: tuple[Any, ...], payload: bytes = b"") -> Any:
        return self._session.ask_once(request, payload, self._seconds())

    def _seconds(self) -> float:
        if self._session.spent >= self._deadline or self._session.is_short_of_time:
            raise WorkerStopped("the time for advice is used up")
        return float(self._session.limits.call_seconds)
