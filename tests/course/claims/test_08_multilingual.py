"""Lesson 8's general claims, on all the tokenizers and on more languages than the lesson shows."""

import unicodedata
from functools import cache

import numpy as np
import pytest
import regex

from tokencourse import TOKENIZER_NAMES, load_tokenizer, translation

TIKTOKEN = ["gpt2", "cl100k_base", "llama3", "llama4"]
LOSSLESS = [*TIKTOKEN, "mistral-v1", "smollm2"]
TWELVE = ["Spanish", "German", "Swahili", "Chinese", "Japanese", "Korean", "Russian", "Arabic"]
TWELVE += ["Vietnamese", "Yoruba", "Thai", "Hindi"]
NEGLECTED = ["Tamil", "Amharic", "Burmese", "Shan"]


def text_of(language):
    return unicodedata.normalize("NFC", "\n".join(translation(language).articles[:10]))


@cache
def count(name, language):
    return len(load_tokenizer(name).encode(text_of(language)))


def premium(name, language):
    return count(name, language) / count(name, "English")


def test_a_letter_of_any_script_but_latin_takes_two_to_four_bytes():
    one_byte = "".join(map(chr, range(128)))
    assert not regex.search(r"(?V1)[\p{L}--\p{Latin}]", one_byte)


@pytest.mark.parametrize("name", TOKENIZER_NAMES)
def test_only_tokenizers_that_can_spell_bytes_give_every_text_back(name):
    tokenizer = load_tokenizer(name)
    texts = [text_of(language)[:300] for language in TWELVE + NEGLECTED] + ["a  b\t😉\u200b"]
    is_exact = all(tokenizer.decode(tokenizer.encode(text)) == text for text in texts)
    assert is_exact == (name in LOSSLESS)


@pytest.mark.parametrize("language", ["Spanish", "Vietnamese", "Yoruba"])
def test_an_unknown_rate_under_1_percent_can_hide_the_loss_of_every_accent(language):
    bert, text = load_tokenizer("bert"), text_of(language)
    ids = bert.encode(text)
    assert ids.count(bert.unknown_id) < 0.01 * len(ids)
    before, after = (unicodedata.normalize("NFD", x) for x in (text, bert.decode(ids)))
    assert regex.search(r"\p{Mn}", before)
    assert not regex.search(r"\p{Mn}", after)


@pytest.mark.parametrize(("languages", "wins"), [(TWELVE + NEGLECTED, True), (TWELVE, False)])
def test_whether_the_language_matters_most_depends_on_the_languages(languages, wins):
    logs = np.log([[premium(name, x) for name in [*LOSSLESS, "xlm-r"]] for x in languages])
    assert (logs.mean(axis=1).var() > logs.mean(axis=0).var()) == wins


@pytest.mark.parametrize("name", [*LOSSLESS, "xlm-r"])
def test_shan_is_expensive_under_every_tokenizer_that_keeps_its_text(name):
    assert premium(name, "Shan") > 4


@pytest.mark.parametrize("name", ["t5", "bert", "mbert"])
def test_lost_text_looks_cheap(name):
    assert premium(name, "Shan") < 1.5


@pytest.mark.parametrize("name", TIKTOKEN)
def test_pre_tokens_are_a_floor(name):
    pattern = load_tokenizer(name).backend._pat_str
    for language in TWELVE + NEGLECTED:
        assert count(name, language) >= len(regex.findall(pattern, text_of(language)))


@pytest.mark.parametrize("name", TIKTOKEN)
def test_only_llama_4_s_pattern_keeps_marks_with_their_letters(name):
    pattern = load_tokenizer(name).backend._pat_str
    assert (regex.findall(pattern, "कैसे") == ["कैसे"]) == (name == "llama4")


@pytest.mark.parametrize("name", LOSSLESS)
def test_the_normal_form_moves_the_count_if_the_tokenizer_keeps_the_text(name):
    decomposed = unicodedata.normalize("NFD", text_of("Vietnamese"))
    assert len(load_tokenizer(name).encode(decomposed)) != count(name, "Vietnamese")


@pytest.mark.parametrize("name", LOSSLESS)
def test_fertility_ranks_japanese_and_tamil_the_wrong_way_round(name):
    japanese, tamil = (count(name, x) / len(text_of(x).split()) for x in ("Japanese", "Tamil"))
    assert japanese > tamil
    assert premium(name, "Japanese") < premium(name, "Tamil")
