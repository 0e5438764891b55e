"""Choose practice cases: ones that tell the known mistakes apart, and then ordinary ones."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, combinations, zip_longest

from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.practice_file import Mistake, checksum, stored_size
from tokencourse.checks.results import fail_alike

CASES, GENERATED_CASES, MOST_CASES = 24, 12, 40
ORDINARY_BYTES, MOST_BYTES = 1000, 5000  # a larger case is taken only to tell mistakes apart

Known = tuple[str, str, Callable[[Case], Outcome]]  # a mistake's name, advice and behaviour
Pairs = set[tuple[int, int]]  # of answers: 0 is the right one, and the mistakes count from 1


class Source:
    """A group's cases under several seeds. `has_more` if it also has some that were not drawn."""

    def __init__(self, draws: list[list[Case]], has_more: bool) -> None:
        keyed = [{checksum(case): case for case in draw} for draw in draws]
        fixed = set(keyed[0]).intersection(*keyed)
        self.written = [case for key, case in keyed[0].items() if key in fixed]
        self.generated = [case for draw in keyed for key, case in draw.items() if key not in fixed]
        # The last is the one to stay hidden, and a group's first and last cases are its edges.
        if self.written:
            self.written.append(self.written.pop(len(self.written) // 2))
        # A generator with few choices could give some course only cases that are in practice.
        is_varied = len(set(map(checksum, self.generated))) == len(self.generated) >= 2 * len(draws)
        self._is_safe, self._reserve = has_more or is_varied, fixed or set(keyed[0])

    def keeps_a_case(self, taken: set[int]) -> bool:
        """Has the hidden group a case that is not taken, whatever the course secret?"""
        return self._is_safe or bool(self._reserve - taken)


def choose(
    public: list[Source],
    hidden: list[Source],
    shown: set[int],
    known: Sequence[Known],
    tolerance: Tolerance,
) -> tuple[list[Case], list[Mistake]]:
    """Return the cases, and the mistakes that they tell apart. `shown` are the examples' sums."""
    written = _storable(source.written for source in [*public, *hidden])
    pool = written | _storable(source.generated for source in [*public, *hidden])
    failures = {key: [None, *_failures(known, case, tolerance)] for key, case in pool.items()}
    tells = {key: _told_apart(failures[key], tolerance) for key in pool}
    chosen: list[int] = []

    def may_take(key: int) -> bool:
        taken = {*chosen, *shown}
        kept = (s.keeps_a_case(taken | {key}) for s in hidden if s.keeps_a_case(taken))
        return key not in chosen and all(kept)

    for _ in range(2):  # twice, so that no mistake is named on the evidence of one case
        told: Pairs = set()
        while useful := [key for key in pool if tells[key] - told and may_take(key)]:
            chosen.append(max(useful, key=lambda key: len(tells[key] - told)))
            told |= tells[chosen[-1]]
    for key, case in pool.items():
        wants_generated = len(chosen) < CASES or len(set(chosen) - written.keys()) < GENERATED_CASES
        is_wanted = len(chosen) < MOST_CASES if key in written else wants_generated
        if is_wanted and stored_size(case) < ORDINARY_BYTES and may_take(key):
            chosen.append(key)
    told = set().union(*(tells[key] for key in chosen))
    mistakes = [
        Mistake(name, advice, {pool[key]: how for key in chosen if (how := failures[key][number])})
        for number, (name, advice, _) in enumerate(known, start=1)
        if sum(number in pair for pair in told) == len(known)
    ]
    return sorted((pool[key] for key in chosen), key=lambda case: case.size), mistakes


def _storable(sources: Iterable[list[Case]]) -> dict[int, Case]:
    """Return the cases that the file can hold, one from each source in turn."""
    found: dict[int, Case] = {}
    for case in filter(None, chain(*zip_longest(*sources))):
        with suppress(ValueError):
            if stored_size(case) < MOST_BYTES:
                found.setdefault(checksum(case), case)
    return found


def _failures(known: Sequence[Known], case: Case, tolerance: Tolerance) -> list[Outcome | None]:
    outcomes = (behaviour(case) for _, _, behaviour in known)
    return [None if case.passed_by(outcome, tolerance) else outcome for outcome in outcomes]


def _told_apart(failures: list[Outcome | None], tolerance: Tolerance) -> Pairs:
    return {
        (a, b)
        for (a, one), (b, other) in combinations(enumerate(failures), 2)
        if (not fail_alike(one, other, tolerance) if one and other else one or other)
    }
