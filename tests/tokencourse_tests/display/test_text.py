import re

import numpy as np
import pytest

from tokencourse.display import text
from tokencourse.display.text import attention_grids, show_pipeline, show_utf8


def test_pipeline_follows_each_token_to_the_start_of_its_vector():
    view = show_pipeline("a b", [b"a", b" b"], [7, 9], np.arange(10).reshape(2, 5) - 1)
    assert view.text.split("\n") == [
        "a b",
        "a → 7 → -1.00 +0.00 +1.00 +2.00 …",
        "␣b → 9 → +4.00 +5.00 +6.00 +7.00 …",
    ]


def test_pipeline_escapes_its_text_and_shows_a_short_vector_whole():
    view = show_pipeline("<b>", ["<b>"], [0], [[1, 2]])
    assert "<b>" not in view.html
    assert view.html.count("&lt;b&gt;") == 4  # the text, the token, the table and the vector
    assert "…" not in view.html


@pytest.mark.parametrize(("ids", "vectors"), [([1, 2], [[0]]), ([1], [[0], [0]]), ([1], [0])])
def test_pipeline_needs_an_id_and_a_vector_for_each_token(ids, vectors):
    with pytest.raises(ValueError, match="one id and one vector"):
        show_pipeline("a", ["a"], ids, vectors)


def test_utf8_shows_the_bits_and_underlines_the_prefixes():
    view = show_utf8(" é")
    assert view.text == "␣ U+0020: 00100000 (20)\né U+00E9: 11000011 10101001 (c3 a9)"
    assert re.findall(r"underline[^>]*>(\d+)<", view.html) == ["0", "110", "10"]


def test_grids_have_a_square_for_each_pair(monkeypatch):
    monkeypatch.setattr(text, "finish", lambda figure, alt: figure)
    figure = attention_grids({"whole": ["abc"], "letters": "abc"}, title="Title", alt="Alt")
    assert [len(axes.patches) for axes in figure.axes] == [1, 9]
    assert figure.axes[1].get_title() == "letters: 3 tokens, 9 scores"


@pytest.mark.parametrize("cuts", [{}, {"none": []}])
def test_grids_need_tokens(cuts):
    with pytest.raises(ValueError, match="nothing to draw"):
        attention_grids(cuts, title="Title", alt="Alt")
