"""The general claims of lesson 1."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.claims import AWKWARD, TIKTOKEN, declaration, each, every_tokenizer
from tokencourse import english_text, load_tokenizer


def count(name, text):
    return len(load_tokenizer(name).encode(text))


@every_tokenizer
def test_every_id_is_a_row_of_the_table(name):
    tokenizer = load_tokenizer(name)
    assert all(0 <= id_ < tokenizer.vocab_size for id_ in tokenizer.encode("".join(AWKWARD)))


def test_another_tokenizers_ids_raise_an_error_only_beyond_the_end_of_the_list():
    gpt2 = load_tokenizer("gpt2").backend
    assert gpt2.decode(range(gpt2.n_vocab))
    with pytest.raises(KeyError):
        gpt2.decode([gpt2.n_vocab])


@given(st.characters(codec="utf-8"))
def test_utf8_is_a_prefix_on_each_byte_and_the_code_point_in_the_rest(character):
    size = 1 + sum(ord(character) > top for top in (0x7F, 0x7FF, 0xFFFF))
    prefixes = [("0", "110", "1110", "11110")[size - 1]] + ["10"] * (size - 1)
    pairs = zip(character.encode(), prefixes, strict=True)
    payload = "".join(f"{byte:08b}".removeprefix(prefix) for byte, prefix in pairs)
    assert len(payload) == (7, 11, 16, 21)[size - 1]
    assert int(payload, 2) == ord(character)


def test_nfc_joins_most_letters_and_accents_but_not_all():
    assert unicodedata.normalize("NFC", "e\u0301") == "é"
    assert unicodedata.normalize("NFC", "\u095b") == "\u091c\u093c"


@every_tokenizer
def test_some_tokenizers_normalise_and_tiktoken_does_not(name):
    encode = load_tokenizer(name).encode
    assert (encode("caf\u00e9") == encode("cafe\u0301")) == (name in ("t5", "xlm-r", "bert"))


def test_characters_level_off_in_english_but_not_in_chinese():
    def new_in_second_thousand(language):
        text = declaration(language)
        return len(set(text[1000:2000]) - set(text[:1000]))

    assert new_in_second_thousand("English") < 10
    assert new_in_second_thousand("Chinese") > 100


def test_a_larger_vocabulary_is_shorter_only_on_text_that_its_pieces_suit():
    assert load_tokenizer("xlm-r").vocab_size == pytest.approx(5 * 50_257, rel=0.01)
    assert count("xlm-r", declaration("Hindi")) < count("gpt2", declaration("Hindi"))
    assert count("xlm-r", declaration("English")) > count("gpt2", declaration("English"))


@pytest.mark.parametrize("language", ["Russian", "Hindi"])
def test_more_bytes_per_token_than_english_can_still_mean_more_tokens(language):
    text, english = declaration(language), declaration("English")
    tokens, english_tokens = count("xlm-r", text), count("xlm-r", english)
    assert len(text.encode()) / tokens > len(english.encode()) / english_tokens
    assert tokens > english_tokens


def test_unknown_tokens_raise_bytes_per_token():
    bert, thai = load_tokenizer("bert"), declaration("Thai")
    assert bert.unknown_id in bert.encode(thai)
    assert count("bert", thai) < count("xlm-r", thai) / 2


@every_tokenizer
def test_subwords_lie_between_words_and_bytes_in_english(name):
    text = english_text(10_000, held_out=True)
    assert 1 < count(name, text) / len(text.split()) < 1.5


@each(TIKTOKEN)
def test_a_text_never_begins_with_a_byte_that_continues_a_character(name):
    for word in " ".join(AWKWARD).split():
        assert not 0x80 <= load_tokenizer(name).pieces(word)[0][0] < 0xC0
