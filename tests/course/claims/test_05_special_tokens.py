"""The general claims of lesson 5."""

import json

import pytest
from jinja2.sandbox import SandboxedEnvironment
from tokenizers import Tokenizer

from support.claims import HUGGING_FACE, SENTENCEPIECE, TIKTOKEN, each, lesson_names
from tokencourse import load_tokenizer
from tokencourse.data import fetch


def ways_to_type(marker):
    return [marker, f"yes {marker} no", f"a{marker}{marker}\n"]


def overhead(content):
    config = json.loads(fetch("smollm2-config").read_text("utf-8"))
    template = SandboxedEnvironment().from_string(config["chat_template"])
    chat = [{"role": "user", "content": content}]
    prompt = template.render(messages=chat, add_generation_prompt=True)
    smollm2 = load_tokenizer("smollm2").backend
    return len(smollm2.encode(prompt)) - len(smollm2.encode(content))


@pytest.fixture(scope="module")
def lesson():
    return lesson_names("05-special-tokens", "last-pieces", "inventory", "limits")


@each(TIKTOKEN)
def test_tiktoken_refuses_a_typed_special_token_and_bpe_never_makes_one(name):
    encoding = load_tokenizer(name).backend
    for marker in sorted(encoding.special_tokens_set)[:10]:
        for text in ways_to_type(marker):
            assert encoding.encode_single_token(marker) not in encoding.encode_ordinary(text)
    with pytest.raises(ValueError, match="disallowed special token"):
        encoding.encode(marker)


@each(SENTENCEPIECE)
def test_sentencepiece_treats_a_typed_control_piece_as_text(name):
    model = load_tokenizer(name).backend
    for text in ways_to_type("</s>"):
        assert model.eos_id() not in model.encode(text)


@each(HUGGING_FACE)
def test_hugging_face_recognises_a_typed_special_token_until_that_is_switched_off(name):
    tokenizer = load_tokenizer(name)
    for id_, token in tokenizer.backend.get_added_tokens_decoder().items():
        for text in ways_to_type(token.content):
            assert id_ in tokenizer.backend.encode(text, add_special_tokens=False).ids
            assert id_ not in tokenizer.encode(text)


def test_switching_it_off_does_not_stop_a_unigram_model_from_making_a_marker(lesson):
    assert lesson["unigram"].encode_special_tokens
    assert lesson["t5"].eos_id() in lesson["unigram"].encode("yes </s> no").ids


def test_t5s_end_token_has_the_best_possible_score(lesson):
    assert dict(lesson["scored"])["</s>"] == 0


def test_switching_it_off_does_not_stop_a_plain_added_token(lesson):
    tokenizer = lesson["with_tools"]
    assert tokenizer.token_to_id("<tool_call>") in tokenizer.encode("a <tool_call>").ids


def test_truncation_keeps_the_frame_and_the_text_that_began_longer_wins_a_tie():
    bert = Tokenizer.from_file(str(fetch("bert")))
    bert.enable_truncation(max_length=8)
    for lengths, kept in {(4, 6): (2, 3), (6, 4): (3, 2), (1, 20): (1, 4)}.items():
        tokens = bert.encode("a " * lengths[0], "b " * lengths[1]).tokens
        assert tokens == ["[CLS]", *"a" * kept[0], "[SEP]", *"b" * kept[1], "[SEP]"]


@each([*TIKTOKEN, "smollm2"])
def test_splitting_a_text_can_change_its_tokens_but_need_not(name):
    encode = load_tokenizer(name).encode
    assert encode("yes ") + encode("no") != encode("yes no")
    assert encode("yes") + encode(" no") == encode("yes no")


@pytest.mark.parametrize("content", ["", "Hi", " Hi", "Hi\n", "茶", "word " * 500], ids=len)
def test_the_overhead_does_not_grow_with_the_message(content):
    assert overhead(content) == 30


def test_the_overhead_shifts_when_leading_spaces_merge_with_the_roles_newline():
    assert overhead("    x = 1") == 29
