"""The general claims of lesson 2."""

import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.claims import declaration, every_tokenizer, lesson_names
from tokencourse import english_text, load_tokenizer
from tokengrader.reference.bpe import count_pairs, merge_pair


@pytest.fixture(scope="module")
def lesson():
    return lesson_names("02-bpe", "options", "train", "vocabulary", "growth")


def savings(lesson, training, held_out, sizes):
    """The held-out tokens that each step from one size to the next saves."""
    lines = held_out.splitlines()
    counts = [sum(map(len, lesson["train"](training, size).encode(lines))) for size in sizes]
    return [before - after for before, after in pairwise(counts)]


def test_markers_give_the_spaces_back_unless_the_text_had_a_marker(lesson):
    toy = lesson["toy"]
    assert toy.decode(toy.encode(" low  newer ")) == " low  newer "
    assert toy.decode(toy.encode("low▁newer")) == "low newer"


def test_the_marker_sorts_after_latin_letters_but_not_after_all_letters():
    assert max("zÿžệ") < "▁" < min("あ中한")


@given(st.text("abc", min_size=2, max_size=12))
def test_a_merge_saves_its_count_unless_its_occurrences_overlap(text):
    word = tuple(text)
    for (left, right), count in count_pairs({word: 1}).items():
        saved = len(word) - len(merge_pair(word, (left, right)))
        overlaps = left == right and left * 3 in text
        assert saved < count if overlaps else saved == count


@pytest.mark.parametrize("language", ["English", "Hindi", "Chinese"])
def test_each_merge_adds_one_piece_and_takes_none_away(lesson, language):
    text = declaration(language)
    small, large = (lesson["learned"](lesson["train"](text, size)) for size in (500, 600))
    assert large[:-100] == small


def test_only_a_character_that_training_never_saw_is_unknown(lesson):
    toy = lesson["toy"]
    assert toy.unk_id() not in toy.encode("towels worsen")
    assert toy.encode("lowx").count(toy.unk_id()) == 1


@every_tokenizer
def test_boundaries_need_not_follow_morphemes(name):
    pieces = load_tokenizer(name).pieces("unhappiness")
    spelled = [piece.decode() if isinstance(piece, bytes) else piece for piece in pieces]
    assert [piece.strip("▁#") for piece in spelled] != ["un", "happi", "ness"]


def test_on_ordinary_text_each_doubling_saves_less_than_the_last(lesson):
    for text in (english_text(40_000), declaration("Russian"), declaration("Hindi")):
        split = len(text) * 3 // 4
        first, second, third = savings(lesson, text[:split], text[split:], (100, 200, 400, 800))
        assert first > second > third > 0


def test_on_random_four_digit_numbers_the_savings_grow_again(lesson):
    numbers = [f"{number:04}" for number in random.Random(0).choices(range(10_000), k=23_000)]
    training, held_out = "\n".join(numbers[:20_000]), "\n".join(numbers[20_000:])
    first, second, third = savings(lesson, training, held_out, (1024, 2048, 4096, 8192))
    assert first < second < third


@every_tokenizer
def test_pieces_within_words_never_get_below_one_token_a_word(name):
    for language in ("English", "Russian", "Vietnamese"):
        text = declaration(language)
        assert len(load_tokenizer(name).encode(text)) >= len(text.split())
