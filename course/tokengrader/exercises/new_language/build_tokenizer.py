"""The capstone: its draws, its tiers and its known mistakes.

An answer is only a set of byte strings. The judge checks it and cuts the held-out text itself, so
no code, pattern or count of the student's takes part in the measurement.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from math import inf
from random import Random
from statistics import fmean
from typing import Any

from tokencourse import translation
from tokencourse.checks.explain import show
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.practice_accepts import SetOf
from tokencourse.checks.results import Results
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import BYTES
from tokengrader.exercises.new_language.reference import (
    Texts,
    baseline,
    build_tokenizer,
    report_card,
)
from tokengrader.exercises.new_language.shared import random_word
from tokengrader.exercises.secret import course_secret
from tokengrader.oracles.tiktoken_bytes import published

# Their letters take about one, two and three bytes. A draw has one language from each row.
FAMILIES = (
    ("fin", "tur", "hun", "vie", "swh", "pol", "ind", "yor"),
    ("rus", "ukr", "ell_monotonic", "hye", "arb", "heb", "kaz", "urd"),
    ("hin", "ben", "tam", "tel", "tha", "kat", "mya", "khm", "kan", "guj", "amh"),
)
SIZE, TRAINING_ARTICLES, DRAWS = 700, (20, 12, 6), 2
TO_BEAT, TO_KEEP = 0.98, 0.95  # of a baseline's tokens
ONE_OF_MANY = "one of the many right answers"


@dataclass(frozen=True)
class Draw:
    """One choice of languages, with their articles split into training and held-out text."""

    training: Texts
    held_out: Texts
    english_tokens: int  # of the held-out articles, under GPT-2

    @classmethod
    def of(cls, languages: list[str], order: list[int]) -> "Draw":
        """Train on the first articles in `order`, and hold out those that no language trains on."""
        found, unseen = list(map(translation, languages)), order[max(TRAINING_ARTICLES) :]
        amounts = zip(found, TRAINING_ARTICLES, strict=True)
        english = (translation("eng").articles[n] for n in unseen)
        return cls(
            {one.name: [one.articles[n] for n in order[:amount]] for one, amount in amounts},
            {one.name: [one.articles[n] for n in unseen] for one in found},
            sum(len(published("gpt2").encode_ordinary(article)) for article in english),
        )

    def premiums(self, pieces: set[bytes]) -> dict[str, float]:
        counts = report_card(pieces, self.held_out)
        return {language: count / self.english_tokens for language, count in counts.items()}

    def worst(self, pieces: set[bytes]) -> float:
        return max(self.premiums(pieces).values())

    def worst_of_baseline(self, number: int) -> float:
        return self.worst(baseline(number, self.training, SIZE))


def broken_rule(texts: Texts, size: int, answer: Any) -> str:
    """Return the first rule that the answer breaks, in words; or nothing."""
    if not isinstance(answer, set | frozenset) or any(type(p) is not bytes for p in answer):
        return "The answer must be a set, and every piece must be bytes."
    if len(answer) > size:
        return f"It has {len(answer)} pieces. The size is {size}, and that includes the 256 bytes."
    if missing := set(BYTES) - answer:
        return f"It lacks single bytes, such as {show(min(missing))}, so it could lose text."
    articles = [article.encode() for articles in texts.values() for article in articles]
    for piece in sorted(answer - set(BYTES)):
        if not piece or not any(piece in article for article in articles):
            return f"The piece {show(piece)} is empty, or occurs in no training article."
    return ""


@dataclass(frozen=True)
class Tier:
    """Accepts a vocabulary that keeps the rules, and beats one baseline on one draw."""

    draw: Draw
    to_beat: float  # the baseline's worst premium

    def __call__(self, answer: Any) -> bool:
        return self.measure(answer) <= TO_BEAT * self.to_beat

    def measure(self, answer: Any) -> float:
        """Return the worst premium, which is infinite if a rule is broken."""
        is_broken = broken_rule(self.draw.training, SIZE, answer)
        return inf if is_broken else self.draw.worst(answer)


@cache
def tier_cases(secret: str) -> list[list[Case]]:
    """Return, for each draw, a case for each baseline.

    Ten articles are a noisy measure. So a draw is kept only if the reference beats the last
    baseline with room to spare, and that baseline beats the other two.
    """
    random, kept = Random(f"{secret}/build_tokenizer"), list[list[Case]]()
    while len(kept) < DRAWS:
        languages = random.sample([random.choice(family) for family in FAMILIES], len(FAMILIES))
        draw = Draw.of(languages, random.sample(range(30), 30))
        pieces, last = build_tokenizer(draw.training, SIZE), draw.worst_of_baseline(3)
        if draw.worst(pieces) > TO_KEEP * last:
            continue
        earlier = [draw.worst_of_baseline(1), draw.worst_of_baseline(2)]
        if last <= TO_BEAT * min(earlier):
            case = partial(Case, (draw.training, SIZE), pieces, oracle=ONE_OF_MANY)
            kept.append([case(accepts=Tier(draw, worst)) for worst in (*earlier, last)])
    return kept


def worst_premium(results: Results) -> dict[str, float]:
    """Return the mean over the draws; or nothing, unless each has an answer within the rules."""
    premiums = [
        case.accepts.measure(results.outcomes.get(case, Outcome()).value)
        for case in results.cases[-DRAWS:]
        if isinstance(case.accepts, Tier)
    ]
    mean = fmean(premiums or [inf])
    if mean == inf:
        return {}
    mark = harder_mark(results.cases[-DRAWS:])
    return {f"Worst premium (the harder mark is {mark:.3f}; less is better)": round(mean, 3)}


def harder_mark(cases: Sequence[Case]) -> float:
    """Return the mean worst premium that would beat the grader's own design. It earns no points."""
    own = [case.accepts.measure(case.returns) for case in cases if isinstance(case.accepts, Tier)]
    return TO_BEAT * fmean(own)


