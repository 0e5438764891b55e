"""Helpers for `Exercise.shows_working`: short lists, and a trainer's first wrong merge."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from tokencourse.checks.compare import DEFAULT_TOLERANCE, same
from tokencourse.checks.explain import printable, show
from tokencourse.checks.practice_working import first_wrong_key
from tokengrader.reference.bpe import Pair, Word, count_pairs, encode_word

ROOM = 64  # characters for a list, after its label
Words = Mapping[Word[Any], int]


def brief(value: Any) -> str:
    """Return a short `repr`, with four digits for a float."""
    return f"{value:z.4g}" if isinstance(value, float) else printable(show(value, " "), ROOM)


def listed(items: Iterable[str], separator: str = ", ") -> str:
    """Join as many items as fit in a line, and at least two."""
    kept: list[str] = []
    for item in items:
        if len(kept) >= 2 and len(separator.join([*kept, item])) > ROOM:
            return separator.join([*kept, "…"])
        kept.append(item)
    return separator.join(kept)


def first_difference(answer: Any, expected: Sequence[Any]) -> int:
    """Return the first index at which a wrong list differs, or at which one list has ended."""
    if not isinstance(answer, list | tuple):
        raise TypeError("the answer is not a list")
    pairs = zip_longest(answer, expected, fillvalue=...)
    return next(at for at, pair in enumerate(pairs) if ... in pair or not same(*pair))


def first_wrong(answer: Mapping[Any, Any], expected: Mapping[Any, Any]) -> Any:
    """Return the first key at which a wrong dict differs, in the order that the cell uses too."""
    return first_wrong_key(dict(answer.items()), dict(expected), DEFAULT_TOLERANCE)


def merge_working(
    answer: Any,
    expected: Sequence[Any],
    words_after: Callable[[int], Words],
    rate: Callable[[Words], Mapping[Pair[Any], float]] = count_pairs,
    measure: str = "count",
    result_of: Callable[[Pair[Any]], Any] = tuple,
) -> list[str]:
    """Return the words and the best pairs at a trainer's first wrong merge, and both choices.

    `words_after(n)` gives the words after n right merges. `rate` gives each pair's `measure`.
    `result_of` gives what the trainer returns for a pair.
    """
    at = first_difference(answer, expected)
    words = words_after(at)
    rates = rate(words)
    heading = f"Merge {at + 1} is the first that differs."
    if at == len(expected):
        reason = f"the number of merges to make is {at}" if rates else "no pair is left"
        return [f"{heading} You chose {brief(answer[at])}, but {reason}."]

    def rate_of(choice: Any) -> float | None:
        return max((n for pair, n in rates.items() if same(choice, result_of(pair))), default=None)

    best = sorted(rates, key=lambda pair: (-rates[pair], result_of(pair) != expected[at], pair))
    lines = [heading]
    if len(words) <= 6:
        lines.append(f"  words by then: {listed(f'{brief(w)} × {n}' for w, n in words.items())}")
    lines.append(f"  highest {measure}s: {listed(f'{brief(p)} {brief(rates[p])}' for p in best)}")
    if at == len(answer):
        return [*lines, f"  you stopped there, expected {brief(expected[at])}"]
    yours = rate_of(answer[at])
    if yours is None:
        remark = "which the words do not hold"
    elif yours == rates[best[0]]:
        remark = "which loses the tie"
    else:
        remark = f"whose {measure} is {brief(yours)}"
    return [*lines, f"  you chose {brief(answer[at])}, {remark}; expected {brief(expected[at])}"]


def bpe_working(words: Words, answer: Any, merges: Sequence[Pair[Any]]) -> list[str]:
    """Return the working of BPE on words of `str` or `bytes` symbols, given the right merges."""

    def words_after(count: int) -> Words:
        done = merges[:count]
        return {encode_word(word, done): n for word, n in words.items()}

    return merge_working(answer, merges, words_after)
