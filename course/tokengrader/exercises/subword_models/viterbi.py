"""The hidden cases and known mistakes of `viterbi`."""

import math
from collections.abc import Mapping
from itertools import accumulate, chain
from random import Random
from typing import Any

from sentencepiece import SentencePieceProcessor

from tokencourse import load_tokenizer, translation
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.subword_models import oracles, reference
from tokengrader.exercises.subword_models.reference import (
    best_path,
    lattice,
    path_score,
    unknown_score,
    viterbi,
)
from tokengrader.exercises.subword_models.shared import (
    LANGUAGES,
    Scores,
    passage,
    random_scores,
    random_text,
    substrings,
)
from tokengrader.exercises.working import brief, first_difference, listed
from tokengrader.reference.pieces import longest_match

LONGEST_PIECE = 16  # sentencepiece's default, and T5's
SCORE_SLACK = 1e-3  # the library adds scores in float32, and so may a student
TRAINING_ARTICLES = 20

VITERBI = Exercise("viterbi", viterbi)


def any_best_cut(text: str, scores: dict[str, float], cut: list[str], oracle: str = "") -> Case:
    """Return a case that accepts any segmentation that scores as well as `cut`.

    Ties fall differently even between versions of the library.
    """
    lowest = reference.path_score(cut, scores) - SCORE_SLACK

    def accepts(tokens: Any) -> bool:
        if isinstance(tokens, str | dict | set | frozenset):
            return False
        return "".join(tokens) == text and reference.path_score(tokens, scores) >= lowest

    return Case((text, scores), cut, oracle=oracle, accepts=accepts)


def by_reference(text: str, **scores: float) -> Case:
    """Return a case that accepts any segmentation that scores as well as the reference's."""
    as_floats = {piece: float(score) for piece, score in scores.items()}
    return any_best_cut(text, as_floats, viterbi(text, as_floats))


@VITERBI.group("small lattices")
def small_lattices(random: Random) -> Inputs:
    yield by_reference("a", a=-1)
    yield by_reference("ab", a=-2, b=-2, ab=-3)
    yield by_reference("ab", a=-1, b=-1, ab=-3)
    yield by_reference("abc", a=-2, b=-4, c=-5, ab=-2, bc=-2)
    yield by_reference("abc", a=-2, b=-4, c=-1, ab=-3, bc=-3)
    yield by_reference("abcd", a=-3, b=-3, c=-3, d=-1, abc=-8, cd=-5)


@VITERBI.group("generated lattices")
def generated_lattices(random: Random) -> Inputs:
    yield by_reference("", a=-1)
    yield by_reference("aaa", a=-2, aa=-3)
    yield by_reference("b" + "a" * 20, a=-1, b=-1, **{"a" * 20: -2})
    for _ in range(15):
        yield by_reference(random_text(random, "abc", 4, 14), **random_scores(random, "abc", 12))


@VITERBI.group("unknown characters")
def unknown_characters(random: Random) -> Inputs:
    for text in ("x", "abx", "xyab", "ax ab"):
        yield by_reference(text, a=-2, b=-2, ab=-3)
    yield by_reference("xa", a=-1, xa=-9)
    yield by_reference("abc", ab=-1, bc=-2)  # a piece ends at c, yet the unknown c is better
    # The unknown x costs 30, and going round it costs just less, then just more.
    for last in (-10.5, -11.5):
        yield by_reference("xabc", xa=-20, bc=last, abc=-1, a=-20, b=-20, c=-20)


def by_library(model: SentencePieceProcessor, scores: Mapping[str, float], text: str) -> Case:
    """Return a case that accepts any segmentation that scores as well as sentencepiece's."""
    normalised = model.normalize(text)
    rarest = min(scores, key=scores.__getitem__)  # sets the score of an unknown character
    part = {p: scores[p] for p in [*substrings(normalised, LONGEST_PIECE), rarest] if p in scores}
    return any_best_cut(normalised, part, oracles.best_cut(model, text), "sentencepiece")


@VITERBI.group("T5's best paths in many languages")
def t5_cuts(random: Random) -> Inputs:
    model, scores = load_tokenizer("t5").backend, oracles.published_scores("t5")
    for text in ("awwww", "preheat", "f(x) = {x}", "ﬁve  ½ cups\n🙂🙂"):
        yield by_library(model, scores, text)
    for language in LANGUAGES:
        yield by_library(model, scores, passage(random, language, random.randint(40, 200)))


@VITERBI.group("the best paths of a newly trained model")
def freshly_trained_cuts(random: Random) -> Inputs:
    languages = ["en", *random.sample(("ru", "Greek", "ar", "hi", "th"), 2)]
    articles = (
        text for name in languages for text in translation(name).articles[:TRAINING_ARTICLES]
    )
    model = oracles.train_unigram("\n".join(articles).split("\n"), 700)
    scores = oracles.scores_of(model)
    for language in [*languages, "fr"]:
        for size in (30, 80, 200):
            yield by_library(model, scores, passage(random, language, size, TRAINING_ARTICLES))


