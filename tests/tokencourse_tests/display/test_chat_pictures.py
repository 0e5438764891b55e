import pytest

from tokencourse.display.chats import show_drift, show_mask, show_stream, show_targets

OUTLINE = 'border:2px solid"'


def test_a_mask_has_a_number_for_each_token_and_a_line_for_each_newline():
    view = show_mask(["a", ".\n", "b"], [0, 1, 1])
    assert repr(view) == r"[a]0 [.\n]1 [b]1"
    assert view.html.count("<br>") == 1


def test_a_guess_is_scored_by_the_mask_of_its_target():
    view = show_targets(["a", "b", "c"], [0, 1, 0])
    assert repr(view) == "[a] -> [b] scored\n[b] -> [c]"
    assert view.html.count(OUTLINE) == 1


def test_drift_is_outlined_between_shared_boundaries():
    view = show_drift([b"a", b"bc", b"d", b"e", b"f"], [b"ab", b"c", b"d", b"ef"])
    assert repr(view) == "([a][bc] -> [ab][c]) [d] ([e][f] -> [ef])"
    assert view.html.count(OUTLINE) == 2


def test_a_stream_shows_what_is_not_sent_and_ends_with_its_chunks():
    assert repr(show_stream(["a#", "#", "b"], ["a", ""])).splitlines() == [
        "[a#] sent [a] not sent [#]",
        "[#] sent [] not sent [##]",
    ]


def test_tokens_stay_text():
    tag = "<script>"
    views = [show_mask([tag], [1]), show_targets([tag, tag], [0, 1]), show_stream([tag], [tag])]
    for view in [*views, show_drift([tag.encode()], [tag.encode()])]:
        assert tag not in view.html and "&lt;script&gt;" in view.html


@pytest.mark.parametrize(
    ("show", "arguments", "message"),
    [
        (show_mask, (["a"], []), "mask of 0"),
        (show_targets, (["a"], [1, 1]), "mask of 2"),
        (show_drift, ([b"a"], [b"b"]), "same text"),
        (show_drift, ([b"a", b""], [b"a"]), "empty"),
        (show_stream, (["a"], ["b"]), "not the next text"),
    ],
)
def test_values_that_do_not_belong_together_are_refused(show, arguments, message):
    with pytest.raises(ValueError, match=message):
        show(*arguments)
