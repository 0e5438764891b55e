"""The general claims of lesson 4."""

import io
import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from support.claims import AWKWARD, SENTENCEPIECE, TIKTOKEN, declaration, each
from tokencourse import english_text, load_tokenizer


def train(text, size, **options):
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(text.splitlines()),
        model_writer=model,
        vocab_size=size,
        num_threads=1,
        minloglevel=2,
        **options,
    )
    return SentencePieceProcessor(model_proto=model.getvalue())


def segmentations(text):
    for joints in product(["", "|"], repeat=len(text) - 1):
        yield "".join(map(str.__add__, text, [*joints, ""])).split("|")


@each(TIKTOKEN)
def test_after_merging_every_longer_piece_is_two_pieces_joined(name):
    pieces = load_tokenizer(name).backend._mergeable_ranks
    for piece in pieces:
        halves = ((piece[:at], piece[at:]) for at in range(1, len(piece)))
        assert len(piece) == 1 or any(left in pieces and right in pieces for left, right in halves)


@each(["bert", "mbert"])
def test_wordpiece_takes_the_longest_piece_that_fits(name):
    tokenizer = load_tokenizer(name)
    vocabulary = tokenizer.backend.get_vocab()
    for word in filter(str.isalpha, set(declaration("English").lower().split())):
        rest, mark = word, ""
        for token in tokenizer.pieces(word):
            starts = [mark + rest[:end] for end in range(1, len(rest) + 1)]
            assert token == max(filter(vocabulary.__contains__, starts), key=len)
            rest, mark = rest[len(token) - len(mark) :], "##"


@each(["bert", "mbert"])
def test_one_dead_end_or_over_100_characters_makes_the_whole_word_unknown(name):
    pieces = load_tokenizer(name).pieces
    assert pieces("snow🫖flakes") == pieces("a" * 101) == ["[UNK]"]
    assert "[UNK]" not in pieces("a" * 100)


@each(["t5", "xlm-r"])
@pytest.mark.parametrize("word", ["peaked", "awwww", "nowhere", "1234567", "qzxjk"])
def test_unigram_returns_the_most_probable_segmentation(name, word):
    model = load_tokenizer(name).backend

    def total(tokens):
        ids = model.piece_to_id(tokens)
        return -math.inf if model.unk_id() in ids else sum(map(model.get_score, ids))

    best = max(map(total, segmentations("▁" + word)))
    assert total(model.encode(word, out_type=str)) == pytest.approx(best)


@given(st.lists(st.floats(0.01, 1), min_size=5, max_size=5))
def test_no_round_of_em_makes_the_corpus_less_probable(weights):
    pieces, paths = ["h", "a", "t", "ha", "at"], [("h", "a", "t"), ("ha", "t"), ("h", "at")]

    def of_paths(counts):
        guess = {piece: count / sum(counts) for piece, count in zip(pieces, counts, strict=True)}
        return {path: math.prod(guess[token] for token in path) for path in paths}

    before = of_paths(weights)
    expected = [sum(before[path] for path in paths if piece in path) for piece in pieces]
    assert sum(of_paths(expected).values()) >= sum(before.values()) - 1e-12


def test_the_library_leaves_out_the_rarest_characters_unless_told_to_keep_them():
    text = english_text(20_000) + "\nψ"
    default, full = train(text, 200), train(text, 200, character_coverage=1.0)
    assert default.unk_id() in default.encode("ψ")
    assert full.unk_id() not in full.encode("ψ")


@each(SENTENCEPIECE)
def test_a_typed_marker_comes_back_as_a_space(name):
    tokenizer = load_tokenizer(name)
    assert tokenizer.decode(tokenizer.encode("a▁b")) == "a b"


def test_byte_fallback_leaves_no_character_unknown_and_loses_only_the_marker():
    mistral = load_tokenizer("mistral-v1")
    for text in AWKWARD:
        assert mistral.decode(mistral.encode(text)) == text.replace("▁", " ")


def test_byte_fallback_does_not_undo_normalisation():
    model = train(english_text(20_000), 500, byte_fallback=True)
    assert model.decode(model.encode("ﬁ\n{🫖}")) == "fi {🫖}"


def held_out_tokens(language, size, algorithm):
    """Train on every second line of the Declaration, and count the tokens of the others."""
    lines = declaration(language).splitlines()
    model = train("\n".join(lines[::2]), size, model_type=algorithm, character_coverage=1.0)
    return len(model.encode(" ".join(lines[1::2])))


def test_in_english_the_size_matters_more_than_the_algorithm():
    bpe = held_out_tokens("English", 200, "bpe")
    between_algorithms = abs(held_out_tokens("English", 200, "unigram") - bpe)
    assert held_out_tokens("English", 100, "bpe") - bpe > 2 * between_algorithms


def test_on_a_few_pages_of_hindi_unigram_needs_a_quarter_more_tokens_than_bpe():
    ratio = held_out_tokens("Hindi", 200, "unigram") / held_out_tokens("Hindi", 200, "bpe")
    assert ratio == pytest.approx(1.25, abs=0.05)
