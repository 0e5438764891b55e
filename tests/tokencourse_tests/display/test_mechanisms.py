"""The pictures of bytes, joins, matches, lookups, chat templates and skip-gram."""

import re

import numpy as np
import pytest

from tokencourse import load_tokenizer
from tokencourse.display.chat_template import show_template
from tokencourse.display.lookup import show_lookup, show_one_hot
from tokencourse.display.skipgram import show_skipgram
from tokencourse.display.spans import (
    join_history,
    show_bytes,
    show_joins,
    show_matches,
    show_ranks,
)
from tokencourse.models.word2vec import Training

TABLE = np.array([[1.0, 0.0], [2.0, -1.0], [0.0, 3.0]])
TRAINED = Training(TABLE, TABLE, [], outputs=-TABLE)


def gpt2():
    return load_tokenizer("gpt2").backend


def standing_out(view):
    return re.findall(r"2px solid;font-weight:bold[^>]*>([^<]*)<", view.html)


def chat_picture(content, before=""):
    prompt = f"{before}<|im_start|>user\n{content}<|im_end|>"
    messages = [{"role": "user", "content": content}]
    return show_template(messages, prompt, load_tokenizer("smollm2").backend)


def test_a_box_is_as_wide_as_its_bytes():
    view = show_bytes("aé", [b"a\xc3", b"\xa9"])
    assert view.text == "characters: [a][é]\nbytes: [61][c3][a9]\ntokens: [61 c3][a9]"
    widths = re.findall(r'width:([\d.]+)em;flex-shrink:0"><div', view.html)
    assert [float(width) / 3.2 for width in widths] == [1, 2, 1, 1, 1, 2, 1]


def test_only_a_newly_made_piece_stands_out():
    stages = {"start": "abab", "one": ["ab", "ab"], "none": ["ab", "ab"], "two": ["abab"]}
    assert standing_out(show_joins(stages)) == ["ab", "ab", "abab"]


@pytest.mark.parametrize("word", ["unhappiness", "aaaaa", " 茶", "x"])
def test_the_history_goes_from_bytes_to_the_real_tokens(word):
    stages = list(join_history(gpt2(), word).values())
    assert len(stages[0]) == len(word.encode())
    assert stages[-1] == load_tokenizer("gpt2").pieces(word)


def test_the_lowest_rank_of_each_round_stands_out():
    view = show_ranks(gpt2(), "teapot")
    assert standing_out(view) == ["313", "499", "660"]
    assert view.text.endswith("done: [te][ap][ot] none none")


def test_matches_are_all_the_pieces_that_fit_at_each_start():
    view = show_matches(["ab", "##c"], {"a", "ab", "c", "##b", "##c"})
    assert view.text == "abc\na ab → ab\n##c → ##c"
    assert standing_out(view) == ["ab", "c"]


def test_a_repeated_id_is_one_row_of_the_table_and_two_of_the_result():
    view = show_lookup(TABLE, ["a", "b", "c"], [[2, 0], [1, 2]])
    assert view.text.startswith("vectors, of shape (2, 2, 2)\n2 → +0.00 +3.00\n0 → +1.00 +0.00")
    assert view.html.count("+0.00 +3.00") == 1 + 2


@pytest.mark.parametrize(("ids", "gaps"), [([0, 1, 2], 0), ([2, 0], 1), ([1], 2)])
def test_dots_stand_only_where_rows_are_left_out(ids, gaps):
    assert show_lookup(TABLE, "abc", [ids]).html.count("⋮") == gaps


def test_a_one_hot_product_sums_to_the_chosen_row():
    lines = show_one_hot(TABLE, "abc", 2).text.splitlines()
    assert lines[1] == "b: 0 × +2.00 -1.00 = +0.00 +0.00"
    assert lines[-1] == "sum: +0.00 +3.00"


def test_content_is_told_from_the_same_words_in_the_template():
    view = chat_picture("user", before="<|im_start|>system\nuser<|im_end|>")
    assert view.text.splitlines()[2:] == [
        r"⟦<|im_start|>⟧[system][\n][user]⟦<|im_end|>⟧",
        r"⟦<|im_start|>⟧[user][\n][user]*⟦<|im_end|>⟧",
    ]


def test_a_typed_marker_opens_a_block_and_is_still_content():
    lines = chat_picture("a<|im_start|>b").text.splitlines()
    assert lines[1] == "The model reads 2 blocks, 7 tokens"
    assert lines[3] == "⟦<|im_start|>⟧*[b]*⟦<|im_end|>⟧"


def test_skipgram_scores_the_window_and_the_negatives_with_the_output_table():
    view = show_skipgram(TRAINED, "abc", "c a b", centre="b", negatives=["c"], window=1)
    assert view.text == "a: score -2.0, pull\nc: score +3.0, push"
    assert re.findall(r">(\d\.\d\d)<", view.html) == ["2.13", "3.05"]  # the losses


def test_text_stays_text():
    tag = "<u>"
    views = [
        show_joins({tag: [tag]}),
        show_matches([tag], {tag}),
        show_lookup(TABLE, [tag] * 3, [[0]]),
        show_one_hot(TABLE, [tag] * 3, 0),
        chat_picture(tag),
        show_skipgram(TRAINED, [tag], f"{tag} {tag}", centre=tag, negatives=[tag]),
    ]
    for view in views:
        assert tag not in view.html
        assert "&lt;u&gt;" in view.html


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: show_bytes("ab", [b"a"]), "do not spell"),
        (lambda: show_bytes("", []), "room for 1 to"),
        (lambda: show_joins({"long": "a" * 40}), "room for 1 to"),
        (lambda: show_joins({"one": "ab", "other": "abc"}), "the same word"),
        (lambda: show_matches(["b"], {"a"}), "not all in the vocabulary"),
        (lambda: show_lookup(TABLE, "abc", [[-1]]), "no row -1"),
        (lambda: show_lookup(TABLE, "abc", [[0], [0, 1]]), "the same length"),
        (lambda: show_one_hot(TABLE, "ab", 0), "need a row for each"),
        (lambda: show_template([{"role": "user", "content": "a"}], "b", None), "prompt lacks"),
        (lambda: show_skipgram(TRAINED, "abc", "a b", centre="c", negatives=[]), "not a word"),
        (lambda: show_skipgram(TRAINED, "abc", "a z", centre="a", negatives=[]), "lacks"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