BUILD_TOKENIZER = Exercise(
    "build_tokenizer", build_tokenizer, from_scratch=False, measure=worst_premium
)


def _keeps_the_rules(texts: Texts, size: int) -> Case:
    def accepts(answer: Any) -> bool:
        return not broken_rule(texts, size, answer)

    return Case((texts, size), build_tokenizer(texts, size), oracle=ONE_OF_MANY, accepts=accepts)


@BUILD_TOKENIZER.group("it fits the size, and loses no text")
def rules(random: Random) -> Inputs:
    for size in (255, random.randrange(255)):
        yield Case(({"A": [random_word(random, "abc", 4, 9)]}, size), raises=ValueError)
    for _ in range(3):
        yield {name: [random_word(random, "abc", 4, 9)] for name in "AB"}, 256
    for size in (257, 270, 400):
        words = [random_word(random, "ab cé", 9, 19) for _ in range(3)]
        yield _keeps_the_rules({"A": words[:2], "B": words[2:]}, size)


@BUILD_TOKENIZER.group("it beats baseline 1, plain BPE")
def first_tier(_: Random) -> Inputs:
    return [cases[0] for cases in tier_cases(course_secret())]


@BUILD_TOKENIZER.group("it beats baseline 2, BPE on an even mix")
def second_tier(_: Random) -> Inputs:
    return [cases[1] for cases in tier_cases(course_secret())]


@BUILD_TOKENIZER.group("it beats baseline 3, parity-aware BPE")
def third_tier(_: Random) -> Inputs:
    return [cases[2] for cases in tier_cases(course_secret())]


def _rules_as_data(texts: Texts, size: int) -> Case:
    """Practice cannot run `broken_rule`, so list every piece that short articles allow."""
    articles = [article.encode() for articles in texts.values() for article in articles]
    found = {a[start:end] for a in articles for start, end in combinations(range(len(a) + 1), 2)}
    accepts = SetOf(frozenset(BYTES), frozenset(found - set(BYTES)), size)
    return Case((texts, size), build_tokenizer(texts, size), accepts=accepts)


@BUILD_TOKENIZER.for_practice
def short_articles(_: Random) -> Inputs:
    yield {"A": ["ab"]}, 256
    yield _rules_as_data({"A": ["ja ja ja"], "B": ["na na"]}, 258)
    yield _rules_as_data({"A": ["Né", "n\n"], "B": ["да"]}, 300)
    yield _rules_as_data({"A": ["to to", "to be"]}, 400)


@BUILD_TOKENIZER.shows_working
def why_not(case: Case, answer: Any) -> list[str]:
    if broken := broken_rule(case.args[0], case.args[1], answer):
        return [broken]
    if not isinstance(tier := case.accepts, Tier):
        return []
    premiums = ", ".join(f"{name} {p:.3f}" for name, p in tier.draw.premiums(answer).items())
    return [
        f"Your premiums on held-out text: {premiums}.",
        f"The baseline's worst is {tier.to_beat:.3f}. Yours must be {TO_BEAT * tier.to_beat:.3f} "
        "or less.",
    ]


@BUILD_TOKENIZER.mistake
def keeps_only_the_bytes_it_saw(texts: Texts, size: int) -> set[bytes]:
    """Your vocabulary lacks the bytes that are not in the training text. New text can hold any
    byte, so keep all 256."""
    seen = "".join(article for articles in texts.values() for article in articles).encode()
    return {piece for piece in build_tokenizer(texts, size) if piece in seen}


@BUILD_TOKENIZER.mistake
def size_leaves_out_the_bytes(texts: Texts, size: int) -> set[bytes]:
    """You learn `size` pieces and then add the bytes. The 256 bytes count towards the size."""
    return build_tokenizer(texts, size + len(BYTES) * (size >= len(BYTES)))


@BUILD_TOKENIZER.mistake
def accepts_too_small_a_size(texts: Texts, size: int) -> set[bytes]:
    """With a size below 256, you return more pieces than were allowed. No vocabulary that small
    can spell every text, so raise ValueError."""
    return build_tokenizer(texts, max(size, len(BYTES)))
