"""Try a function on its practice cases, and find what to say. It earns no points."""

import os
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from tokencourse.checks import practice_file, speed
from tokencourse.checks.advice import Advice, advise
from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance
from tokencourse.checks.guard import Guard, printing_at_most
from tokencourse.checks.mistakes import without_look_alikes
from tokencourse.checks.outcome import Function, Outcome, Raised
from tokencourse.checks.practice_file import FILE_NAME, Practice
from tokencourse.checks.program import Program, functions_used, names_lacking
from tokencourse.checks.results import KnownMistake, Results
from tokencourse.checks.search import Search
from tokencourse.checks.versions import Budget

CALL_SECONDS = 3
SEARCH_CALLS, SEARCH_SECONDS = 12_000, 10
# Most verdicts should come within a second. Python in a browser needs longer for the same work.
SHORT_SEARCH_SECONDS = 3 if sys.platform == "emscripten" else 0.8
WHERE_TO_GET_IT = (
    f"If your course gives out practice, copy {FILE_NAME} from the folder that this notebook "
    "came in."
)


@dataclass(frozen=True)
class Report:
    """What practice found. If it could not run, `skipped` says why."""

    name: str
    skipped: str = ""
    is_missing: bool = False  # it was skipped since there are no cases, and not for an error
    total: int = 0
    tried: int = 0
    failed: int = 0
    stopped: bool = False
    failure: list[str] = field(default_factory=list)  # a failing call, in words
    advice: Advice = field(default_factory=Advice)

    def lines(self) -> list[str]:
        """Return what to show when the examples have passed."""
        if self.skipped:
            return [self.skipped]
        details = self.failure + self.advice.lines(self.name)
        return [f"{self.name}: {self._summary()}", *(f"  {line}" for line in details)]

    def _summary(self) -> str:
        count = f"{self.failed} of {self.tried} practice cases failed"
        if self.advice.fix_first:
            return f"{count}."
        if self.stopped:
            return "a practice case did not finish. Is a loop endless, or only slow?"
        if self.failed:
            return f"{count}, so expect to lose points in the hidden tests."
        if self.tried < self.total:
            return f"the first {self.tried} of {self.total} practice cases passed."
        return f"all {self.total} practice cases passed."


def practise(
    function: Function,
    examples: Sequence[Case],
    tolerance: Tolerance,
    failure: tuple[Case, Outcome] | None,
) -> Report:
    """Run a function on its cases in practice.json, and return what to tell its author.

    `failure` is the example that failed, if one did.
    """
    name = getattr(function, "__name__", "")
    if not (path := _find_file()):
        return _missing(name, f"there is no {FILE_NAME} beside this notebook")
    try:
        entries = practice_file.entries(path.read_bytes())
        practice = practice_file.load(entries[name]) if name in entries else None
    except Exception as error:
        problem = f"{path} cannot be read ({error})"
        return Report(name, f"Practice is skipped: {problem}. Copy it from release/ again.")
    if not (practice and _is_for(practice, examples)):
        return _missing(name, f"the {FILE_NAME} beside this notebook has no cases for {name}")
    # An edit must pass the examples too, and those have a tolerance of their own.
    judged = {c: replace(c, accepts=partial(c.is_right, tolerance=tolerance)) for c in examples}
    session = _Session(function, practice, entries, list(judged.values()))
    if not failure:
        return session.report()
    example, outcome = failure
    call = session.failing_call(Results(name, [example], {example: outcome}, tolerance))
    return Report(name, failure=call, advice=session.advice_after(judged[example], outcome))


def _missing(name: str, reason: str) -> Report:
    return Report(name, f"Practice is missing: {reason}.\n  {WHERE_TO_GET_IT}", is_missing=True)


def _find_file() -> Path | None:
    """A kernel starts in its notebook's folder. JupyterLab still knows it after a `%cd`."""
    folders = [Path(), Path(os.environ.get("JPY_SESSION_NAME", "")).parent]
    return next(filter(Path.is_file, (folder / FILE_NAME for folder in folders)), None)


