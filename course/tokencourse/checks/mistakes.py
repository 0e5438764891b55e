"""Decide which known mistake an answer has made. A wrong name is worse than none."""

from collections.abc import Sequence

from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.results import SMALL, KnownMistake, Results, fail_alike

FEW_CASES = 6  # an unknown mistake can give the same wrong results on so few
LEAST_SHARED = 2  # one shared wrong result may be chance
MOSTLY = 2 / 3


def whole_cause(results: Results) -> KnownMistake | None:
    """Return the first mistake that behaves as the answer does on every case."""
    return next((mistake for mistake in results.mistakes if results.match(mistake.outcome)), None)


def partial_cause(results: Results) -> KnownMistake | None:
    """Return a mistake that the answer makes beside another fault: the best supported one."""
    support = {mistake: _support(mistake, results) for mistake in results.mistakes}
    best = max(support, key=support.__getitem__, default=None)
    return best if best and support[best] >= LEAST_SHARED else None


def _support(mistake: KnownMistake, results: Results) -> int:
    """Count the telling results that the answer shares with the mistake.

    It must fail wherever the mistake does, and in the same way. A second fault may change a few
    of those results again; then the mistake must still account for most of what fails.
    """
    theirs = []
    for case in results.outcomes:
        is_cheap = case.size <= SMALL and not case.cpu_seconds
        if is_cheap and not case.passed_by(mistake.outcome(case), results.tolerance):
            if case not in results.failed:
                return 0
            theirs.append(case)
    outcomes, tolerance = results.outcomes, results.tolerance
    shared = [c for c in theirs if _same_failure(outcomes[c], mistake.outcome(c), tolerance)]
    is_most = len(shared) >= MOSTLY * len(theirs) and 2 * len(shared) >= len(results.failed)
    return _telling(shared, results) if shared == theirs or is_most else 0


def _telling(shared: list[Case], results: Results) -> int:
    """Many faults give one constant result, or one error. So a value counts once, and an error,
    raised or missing, counts only if the answer shows it on no other case."""
    errors = {case: _error(case, results.outcomes[case]) for case in results.failed}
    elsewhere = {error for case, error in errors.items() if case not in shared}
    values = {repr(results.outcomes[case].value) for case in shared if not errors[case]}
    return len(values) + sum(1 for case in shared if errors[case] and errors[case] not in elsewhere)


def _error(case: Case, outcome: Outcome) -> str:
    if outcome.raised:
        return outcome.raised.classes[0]
    return "not raised" if case.raises else ""


def _same_failure(one: Outcome, other: Outcome, tolerance: Tolerance) -> bool:
    if one.raised and other.raised:
        return one.raised.classes[0] == other.raised.classes[0]
    return fail_alike(one, other, tolerance)


def without_look_alikes(
    mistakes: Sequence[KnownMistake], cases: Sequence[Case], tolerance: Tolerance
) -> list[KnownMistake]:
    """Leave out two mistakes that show on few cases, and mostly with the same results.

    Such cases tell a family of faults from the right answer, but not one member from another.
    """
    failures = {
        mistake: [case for case in cases if not case.passed_by(mistake.outcome(case), tolerance)]
        for mistake in mistakes
    }

    def look_alike(one: KnownMistake, other: KnownMistake) -> bool:
        most = max(len(failures[one]), len(failures[other]))
        if one is other or most > FEW_CASES:
            return False
        both = (case for case in failures[one] if case in failures[other])
        shared = sum(fail_alike(one.outcome(c), other.outcome(c), tolerance) for c in both)
        return shared > most / 2

    return [one for one in mistakes if not any(look_alike(one, other) for other in mistakes)]
