"""Choose practice cases: to tell the known mistakes apart, and to try every hidden rule."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, combinations, zip_longest

from tokencourse.checks import wire
from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.practice_file import Mistake, checksum, stored_size
from tokencourse.checks.results import fail_alike
from tokengrader.course.practice_traits import traits

CASES, GENERATED_CASES, MOST_CASES = 24, 12, 64
ORDINARY_BYTES, MOST_BYTES = 1000, 5000  # a larger case is taken only if no other can stand in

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
    generated = _storable(source.generated for source in [*public, *hidden])
    choice = _Choice(written | generated, hidden, shown, known, tolerance)
    # The author's own come first, so that a group keeps back some other case.
    choice.take_written(_storable(source.written for source in public))
    for _ in range(2):  # twice, so that no mistake is named on the evidence of one case
        choice.tell_mistakes_apart()
    choice.cover_traits()
    choice.take_written(key for key in written if stored_size(written[key]) < ORDINARY_BYTES)
    choice.fill_up([key for key in generated if key not in written])
    return sorted(choice.cases(), key=lambda case: case.size), choice.mistakes()


class _Choice:
    """The cases chosen so far. A case is known by its `checksum`."""

    def __init__(
        self,
        pool: dict[int, Case],
        hidden: list[Source],
        shown: set[int],
        known: Sequence[Known],
        tolerance: Tolerance,
    ) -> None:
        self.pool, self.hidden, self.shown, self.known = pool, hidden, shown, known
        self.failures = {key: [None, *_failures(known, pool[key], tolerance)] for key in pool}
        self.tells = {key: _told_apart(self.failures[key], tolerance) for key in pool}
        self.chosen: list[int] = []

    def take_written(self, keys: Iterable[int]) -> None:
        """A case that was written out in full usually stands for a rule."""
        for key in keys:
            if len(self.chosen) < MOST_CASES and self._may_take(key):
                self.chosen.append(key)

    def tell_mistakes_apart(self) -> None:
        told: Pairs = set()
        while useful := [k for k in self.pool if self.tells[k] - told and self._may_take(k)]:
            best = max(useful, key=lambda key: len(self.tells[key] - told))
            self.chosen.append(best)
            told |= self.tells[best]

    def cover_traits(self) -> None:
        covered = set().union(*map(traits, self.cases()))
        for key, case in sorted(self.pool.items(), key=lambda item: item[1].size):
            if (new := traits(case) - covered) and self._may_take(key):
                self.chosen.append(key)
                covered |= new

    def fill_up(self, generated: list[int]) -> None:
        for key in generated:
            count = len(set(self.chosen).intersection(generated))
            if len(self.chosen) >= CASES and count >= GENERATED_CASES:
                return
            if self._is_small(key) and self._may_take(key):
                self.chosen.append(key)

    def cases(self) -> list[Case]:
        return [self.pool[key] for key in self.chosen]

    def mistakes(self) -> list[Mistake]:
        """Return those that the cases tell from the right answer and from every other mistake."""
        told = set().union(*(self.tells[key] for key in self.chosen))
        return [
            Mistake(name, advice, self._failures_of(number))
            for number, (name, advice, _) in enumerate(self.known, start=1)
            if sum(number in pair for pair in told) == len(self.known)
        ]

    def _failures_of(self, number: int) -> dict[Case, Outcome]:
        return {self.pool[key]: how for key in self.chosen if (how := self.failures[key][number])}

    def _is_small(self, key: int) -> bool:
        """The file also holds what each mistake returns for the case."""
        wrong = sum(len(wire.encode(how.value)) for how in self.failures[key] if how)
        return stored_size(self.pool[key]) < ORDINARY_BYTES and wrong < 2 * ORDINARY_BYTES

    def _may_take(self, key: int) -> bool:
        taken = {*self.chosen, *self.shown}
        kept = (s.keeps_a_case(taken | {key}) for s in self.hidden if s.keeps_a_case(taken))
        return key not in self.chosen and all(kept)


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