def _is_for(practice: Practice, examples: Sequence[Case]) -> bool:
    """Another chapter's file may lie beside the notebook, with another function of this name."""
    known = (practice_file.checksum(case) in practice.examples for case in examples)
    return len(examples) < 2 or any(known)


def _call(function: Function, case: Case) -> Outcome:
    with printing_at_most(0):
        return case.run(function, Guard(seconds=CALL_SECONDS))


def _results(name: str, function: Function, practice: Practice) -> Results:
    outcomes = {}
    for case in practice.cases:
        outcomes[case] = _call(function, case)
        # A slow function is not kept waiting for, and its other cases do not count against it.
        if outcomes[case].stopped or sum(o.seconds for o in outcomes.values()) > 2 * CALL_SECONDS:
            break
    return Results(name, practice.cases, outcomes, practice.tolerance, practice.tokenizer)


class _Session:
    def __init__(
        self, function: Function, practice: Practice, entries: dict[str, Any], examples: list[Case]
    ) -> None:
        self.function, self.practice, self.entries = function, practice, entries
        self.name, self.examples = function.__name__, examples

    def report(self) -> Report:
        results = _results(self.name, self.function, self.practice)
        advice = self._advice(results)
        if not (results.failed or advice.notes) and self.practice.long_inputs:
            advice = Advice(notes=speed.slow_growth(partial(_call, self.function), results.cases))
        # A call that fails through another function would send its reader to the wrong one.
        shows_call = results.failed and not advice.fix_first
        return Report(
            self.name,
            total=len(results.cases),
            tried=len(results.outcomes),
            failed=len(results.failed),
            stopped=any(outcome.stopped for outcome in results.outcomes.values()),
            failure=self.failing_call(results) if shows_call else [],
            advice=advice,
        )

    def advice_after(self, example: Case, outcome: Outcome) -> Advice:
        """Return advice for an answer that fails this example."""
        results = None if outcome.stopped else _results(self.name, self.function, self.practice)
        if not (results and results.failed):
            cases, tolerance = self.practice.cases, self.practice.tolerance
            results = Results(self.name, cases, {example: outcome}, tolerance)
        return self._advice(results)

    def failing_call(self, results: Results) -> list[str]:
        """Put a failing example or practice case into words."""
        case = results.case_to_show
        return results.failure() + self.practice.working(case, results.outcomes[case])

    def _advice(self, results: Results) -> Advice:
        if not results.failed:
            return advise(results)
        if len(results.outcomes) == len(results.cases):
            known = [KnownMistake(m.name, m.advice, m.outcome) for m in self.practice.mistakes]
            distinct = without_look_alikes(known, results.cases, results.tolerance)
            results = replace(results, mistakes=distinct)
        callees = self._callees(self.function, {self.name})
        return advise(results, callees, partial(self._start_search, results))

    def _start_search(self, results: Results, loose: Collection[str]) -> Search | None:
        try:
            program = Program(self.function, self.entries, loose)
        except ValueError:
            return None
        # Whoever has waited for a call to be stopped can wait for the whole search.
        has_waited = any(outcome.stopped for outcome in results.outcomes.values())
        short_seconds = SEARCH_SECONDS if has_waited else SHORT_SEARCH_SECONDS
        budget = Budget(SEARCH_CALLS, SEARCH_SECONDS, short_seconds)
        return Search(program, results, budget, self.examples)

    def _callees(self, function: Function, seen: set[str]) -> list[Results]:
        """Return the results of the exercises that it calls, or of the first ones at fault."""
        found = [self._undefined(name) for name in names_lacking(function) if name in self.entries]
        for name, callee in functions_used(function, self.entries).items():
            if name in self.entries and name not in seen:
                seen.add(name)
                results = _results(name, callee, practice_file.load(self.entries[name]))
                deeper = self._callees(callee, seen) if results.failed else []
                found += [result for result in deeper if result.failed] or [results]
        return found

    def _undefined(self, name: str) -> Results:
        """An exercise whose cell has not run is treated as its stub would be."""
        practice = practice_file.load(self.entries[name])
        stub = Outcome(raised=Raised(("NotImplementedError",), "", name, ""))
        return Results(name, practice.cases, {practice.cases[0]: stub}, practice.tolerance)
