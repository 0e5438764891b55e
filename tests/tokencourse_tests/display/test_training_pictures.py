"""The pictures of lesson 13 say what their numbers say."""

import numpy as np
import pytest

from tokencourse.display import training

WORDS = {"title": "A finding", "alt": "A description"}


@pytest.fixture
def axes_of(monkeypatch):
    monkeypatch.setattr(training, "finish", lambda figure, **_: figure.axes[0])


def labels(axes):
    return [text.get_text().strip() for text in axes.texts]


def test_layers_are_named_with_their_sizes_and_end_in_the_likeliest_pieces(axes_of):
    layers = [np.ones(4), np.ones(3), np.ones(2), np.log([1, 6, 3])]
    axes = training.layers_picture([" a", "$b$"], layers, ["x", "y", "z"], **WORDS)
    assert {"␣a", "$b$", "joined: 4", "hidden: 3", "query: 2", "logits: 3"} <= set(labels(axes))
    assert labels(axes)[-3:] == ["y 60.0%", "z 30.0%", "x 10.0%"]


def test_each_line_names_the_piece_that_the_draw_falls_on(axes_of):
    axes = training.sampling_lines(["a", "b"], {"1": [0.8, 0.2], "2": [0.6, 0.4]}, 0.7, **WORDS)
    assert [text for text in labels(axes) if "takes" in text] == ["takes a", "takes b"]


def test_a_line_that_is_not_a_set_of_probabilities_is_refused():
    with pytest.raises(ValueError, match="sum of 1"):
        training.sampling_lines(["a", "b"], {"1": [2.0, 1.0]}, 0.7, **WORDS)


def test_every_seed_gets_a_mark_at_its_score(axes_of):
    axes = training.seed_plot({"256": [2.3, 2.4], "1,024": [1.9]}, **WORDS)
    assert [row.get_offsets()[:, 0].tolist() for row in axes.collections] == [[2.3, 2.4], [1.9]]


def test_a_piece_that_never_occurs_is_in_view(axes_of):
    axes = training.movement_plot([0, 5000], [0, 2], **WORDS)
    assert axes.get_xlim()[0] < 0 and axes.get_xlim()[1] > 5000