@VITERBI.for_practice
def lattices_without_ties(random: Random) -> Inputs:
    """Practice compares by equality, so it needs cases that accept one cut alone."""
    for case in chain(
        small_lattices(random), unknown_characters(random), generated_lattices(random)
    ):
        assert isinstance(case, Case) and case.accepts
        if len(text := case.args[0]) <= 9 and sum(map(case.accepts, _cuts(text))) == 1:
            yield Case(case.args, case.returns)
    yield "Été", {"É": -2.0, "t": -1.0, "é": -1.0, "té": -1.5, "été": -1.0}


def _cuts(text: str) -> list[list[str]]:
    ends = range(1, len(text) + 1)
    return [[text[:end], *rest] for end in ends for rest in _cuts(text[end:])] if text else [[]]


@VITERBI.mistake
def takes_longest_match(text: str, scores: Scores) -> list[str]:
    """This takes the longest piece that fits, and never looks back. A good first token can force a
    poor second one, so keep the best path to every position."""
    return list(longest_match(tuple(text), dict.fromkeys(scores, 0)))


@VITERBI.mistake
def takes_best_next_piece(text: str, scores: Scores) -> list[str]:
    """This takes the piece with the highest score at each step. It is the sum over the whole cut
    that must be highest, so keep the best path to every position."""
    tokens = []
    while text:
        fitting = (piece for piece in scores if text.startswith(piece))
        tokens.append(max(fitting, key=scores.__getitem__, default=text[0]))
        text = text[len(tokens[-1]) :]
    return tokens


@VITERBI.mistake
def tokens_in_reverse(text: str, scores: Scores) -> list[str]:
    """The path is right, but its tokens come last to first. Return them in the order of the
    text."""
    return viterbi(text, scores)[::-1]


@VITERBI.mistake
def unknowns_cost_nothing(text: str, scores: Scores) -> list[str]:
    """An unknown character scores 0, which is better than any piece. It should score 10 less than
    the lowest one."""
    return best_path(lattice(text, scores), scores, 0)


@VITERBI.mistake
def no_path_past_unknowns(text: str, scores: Scores) -> list[str]:
    """The search fails at a character that is not a piece. Such a character is a token too, with a
    low score, so every position can be reached."""
    tokens = best_path(lattice(text, scores), scores, -math.inf)
    if not scores.keys() >= set(tokens):
        raise ValueError("no path")
    return tokens


@VITERBI.mistake
def fuses_unknowns(text: str, scores: Scores) -> list[str]:
    """Unknown characters in a row are joined into one token. Here each is a token of its own."""
    tokens: list[str] = []
    for token in best_path(lattice(text, scores), scores, unknown_score(scores)):
        if tokens and token not in scores and tokens[-1] not in scores:
            tokens[-1] += token
        else:
            tokens.append(token)
    return tokens


def _ways_in(text: str, scores: Scores) -> dict[int, list[tuple[float, int, str]]]:
    """Return each position's candidates, best first: total, start and last token."""
    unknown, ways = unknown_score(scores), {0: [(0.0, 0, "")]}
    for start, end, piece in lattice(text, scores):
        total = max(ways[start])[0] + scores.get(piece, unknown)
        ways.setdefault(end, []).append((total, start, piece))
    return {end: sorted(candidates, reverse=True) for end, candidates in ways.items()}


@VITERBI.shows_working
def working(case: Case, tokens: Any) -> list[str]:
    if not isinstance(tokens, list | tuple):
        return []
    text, scores = case.args
    ways = _ways_in(text, scores)
    totals = listed(f"{ways[end][0][0]:.6g}" for end in sorted(ways))
    return [
        *_first_wrong_position(text, scores, tokens),
        f"The best total at each position, from 0: {totals}",
    ]


def _first_wrong_position(text: str, scores: Scores, tokens: Any) -> list[str]:
    """Follow the answer's path to the first position that a better path reaches."""
    if (spelled := "".join(tokens)) != text:
        at = first_difference(list(spelled), text)
        yours, right = (brief(whole[at : at + 20]) for whole in (spelled, text))
        return [f"From position {at}, your tokens spell {yours}, but the text has {right}."]
    if strays := [token for token in tokens if len(token) != 1 and token not in scores]:
        return [f"Your token {brief(strays[0])} is neither a piece nor a single character."]
    ways = _ways_in(text, scores)
    end, yours = next(
        (end, tokens[at])
        for at, end in enumerate(accumulate(map(len, tokens)))
        if path_score(tokens[: at + 1], scores) < ways[end][0][0] - SCORE_SLACK
    )
    lines = [f"Your path first falls behind at position {end}. The ways to get there:"]
    for rank, (total, start, piece) in enumerate(ways[end]):
        if rank < 3 or piece == yours:
            before = ways[start][0][0]
            token = brief(piece) if piece in scores else f"the unknown {brief(piece)}"
            mark = "  (yours)" if piece == yours else "  (best)" * (rank == 0)
            lines.append(
                f"  from position {start} (best total {before:.6g}), "
                f"add {token} ({total - before:.6g}): {total:.6g}{mark}"
            )
    return lines
