import pytest
from matplotlib.colors import to_hex

from tokencourse.display import COLOURS, vocabulary


@pytest.fixture(autouse=True)
def axes_in_place_of_a_picture(monkeypatch):
    monkeypatch.setattr(vocabulary, "finish", lambda figure, alt: figure.axes[0])


def test_a_piece_hangs_below_its_parts_and_only_leaves_are_filled():
    merges = [("t", "h"), ("th", "e"), ("o", "f")]
    axes = vocabulary.merge_tree(merges, {"the": 4, "of": 2}, title="t", alt="a")
    depths = {text.get_text(): text.get_position()[1] for text in axes.texts}
    assert depths == dict.fromkeys("theof", 0) | {"th: 0": 1, "the: 4": 2, "of: 2": 1}
    assert axes.yaxis_inverted()
    fills = {t.get_text(): to_hex(t.get_bbox_patch().get_facecolor()) for t in axes.texts}
    assert [label for label, fill in fills.items() if fill == COLOURS[0]] == ["the: 4", "of: 2"]


def test_a_tree_needs_a_merge():
    with pytest.raises(ValueError, match="no merge"):
        vocabulary.merge_tree([], {}, title="t", alt="a")


def test_the_histogram_counts_every_value_and_marks_the_named_ones():
    axes = vocabulary.marked_histogram([0, 0, 1], {"odd": 1}, title="t", xlabel="x", alt="a")
    assert sum(bar.get_height() for bar in axes.patches) == 3
    assert [(text.get_text(), text.xy[0]) for text in axes.texts] == [("odd", 1)]
