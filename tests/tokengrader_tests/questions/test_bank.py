"""Every question, over 200 variants: a right key, a fair set of options, and an even difficulty."""

import inspect
import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache
from statistics import median

import pytest

from support.chapters import COURSE
from tokengrader.questions.question import questions_of
from tokengrader_tests.questions.other_ways import SOLVERS

VARIANTS = 200
BEST_GUESS = 0.42  # by chance 0.25, and the best of some twenty guesses reaches about 0.33
QUESTIONS = {q.name: q for chapter in COURSE.assignments() for q in questions_of(chapter)}
each_question = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in QUESTIONS]
)


@cache
def variants_of(name):
    return [QUESTIONS[name].variant(f"test/{number}") for number in range(VARIANTS)]


@pytest.mark.parametrize("chapter", COURSE.assignments())
def test_a_chapter_has_six_questions_of_three_kinds(chapter):
    questions = questions_of(chapter)
    assert len(questions) >= 6 and len({question.kind for question in questions}) >= 3


@each_question
def test_exactly_the_key_is_right(name):
    solver = SOLVERS[name]
    for text, options, key, draw in variants_of(name):
        if "option" in inspect.signature(solver).parameters:
            right = [solver(option.answer, **draw.given) for option in options]
        else:
            # A hair either way, since a figure such as 0.125 may be rounded up or down.
            found = solver(**draw.given)
            close = [found - 1e-12, found + 1e-12] if isinstance(found, float) else [found]
            right = [option.text in map(draw.show, close) for option in options]
        assert right == [at == key for at in range(4)], text


@each_question
def test_variants_differ_but_are_of_one_size_and_explain_every_option(name):
    variants = variants_of(name)
    different = {(v.text, frozenset(option.text for option in v.options)) for v in variants}
    assert len(different) >= 0.9 * VARIANTS
    usual = median(len(variant.draw.text) for variant in variants)
    for _, options, key, draw in variants:
        assert abs(len(draw.text) - usual) <= 0.1 * usual, draw.text
        assert [bool(option.why) for option in options] == [at != key for at in range(4)]
        assert draw.working


def numbers_in(text):
    return [float(found.replace(",", "")) for found in re.findall(r"-?\d[\d,]*\.?\d*", text)]


def ranks(values):
    return [(sum(other < value for other in values), values.count(value)) for value in values]


def cues_of(options):
    """What somebody who has not read the question can see in each option."""
    texts = [option.text for option in options]
    likeness = [sum(SequenceMatcher(None, a, b).ratio() for b in texts) for a in texts]
    return {
        "place": list(range(4)),
        "length": ranks([len(text) for text in texts]),
        "size": ranks([sum(numbers_in(text)) for text in texts]),
        "likeness": ranks([round(value, 6) for value in likeness]),
        "form": [re.sub(r"[^\W\d]", "a", re.sub(r"\d", "9", text)) for text in texts],
    }


@each_question
def test_a_guesser_who_has_seen_other_keys_gains_little(name):
    """The guesser learns from one half of the variants, and is tried on the other."""
    seen = [(cues_of(variant.options), variant.key) for variant in variants_of(name)]
    halves, scores = [seen[::2], seen[1::2]], defaultdict(float)
    # To debug is to read the options, so there their form is the question itself.
    for cue in seen[0][0].keys() - ({"form"} if QUESTIONS[name].kind == "debug" else set()):
        for learned, tried in (halves, halves[::-1]):
            shown = Counter(value for cues, _ in learned for value in cues[cue])
            was_key = Counter(cues[cue][key] for cues, key in learned)
            for cues, key in tried:
                odds = [(was_key[value] + 0.25) / (shown[value] + 1) for value in cues[cue]]
                scores[cue] += (odds[key] == max(odds)) / odds.count(max(odds)) / VARIANTS
    assert {cue: round(score, 2) for cue, score in scores.items() if score > BEST_GUESS} == {}, name
