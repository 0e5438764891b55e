import pytest

from tokencourse.tokenizer.learning import learn_pieces


def test_pieces_are_made_of_whole_symbols_and_stop_when_no_pair_is_left():
    words = [[b"ab", b"\xff"], [b"ab", b"\xff", b" c"]]
    assert learn_pieces(words, 1) == [b"ab\xff"]
    assert learn_pieces(words, 9) == [b"ab\xff", b"ab\xff c"]
    assert learn_pieces([], 9) == []


def test_a_whole_vocabulary_can_be_the_symbols():
    symbols = [[b"%d" % number] for number in range(40_000)]
    assert learn_pieces([*symbols, [b"7", b"39999"]], 1) == [b"739999"]


def test_a_negative_count_is_explained():
    with pytest.raises(ValueError, match="0 or more"):
        learn_pieces([], -1)
