import pytest

from tokencourse.display import prediction


def test_the_likeliest_pieces_come_first_and_only_a_masked_one_has_0_percent():
    view = prediction.likeliest([b"a", b"<b>", b" c", b"d"], [0.004, 0.996, 0, 0], 3)
    assert view.text == "[<b>] >99%, [a] <1%, [␣c] 0%"
    assert "<b>" not in view.html


def test_a_token_spans_one_step_for_each_byte(monkeypatch):
    monkeypatch.setattr(prediction, "finish", lambda figure, alt: figure.axes[0])
    axes = prediction.automaton_chain("abc", [(b"bc", 1), (b"a", 0)], title="t", alt="a")
    assert [tuple(line.get_xdata()[[0, -1]]) for line in axes.lines] == [(1, 3), (0, 1)]


def test_a_token_must_fit_in_the_chain():
    with pytest.raises(ValueError, match="b'bcd' does not fit"):
        prediction.automaton_chain("abc", [(b"bcd", 1)], title="t", alt="a")


def test_a_masked_piece_is_called_forbidden_and_the_winner_is_shown(monkeypatch):
    monkeypatch.setattr(prediction, "finish", lambda figure, alt: figure.axes)
    pieces = [bytes([letter]) for letter in b"abcdef"]
    before, after = [0.4, 0.3, 0.15, 0.1, 0.04, 0.01], [0, 0, 0, 0, 0.8, 0.2]
    _, masked = prediction.mask_effect(pieces, before, after, title="t", alt="a")
    assert [text.get_text() for text in masked.texts] == ["forbidden"] * 4 + ["80%", "20%"]
