"""The capstone's harder mark: the easy answers miss it, and a better design reaches it."""

from collections import Counter, defaultdict
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

from tokengrader.exercises.byte_level.reference import BYTES
from tokengrader.exercises.new_language import reference
from tokengrader.exercises.new_language.build_tokenizer import (
    SIZE,
    harder_mark,
    tier_cases,
)

pytestmark = pytest.mark.xdist_group("11-new-language")


def scaled_parity(texts):
    """The answer to the first hint: all the text, with each language scaled to six articles."""
    corpora = reference.corpora_of(texts, reference.WORDS)
    for name, articles in texts.items():
        scale = 10 * len("".join(articles[:6]).encode()) / len("".join(articles).encode())
        corpora[name] = {word: round(n * scale) for word, n in corpora[name].items()}
    return {*BYTES, *map(b"".join, reference.parity_merges(corpora, SIZE - len(BYTES)))}


def graders_own(texts):
    return reference.build_tokenizer(texts, SIZE)


def learn_too_many_and_prune(texts):
    """Give each language as many pieces as the grader's design does, but choose them better."""
    own, pieces = graders_own(texts) - set(BYTES), set(BYTES)
    used = {name: pieces_used(articles, own) for name, articles in texts.items()}
    for name, articles in texts.items():
        room = len(own) * len(used[name]) // sum(map(len, used.values()))
        words = with_invented_words(reference.corpora_of(texts, reference.WORDS)[name])
        merges = reference.parity_merges({name: words}, room * 3 // 2)
        text = "\n".join(articles).encode()
        pieces |= pruned({p for p in map(b"".join, merges) if p in text}, words, room)
    return pieces


def pieces_used(articles, pieces):
    text = "\n".join(articles).encode()
    return {piece for piece in pieces if piece in text}


def with_invented_words(words):
    """Smooth the counts, with words in which each letter follows as it does in the real ones."""
    random, after = Random(0), defaultdict(list)
    for word in words:
        for letter, following in pairwise(["", *word.decode(), ""]):
            after[letter].append(following)
    counts = Counter({word: 4 * n for word, n in words.items()})
    for _ in range(sum(words.values())):
        word = random.choice(after[""])
        while len(word) < 15 and (letter := random.choice(after[word[-1]])):
            word += letter
        counts[word.encode()] += 1
    return counts


def shortest(word, pieces):
    best, longest = [[]], 45
    for end in range(1, len(word) + 1):
        starts = [at for at in range(max(0, end - longest), end - 1) if word[at:end] in pieces]
        best.append(min((best[at] + [word[at:end]] for at in [*starts, end - 1]), key=len))
    return best[-1]


def pruned(pieces, words, room):
    """Drop the pieces that save least, eight at a time."""
    tokens = {word: shortest(word, pieces) for word in words}
    while len(pieces) > room:
        uses = Counter()
        for word, count in words.items():
            for token in tokens[word]:
                uses[token] += count
        worth = {p: uses[p] * (len(shortest(p, pieces - {p})) - 1) ** 0.5 for p in pieces}
        weakest = sorted(pieces, key=lambda p: (worth[p], -len(p), p))
        dropped = set(weakest[: min(8, len(pieces) - room)])
        pieces = pieces - dropped
        tokens |= {w: shortest(w, pieces) for w in words if dropped.intersection(tokens[w])}
    return pieces


@pytest.mark.parametrize(
    ("design", "reaches"),
    [(scaled_parity, False), (graders_own, False), (learn_too_many_and_prune, True)],
)
def test_only_a_better_design_reaches_the_harder_mark(design, reaches):
    cases = [tiers[-1] for tiers in tier_cases("")]
    result = fmean(case.accepts.measure(design(case.accepts.draw.training)) for case in cases)
    assert (result <= harder_mark(cases)) == reaches, result
