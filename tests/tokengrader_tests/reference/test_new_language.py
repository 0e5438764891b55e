"""Chapter 11's references against tiktoken and `tokenizers`, its payoffs, and its capstone."""

from collections import Counter
from functools import partial
from random import Random

import numpy as np
import pytest
from tokenizers import Tokenizer, models, trainers

from support.chapters import COURSE, solutions
from tokencourse import gpt2_tensor, load_tokenizer, translation
from tokengrader.exercises.byte_level.oracles import encoding_from_ranks, ranks_of
from tokengrader.exercises.byte_level.reference import BYTES, build_ranks, train_bytes
from tokengrader.exercises.new_language import BUILD_TOKENIZER, reference
from tokengrader.exercises.new_language.build_tokenizer import (
    SIZE,
    TO_BEAT,
    Draw,
    broken_rule,
    tier_cases,
)
from tokengrader.exercises.new_language.oracles import unigram_counts
from tokengrader.exercises.new_language.shared import random_ranks, random_word
from tokengrader.exercises.secret import SECRET_VARIABLE
from tokengrader.oracles.tiktoken_bytes import published

CHAPTER = "11-new-language"
pytestmark = pytest.mark.xdist_group(CHAPTER)


def test_unreachable_pieces_are_those_that_tiktoken_cannot_merge():
    random = Random(0)
    for _ in range(40):
        pieces = dict.fromkeys([*BYTES, *random_ranks(random, "ab", 12)])
        ranks = {piece: rank for rank, piece in enumerate(pieces)}
        encoding = encoding_from_ranks(ranks, ".+")
        # The mark joins nothing, and stops tiktoken from looking up the whole piece.
        stuck = [p for p in list(ranks)[256:] if len(encoding.encode(p.decode() + "!")) > 2]
        assert reference.unreachable_pieces(ranks) == stuck


def test_gpt2_has_no_unreachable_piece_and_llama3_has_the_lessons():
    assert reference.unreachable_pieces(dict(ranks_of(published("gpt2")))) == []
    ranks = ranks_of(load_tokenizer("llama3").backend)
    parts = {piece: rank for piece, rank in ranks.items() if piece in b" jeho"}
    assert reference.unreachable_pieces(parts) == [b" jeho"]


def test_the_scores_find_a_glitch_token_of_gpt2():
    glitch = published("gpt2").encode_single_token(" RandomRedditor")
    table = gpt2_tensor("wte.weight")[[*range(5000), glitch]]
    scores = reference.undertrained_scores(table, list(range(177, 188)))  # bytes 0xf5 to 0xff
    assert scores[-1] < 0.01 < 0.5 < np.median(scores)


def test_pruning_strands_no_piece():
    words = Counter(word.encode() for word in translation("eng").articles[1].split())
    merges = train_bytes(words, 120)
    kept = reference.prune_leaves(merges, words, 60)
    assert len(kept) == 60
    assert reference.unreachable_pieces(build_ranks(bytes(range(256)), kept)) == []


@pytest.mark.parametrize("seed", range(10))
def test_parity_merges_are_those_of_tokenizers(seed):
    """The library breaks ties in its own way, so the frequencies are too varied to tie."""
    random = Random(seed)
    pairs = [a + b for a in "abcd" for b in "wxyz"]
    languages = [
        dict(zip(random.sample(pairs, 6), random.sample(range(1, 999), 6), strict=True))
        for _ in range(3)
    ]
    lines = [list(Counter(words).elements()) for words in languages]
    library = Tokenizer(models.BPE())
    trainer = trainers.ParityBpeTrainer(num_merges=5, show_progress=False)
    trainer.train_from_iterator(library, train_iterators=lines, dev_iterators=lines)
    learned = map(library.id_to_token, range(library.get_vocab_size()))
    corpora = {str(n): Counter(map(str.encode, words)) for n, words in enumerate(lines)}
    ours = [b"".join(pair).decode() for pair in reference.parity_merges(corpora, 5)]
    assert ours == [piece for piece in learned if len(piece) > 1]


def test_the_fewest_tokens_are_those_of_a_unigram_model():
    random = Random(0)
    for _ in range(100):
        pieces = set(random_ranks(random, "ab", 10))
        texts = {"A": [random_word(random, "ab", 0, 40) for _ in range(2)]}
        assert reference.report_card(pieces, texts) == unigram_counts(pieces, texts)


def test_the_payoffs_come_true(capsys):
    namespace = dict(solutions(CHAPTER))
    for cell in COURSE.master(CHAPTER).notebook.cells:
        if cell.id in ("extend", "trial", "ship"):
            exec(cell.source, namespace)
    assert capsys.readouterr().out.count(": True") == 3
    assert len(namespace["extended"].encode(namespace["unseen"])) < 0.4 * len(
        namespace["gpt2"].encode(namespace["unseen"])
    )
    draw = Draw.of(list(namespace["AMOUNTS"]), list(range(30)))
    stated = list(namespace["BASELINES"].values())
    assert stated == [round(draw.worst_of_baseline(number), 3) for number in (1, 2, 3)]
    assert namespace["worst"] == draw.worst(namespace["pieces"])
    assert namespace["beaten"] == 3


def test_another_secret_draws_other_text_and_the_solution_still_wins():
    draws = [cases[-1] for cases in tier_cases("a third course")]
    assert [case.args for case in draws] != [cases[-1].args for cases in tier_cases("")]
    for case in draws:
        assert case.passed_by(case.run(solutions(CHAPTER)["build_tokenizer"]))
        draw = case.accepts.draw
        assert not any(
            set(draw.training[name]) & set(draw.held_out[name]) for name in draw.training
        )


@pytest.fixture
def assess(monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, "")
    return partial(BUILD_TOKENIZER.assess, points=4)


def test_the_last_baseline_earns_three_quarters_and_is_told_its_target(assess):
    def copy(texts, size):
        if size < 256:
            raise ValueError
        return reference.baseline(3, texts, size)

    BUILD_TOKENIZER.cases()
    tier_cases.cache_clear()  # as making the practice cases does
    verdict = assess(copy)
    bars = [cases[-1].accepts.to_beat for cases in tier_cases("")]
    assert verdict.earned == 3
    assert list(verdict.measures.values()) == [pytest.approx(np.mean(bars), abs=0.001)]
    assert any(f"must be {TO_BEAT * bar:.3f} or less" in str(verdict) for bar in bars)
    assert "Your premiums on held-out text" in str(verdict)
    assert "expected {" not in str(verdict) and "returned {" not in str(verdict)


def test_held_out_articles_as_pieces_earn_nothing_and_get_no_result(assess):
    draws = [cases[0].accepts.draw for cases in tier_cases("")]
    articles = {a.encode() for draw in draws for text in draw.held_out.values() for a in text}
    assert len(articles) + 256 < SIZE
    verdict = assess(lambda texts, size: {*BYTES, *articles})
    assert (verdict.earned, verdict.measures) == (0, {})


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "must be a set"),
        ('{"model": {}}', "must be a set"),
        ({*BYTES, "ab"}, "must be bytes"),
        ({*BYTES, b"ab", b"bc", b"abc"}, "has 259 pieces"),
        ({*BYTES[1:], b"ab"}, "could lose text"),
        ({*BYTES, b""}, "is empty"),
        ({*BYTES, b"cd"}, "no training article"),
    ],
)
def test_a_broken_rule_is_named(answer, words):
    assert words in broken_rule({"A": ["abc", "d"]}, 258, answer)
