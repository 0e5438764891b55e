"""Lesson 11's general claims, on more languages and tokenizers than the lesson shows."""

from functools import cache

import numpy as np
import pytest
import regex
import tiktoken
from tokenizers import Tokenizer

from tokencourse import gpt2_tensor, load_tokenizer, translation
from tokencourse.data import fetch
from tokencourse.models import gpt2 as model
from tokencourse.tokenizer.learning import learn_pieces

NOT_IN_UTF8 = [0xC0, 0xC1, *range(0xF5, 0x100)]


@pytest.fixture
def gpt2():
    return load_tokenizer("gpt2").backend


def is_reachable(encoding, piece):
    return len(encoding._encode_single_piece(piece + b"\xff")) == 2


def with_ranks(ranks):
    pattern = load_tokenizer("gpt2").backend._pat_str
    return tiktoken.Encoding("own", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


@cache
def extended(language, method):
    """Return GPT-2's tokenizer with up to 300 more pieces, and those pieces."""
    gpt2 = load_tokenizer("gpt2")
    ranks = gpt2.backend._mergeable_ranks
    words = regex.findall(gpt2.backend._pat_str, "\n".join(translation(language).articles[:20]))
    as_bytes = [[bytes([byte]) for byte in word.encode()] for word in words]
    start = as_bytes if method == "appended" else list(map(gpt2.pieces, words))
    pieces = [piece for piece in learn_pieces(start, 1000) if piece not in ranks][:300]
    return with_ranks(ranks | {p: id_ for id_, p in enumerate(pieces, gpt2.vocab_size)}), pieces


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "llama3"])
def test_a_vocabulary_from_one_trainer_has_no_unreachable_piece_but_an_extended_one_has(name):
    encoding = load_tokenizer(name).backend
    is_sound = all(is_reachable(encoding, piece) for piece in encoding._mergeable_ranks)
    assert is_sound == (name != "llama3")


@pytest.mark.parametrize(("language", "is_hindered"), [("Turkish", True), ("Amharic", False)])
def test_continued_bpe_reaches_every_piece_and_wins_only_where_old_merges_hinder(
    language, is_hindered
):
    held_out = "\n".join(translation(language).articles[20:])
    (appended, some), (continued, others) = (
        extended(language, m) for m in ("appended", "continued")
    )
    assert all(is_reachable(continued, piece) for piece in others)
    assert any(not is_reachable(appended, piece) for piece in some) == is_hindered
    saved = len(appended.encode(held_out)) - len(continued.encode(held_out))
    assert saved > 0 if is_hindered else saved == 0


def test_new_merges_can_change_an_old_segmentation_but_never_lengthen_it(gpt2):
    encoding, _ = extended("Turkish", "continued")
    texts = [a for name in ("English", "Finnish", "Hindi") for a in translation(name).articles]
    saved = [len(gpt2.encode(text)) - len(encoding.encode(text)) for text in texts]
    assert min(saved) == 0 < max(saved)


@pytest.mark.parametrize("name", ["bert", "mbert", "smollm2"])
def test_an_added_token_matches_inside_other_words(name):
    tokenizer = Tokenizer.from_file(str(fetch(name)))
    tokenizer.add_tokens(["jaz"])
    assert tokenizer.token_to_id("jaz") in tokenizer.encode("some jazz").ids


def test_rows_that_never_occur_look_alike_but_a_glitch_token_need_not(gpt2):
    def cosine_with_0xff(piece):
        a, b = gpt2_tensor("wte.weight")[[gpt2.encode_single_token(p) for p in (piece, b"\xff")]]
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    assert all(cosine_with_0xff(bytes([byte])) > 0.99 for byte in NOT_IN_UTF8)
    assert cosine_with_0xff(b" SolidGoldMagikarp") < 0.7


@pytest.mark.parametrize(
    ("word", "repeats"),
    [(" teaspoon", True), (" TheNitrome", False), (" SolidGoldMagikarp", False)],
)
def test_gpt2_cannot_repeat_a_glitch_token(gpt2, word, repeats):
    fetch("gpt2-rest")
    prompt = f"Say it again.\n river: river\n London: London\n seldom: seldom\n{word}:"
    assert (gpt2.decode([model.next_logits(gpt2.encode(prompt)).argmax()]) == word) == repeats


def test_a_mean_row_is_far_better_than_chance_and_seldom_near(gpt2):
    ranks, table = gpt2._mergeable_ranks, gpt2_tensor("wte.weight")
    sample = [piece for piece in ranks if regex.fullmatch(rb" [a-z]{6,}", piece)][7::200]
    older = with_ranks({piece: ranks[piece] for piece in ranks.keys() - sample})
    means = np.array([table[older.encode(word.decode())].mean(axis=0) for word in sample])
    nearness = means @ table.T / np.sqrt(np.einsum("ij,ij->i", table, table))
    places = [(row >= row[ranks[word]]).sum() for word, row in zip(sample, nearness, strict=True)]
    assert 10 < np.median(places) < 200


@pytest.mark.parametrize(("removed", "lost"), [(b"th", [b"the", b"them"]), (b"them", [])])
def test_only_a_leaf_can_go_without_harm_to_other_pieces(removed, lost):
    pieces = [bytes([byte]) for byte in range(256)] + [b"th", b"the", b"them"]
    pieces.remove(removed)
    encoding = with_ranks({piece: rank for rank, piece in enumerate(pieces)})
    assert [piece for piece in pieces if not is_reachable(encoding, piece)] == lost
