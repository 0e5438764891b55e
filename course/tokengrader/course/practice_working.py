"""Turn an exercise's `shows_working` into data that the cell can use without the reference.

The function is called with many wrong answers. For each place, we keep the lines that it writes
for all answers that first go wrong there, since only those are true of a student's answer too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from tokencourse.checks import Case
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.practice_working import ANSWER, ITEM, MISSING, Working, places
from tokengrader.course.practice_probes import wrong_answers
from tokengrader.exercises.exercise import Exercise
from tokengrader.exercises.working import brief


class Sample(NamedTuple):
    """The working for one wrong answer, and what that answer has at the place."""

    lines: list[str]
    answer: Any
    item: Any


def working_of(exercise: Exercise, case: Case) -> Working:
    """Return the lines of working for a case, by the place where an answer first goes wrong."""
    if case.raises:
        return {}
    samples: dict[str, list[Sample]] = defaultdict(list)
    parents: dict[str, str] = {}
    mistaken = [exercise.outcome_of(mistake, case) for mistake in exercise.mistakes]
    for outcome in [*map(Outcome, wrong_answers(case)), *mistaken]:
        if lines := exercise.working_for(case, outcome):
            parent = ""
            for place, item in places(outcome.value, case.expected, exercise.tolerance):
                samples[place].append(Sample(lines, outcome.value, item))
                parents[place], parent = parent, place
    shared = {place: _shared_lines(found) for place, found in samples.items()}
    return {
        place: lines
        for place, lines in sorted(shared.items())
        if lines and _is_needed(place, parents[place], shared)
    }


def _is_needed(place: str, parent: str, shared: Working) -> bool:
    """An item of an item has few samples, so it is used only if the item has no working."""
    if not place:
        return True
    if not parent:
        return shared[place] != shared[""]
    return shared[parent] == shared[""] != shared[place]


def _shared_lines(samples: list[Sample]) -> list[str]:
    first, *others = samples
    if all(repr(other.item) == repr(first.item) for other in others):
        return []  # one value cannot show which lines depend on it
    forms = _forms(first)
    for other in others:
        if not any(forms):
            break
        theirs = set(chain(*_forms(other)))
        forms = [[form for form in of_line if form in theirs] for of_line in forms]
    return [of_line[0] for of_line in forms if of_line]


def _forms(sample: Sample) -> list[list[str]]:
    """Return each line, and then the line with a gap wherever it may quote the wrong answer."""
    gaps = {
        quoted: gap
        for gap, value in ((ANSWER, sample.answer), (ITEM, sample.item))
        if value is not MISSING
        for quoted in (brief(value), repr(value), str(value))
    }
    return [[line, *_with_gaps(line, gaps)] for line in sample.lines]


def _with_gaps(line: str, gaps: dict[str, str]) -> Iterator[str]:
    for quoted, gap in gaps.items():
        if quoted and quoted in line:
            for match in re.finditer(re.escape(quoted), line):
                yield line[: match.start()] + gap + line[match.end() :]
