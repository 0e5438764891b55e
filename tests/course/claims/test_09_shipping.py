"""Lesson 9's general claims, on all the tokenizers that they fit and on awkward text."""

import json
import shutil
from itertools import pairwise

import pytest
import regex
from tokenizers import Tokenizer

from tokencourse import TOKENIZER_NAMES, load_tokenizer
from tokencourse.data import fetch

TIKTOKEN = ["gpt2", "cl100k_base", "llama3", "llama4"]
JSON_FILES = ["bert", "mbert", "smollm2"]
AWKWARD = "Room  101, cafe\u0301.\n\nWe'll pay 1234567\r\n\t नमस्ते 😉\u200b 한국  "


def from_file(name):
    return Tokenizer.from_file(str(fetch(name)))


@pytest.mark.parametrize("name", JSON_FILES)
def test_tokenizer_json_holds_every_step(name):
    original = from_file(name)
    assert Tokenizer.from_str(original.to_str()).encode(AWKWARD).ids == original.encode(AWKWARD).ids


@pytest.mark.parametrize(("model_type", "is_same"), [("llama", True), ("qwen2", False)])
def test_the_model_s_config_can_change_the_ids(tmp_path, model_type, is_same):
    from transformers import AutoTokenizer

    shutil.copy(fetch("smollm2"), tmp_path / "tokenizer.json")
    AutoTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps({"model_type": model_type}))
    ids = AutoTokenizer.from_pretrained(tmp_path).encode(AWKWARD)
    assert (ids == from_file("smollm2").encode(AWKWARD).ids) == is_same


@pytest.mark.parametrize("name", JSON_FILES)
def test_joining_the_slices_of_offsets_need_not_give_the_text(name):
    offsets = from_file(name).encode(AWKWARD, add_special_tokens=False).offsets
    assert "".join(AWKWARD[start:end] for start, end in offsets) != AWKWARD


@pytest.mark.parametrize(("name", "has_gaps"), [("smollm2", False), ("bert", True)])
def test_offsets_can_overlap_and_can_leave_gaps(name, has_gaps):
    offsets = from_file(name).encode(AWKWARD, add_special_tokens=False).offsets
    steps = [start - end for (_, end), (start, _) in pairwise(offsets)]
    assert min(steps) < 0
    assert (max(steps) > 0) == has_gaps


@pytest.mark.parametrize("name", JSON_FILES)
def test_stride_is_the_overlap_and_the_windows_reach_the_end(name):
    tokenizer = from_file(name)
    whole = tokenizer.encode(AWKWARD, add_special_tokens=False)
    ids = whole.ids
    whole.truncate(7, stride=2)
    windows = [window.ids for window in (whole, *whole.overflowing)]
    assert windows == [ids[start : start + 7] for start in range(0, len(ids) - 2, 5)]


@pytest.mark.parametrize("name", TOKENIZER_NAMES)
def test_chunks_that_are_encoded_alone_get_other_ids(name):
    encode = load_tokenizer(name).encode
    assert encode("Nobody kno") + encode("ws") != encode("Nobody knows")


@pytest.mark.parametrize("name", TIKTOKEN)
def test_a_boundary_between_pre_tokens_is_not_safe_if_each_side_is_encoded_alone(name):
    tokenizer = load_tokenizer(name)
    left, right = ("The end.\n\n", "Next") if name == "gpt2" else ("Room  ", "101")
    assert regex.findall(tokenizer.backend._pat_str, left + right)[-1] == right
    assert tokenizer.encode(left) + tokenizer.encode(right) != tokenizer.encode(left + right)


@pytest.mark.parametrize("name", [*TIKTOKEN, "smollm2"])
def test_the_end_of_a_line_is_not_safe(name):
    encode, text = load_tokenizer(name).encode, "The end.\n\n  Next"
    assert [id_ for line in text.splitlines(keepends=True) for id_ in encode(line)] != encode(text)


@pytest.mark.parametrize("name", TIKTOKEN)
def test_merging_inside_the_pre_tokens_of_the_whole_text_is_safe(name):
    encoding = load_tokenizer(name).backend
    pre_tokens = regex.findall(encoding._pat_str, AWKWARD)
    ids = [id_ for pre_token in pre_tokens for id_ in encoding._encode_single_piece(pre_token)]
    assert ids == encoding.encode(AWKWARD)
