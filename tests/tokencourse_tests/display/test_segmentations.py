import pytest
from matplotlib.colors import to_hex

from tokencourse.display import COLOURS, segmentations


def test_bytes_line_up_and_only_a_box_that_the_row_above_lacks_is_filled(monkeypatch):
    monkeypatch.setattr(segmentations, "finish", lambda figure, **_: figure.axes[0])
    rows = {"first": [b"a", b"\n", b"b"], "second": [b"a", b"\nb"]}
    boxes = segmentations.segmentation_rows(rows, title="t", alt="a").patches
    spans = [(box.get_x(), box.get_x() + box.get_width()) for box in boxes]
    assert spans == [(0, 1), (1, 3), (3, 4), (0, 1), (1, 4)]
    assert [to_hex(box.get_facecolor()) == COLOURS[0] for box in boxes] == [False] * 4 + [True]


@pytest.mark.parametrize("rows", [{}, {"empty": []}])
def test_there_must_be_something_to_draw(rows):
    with pytest.raises(ValueError, match="nothing to draw"):
        segmentations.segmentation_rows(rows, title="t", alt="a")


def test_merge_rows_leave_out_a_piece_that_no_merge_reaches():
    rows = segmentations.merge_rows(b"abcd", {b"bc": 300, b"ab": 301, b"cd": 302, b"abcd": 303})
    assert rows == {"bytes": [b"a", b"b", b"c", b"d"], "rank 300": [b"a", b"bc", b"d"]}


def test_frames_count_tokens_and_pre_tokens_and_keep_text_as_text():
    view = segmentations.tokens_in_pre_tokens({"<i>": [[b"<u>", b"a"], [b" b"]]})
    assert view.text == "<i> (3 tokens in 2 pre-tokens): [<u>][a] | [␣b]"
    assert "<i>" not in view.html
    assert "<u>" not in view.html
