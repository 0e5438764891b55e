"""Lesson 10's general claims, on other text than the lesson's and on all the tokenizers."""

import ast
from functools import cache

import nbformat
import numpy as np
import pytest

from support.chapters import ROOT
from tokencourse import TOKENIZER_NAMES, english_text, load_tokenizer
from tokencourse.data import fetch
from tokencourse.models import gpt2 as model

DROP_A_LAST_SPACE = ["t5", "xlm-r", "bert", "mbert"]


@cache
def lesson():
    """The lesson's own imports and functions, without the cells' experiments."""
    notebook = nbformat.read(ROOT / "course" / "lessons" / "10-prediction.ipynb", 4)
    tree = ast.parse("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"))
    kept = ast.Import | ast.ImportFrom | ast.FunctionDef
    tree.body = [node for node in tree.body if isinstance(node, kept)]
    names = {}
    exec(compile(tree, "lesson 10", "exec"), names)
    return names


@cache
def measured(length, size, use_regex=True):
    training = english_text(500_000)[-length:]  # the lesson has the first 300,000 characters
    tokenizer = lesson()["train"](training, size, use_regex)
    return lesson()["measure"](tokenizer, training, english_text(50_000, held_out=True)[-10_000:])


def test_perplexity_prefers_bytes_and_total_bits_do_not():
    small, large = measured(30_000, 256), measured(30_000, 1024)
    assert small["perplexity"] < large["perplexity"]
    assert small["total bits"] > large["total bits"]


def test_the_best_size_lies_between_the_ends_and_grows_with_the_text():
    def best(length, sizes):
        return min(sizes, key=lambda size: measured(length, size)["total bits"])

    assert best(10_000, (256, 512, 1536)) == 512
    assert best(100_000, (512, 1536, 5000)) == 1536


@pytest.mark.parametrize(
    ("length", "size", "saves"), [(200_000, 4096, True), (100_000, 1536, False)]
)
def test_merging_across_spaces_gives_a_worse_model_and_not_always_fewer_tokens(length, size, saves):
    inside, across = measured(length, size), measured(length, size, use_regex=False)
    assert (across["tokens"] < inside["tokens"]) == saves
    assert across["total bits"] > inside["total bits"]


def test_a_ready_made_vocabulary_knows_english_before_any_training():
    text = english_text(5000, held_out=True)
    ids = load_tokenizer("gpt2").encode(text)
    assert lesson()["bigram_bits"]([], ids, 50_256) < 3.5 * len(text.encode())


def test_bits_per_byte_reward_a_tokenizer_that_loses_the_text():
    text, t5 = "すべての人は、生命、自由及び身体の安全に対する権利を有する。", load_tokenizer("t5")
    assert lesson()["bigram_bits"]([], t5.encode(text), t5.vocab_size) < 0.5 * len(text.encode())


@pytest.mark.parametrize("name", TOKENIZER_NAMES)
def test_the_tokens_of_a_prompt_need_not_start_the_tokens_of_the_text(name):
    encode = load_tokenizer(name).encode

    def is_start(prompt, rest):
        return encode(prompt + rest)[: len(encode(prompt))] == encode(prompt)

    assert not is_start("the governme", "nt")
    assert is_start("the United ", "States") == (name in DROP_A_LAST_SPACE)


@pytest.mark.parametrize(("name", "is_alone"), [("gpt2", False), ("cl100k_base", True)])
def test_a_lone_space_is_normal_before_a_number_only_in_some_tokenizers(name, is_alone):
    assert (b" " in load_tokenizer(name).pieces("in 1969")) == is_alone


@pytest.mark.parametrize(
    ("prompt", "unhealed", "healed"),
    [
        ("The President of the United N", b"atives", b" Nations"),
        ("The President of the United ", b"\xc2\xa0", b" States"),
        ("Our website is http:", b" //", b"://"),
        ("The President of the United State", b",", b" States"),  # a finished word grows
    ],
)
def test_healing_lets_the_model_choose_the_boundary(prompt, unhealed, healed):
    fetch("gpt2-rest")
    gpt2 = load_tokenizer("gpt2").backend
    ids = gpt2.encode(prompt)
    before, after = model.logits(ids)[-2:]
    last = gpt2.decode_single_token_bytes(ids[-1])
    likeliest = map(gpt2.decode_single_token_bytes, np.argsort(-before).tolist())
    assert gpt2.decode_single_token_bytes(after.argmax()) == unhealed
    assert next(piece for piece in likeliest if piece.startswith(last)) == healed
