import pytest

from tokencourse.display.lattice import arc_heights, show_lattice

VALUES = {"a": -1.0, "b": -2.0, "ab": -2.5, "aba": -9.0, "x": -1.0}


def draw(text="aba", path=("ab", "a"), **options):
    return show_lattice(text, VALUES, path, title="A finding", alt="Some arcs", **options)


def test_each_occurrence_has_an_arc_and_only_the_path_is_above():
    heights = arc_heights("aba", VALUES, ["ab", "a"])
    assert {span for span, height in heights.items() if height > 0} == {(0, 2), (2, 3)}
    assert {span for span, height in heights.items() if height < 0} == {(0, 1), (1, 2), (0, 3)}
    assert heights[0, 3] < heights[0, 1] == heights[1, 2]


def test_the_picture_shows_the_path_and_nodes_that_it_is_given():
    pictures = [draw(), draw(path=["aba"]), draw(nodes=[0, -1, -2.5, -3.5]), draw("a", ["a"])]
    assert len({picture.png for picture in pictures}) == 4
    assert pictures[0].alt == "Some arcs"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": ["ab"]}, "does not spell"),
        ({"path": ["a", "ba"]}, "does not spell"),
        ({"nodes": [0.0]}, "has 4 nodes"),
        ({"text": "", "path": []}, "1 to 12"),
        ({"text": "a" * 13, "path": ["a"] * 13}, "1 to 12"),
    ],
)
def test_what_cannot_be_drawn_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        draw(**options)
