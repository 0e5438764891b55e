"""The general claims of lesson 3."""

import codecs
import json
from itertools import accumulate

import pytest
import regex
import tiktoken

from support.claims import AWKWARD, TIKTOKEN, declaration, each, every_tokenizer, lesson_names
from tokencourse import load_tokenizer
from tokencourse.data import fetch

TEXTS = (*AWKWARD, "a\n\n", "a \n b", "x\r\n\r\ny  ")


def share_broken(name, language):
    tokens = load_tokenizer(name).pieces(declaration(language))
    return sum("�" in token.decode(errors="replace") for token in tokens) / len(tokens)


@each(TIKTOKEN)
def test_with_all_256_bytes_any_text_comes_back(name):
    tokenizer = load_tokenizer(name)
    assert sum(len(piece) == 1 for piece in tokenizer.backend._mergeable_ranks) == 256
    assert [tokenizer.decode(tokenizer.encode(text)) for text in TEXTS] == list(TEXTS)


@each(TIKTOKEN)
def test_the_id_of_a_byte_is_not_its_value(name):
    assert load_tokenizer(name).encode("a") != [ord("a")]


def test_lowest_rank_first_gives_the_same_tokens_as_replaying_the_merges():
    """SmolLM2 keeps a list of merges. Its stand-in characters serve here as the bytes."""
    model = json.loads(fetch("smollm2").read_text("utf-8"))["model"]
    letters = sorted(piece for piece in model["vocab"] if len(piece) == 1)
    as_byte = {ord(letter): byte for byte, letter in enumerate(letters)}

    def as_bytes(piece):
        return piece.translate(as_byte).encode("latin-1")

    smollm2 = load_tokenizer("smollm2").backend
    ranks = {as_bytes(piece): id_ for piece, id_ in model["vocab"].items()}
    by_rank = tiktoken.Encoding("ranks", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    text = "".join(map(declaration, ["English", "Russian", "Chinese"])) + " aaaaa ======="
    for word, _ in smollm2.pre_tokenizer.pre_tokenize_str(text):
        replayed = [token.id for token in smollm2.model.tokenize(word)]
        assert by_rank._encode_single_piece(as_bytes(word)) == replayed


def test_the_lessons_patterns_split_as_tiktokens_do():
    lesson = lesson_names("03-byte-level", "patterns", "cl100k-pattern")
    for name, pattern in lesson["both"].items():
        real = load_tokenizer(name).backend._pat_str
        for text in TEXTS:
            assert regex.findall(pattern, text) == regex.findall(real, text)


@each(TIKTOKEN)
def test_no_token_spans_two_pre_tokens(name):
    tokenizer = load_tokenizer(name)
    for text in TEXTS:
        pre_tokens = regex.findall(tokenizer.backend._pat_str, text)
        boundaries = set(accumulate(map(len, tokenizer.pieces(text))))
        assert set(accumulate(len(part.encode()) for part in pre_tokens)) <= boundaries


def test_a_word_still_has_several_forms_after_pre_tokenization():
    pieces = load_tokenizer("cl100k_base").pieces
    assert {pieces(text)[-1] for text in ("my country", "(country", '"country')} == {
        b" country",
        b"(country",
        b"country",
    }


def test_cl100k_base_takes_three_digits_at_a_time_but_only_for_0_to_9():
    pieces = load_tokenizer("cl100k_base").pieces
    assert all(pieces(f"{n:03}7") == [b"%03d" % n, b"7"] for n in range(1000))
    assert len(pieces("١٢٣")) == 6


@every_tokenizer
def test_a_last_space_is_a_token_unless_the_tokenizer_drops_it(name):
    encode = load_tokenizer(name).encode
    extra = len(encode("Hello, ")) - len(encode("Hello,"))
    assert extra == (0 if name in ("t5", "xlm-r", "bert", "mbert") else 1)


@pytest.mark.parametrize("language", ["Vietnamese", "Russian", "Hindi", "Korean"])
def test_the_vocabulary_and_not_the_script_decides_how_many_tokens_are_broken(language):
    assert share_broken("gpt2", language) > 0.4
    assert share_broken("llama3", language) < 0.05


@each(TIKTOKEN)
def test_a_decoder_that_holds_bytes_back_never_shows_a_replacement_character(name):
    text, decoder = "".join(TEXTS), codecs.getincrementaldecoder("utf-8")("replace")
    assert "".join(map(decoder.decode, load_tokenizer(name).pieces(text))) == text


@each(TIKTOKEN)
def test_ids_need_not_survive_a_trip_through_text(name):
    tokenizer = load_tokenizer(name)
    letter_by_letter = [id_ for letter in "the" for id_ in tokenizer.encode(letter)]
    assert tokenizer.encode(tokenizer.decode(letter_by_letter)) != letter_by_letter
