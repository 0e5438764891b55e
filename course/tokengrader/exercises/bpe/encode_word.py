"""The hidden cases and known mistakes of `encode_word`."""

from collections import Counter
from itertools import pairwise
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.bpe.oracles import encoding_from_merges, train_sentencepiece
from tokengrader.exercises.bpe.shared import (
    MERGES,
    Pair,
    Word,
    held_out_for,
    pairs,
    random_corpus,
    random_word,
    trained,
)
from tokengrader.reference import bpe
from tokengrader.reference.bpe import merge_pair
from tokengrader.reference.pieces import longest_match

ENCODE_WORD = Exercise("encode_word", bpe.encode_word)


@ENCODE_WORD.group("short words")
def short_words(random: Random) -> Inputs:
    yield from [((), pairs("a+b")), (tuple("ab"), []), (tuple("xy"), pairs("a+b"))]
    for word in ("ab", "abc", "abab", "cabc", "abcz"):
        yield tuple(word), pairs("a+b ab+c")


@ENCODE_WORD.group("the order of merges")
def merge_order(random: Random) -> Inputs:
    yield tuple("abc"), pairs("b+c a+b")
    yield tuple("cd"), pairs("a+b c+d")
    yield tuple("aaaaa"), pairs("a+a aa+a")
    for _ in range(25):
        yield random_word(random, "abc", 12), bpe.train_bpe(random_corpus(random, "abc"), 8)


@ENCODE_WORD.group("sentencepiece's tokens on held-out text")
def sentencepiece_tokens(random: Random) -> Inputs:
    text, merges = trained(random)
    model = train_sentencepiece([text], MERGES)
    for word in Counter(held_out_for(text, random, 600).split()):
        tokens = tuple(model.encode(word, out_type=str))
        yield Case((("▁", *word), merges), tokens, oracle="sentencepiece")


@ENCODE_WORD.group("tiktoken's tokens on held-out text")
def tiktoken_tokens(random: Random) -> Inputs:
    text, merges = trained(random)
    encoding = encoding_from_merges(merges)
    for word in Counter(held_out_for(text, random, 600).split()):
        ids = encoding.encode_ordinary(" " + word)
        tokens = tuple(encoding.decode([id_]).replace(" ", "▁") for id_ in ids)
        yield Case((("▁", *word), merges), tokens, oracle="tiktoken")


@ENCODE_WORD.for_practice
def more_practice(_: Random) -> Inputs:
    yield tuple("▁Éé"), pairs("▁+é É+é ▁+Éé")
    # Going from the left and taking the longest piece often agree. On these they do not.
    yield tuple("xyz"), pairs("y+z x+y x+yz")
    yield tuple("wxyz"), pairs("x+y w+x xy+z")
    yield tuple("wxyz"), pairs("y+z x+yz w+x w+xyz")
    yield tuple("xyzz"), pairs("z+z x+y xy+z")
    yield tuple("xyzxy"), pairs("x+y z+x xy+z xyz+x")


@ENCODE_WORD.mistake
def takes_longest_match(word: Word, merges: list[Pair]) -> Word:
    """This takes the longest piece that fits. BPE replays the merges in the order it learned them,
    which can cut a word elsewhere."""
    return longest_match(word, {left + right: 0 for left, right in merges})


@ENCODE_WORD.mistake
def takes_leftmost_pair(word: Word, merges: list[Pair]) -> Word:
    """This merges the leftmost pair that it knows. The earliest merge in the list goes first,
    wherever it is in the word."""
    while pair := next((pair for pair in pairwise(word) if pair in merges), None):
        word = merge_pair(word, pair)
    return word


@ENCODE_WORD.mistake
def stops_at_unused_merge(word: Word, merges: list[Pair]) -> Word:
    """Encoding stops at the first merge that does not apply. Later merges may still apply: try them
    all."""
    for pair in merges:
        if pair not in pairwise(word):
            break
        word = merge_pair(word, pair)
    return word


def _one_pass(word: Word, merges: list[Pair], step_after_merge: int) -> Word:
    symbols, at = list(word), 0
    while at < len(symbols) - 1:
        if (symbols[at], symbols[at + 1]) in merges:
            symbols[at : at + 2] = [symbols[at] + symbols[at + 1]]
            at += step_after_merge
        else:
            at += 1
    return tuple(symbols)


@ENCODE_WORD.mistake
def goes_left_to_right(word: Word, merges: list[Pair]) -> Word:
    """This walks along the word once, and merges each known pair that it meets. The order of the
    merges decides what is joined first, not the order of the symbols."""
    return _one_pass(word, merges, step_after_merge=0)


@ENCODE_WORD.mistake
def repeats_left_to_right_passes(word: Word, merges: list[Pair]) -> Word:
    """Each pass along the word merges every known pair that it meets. Pairs must take turns: the
    earliest merge in the list goes first, wherever it is in the word."""
    while (merged := _one_pass(word, merges, step_after_merge=1)) != word:
        word = merged
    return word


@ENCODE_WORD.mistake
def restarts_after_each_leftmost_pair(word: Word, merges: list[Pair]) -> Word:
    """This joins the first known pair from the left, and then looks again. The earliest merge in
    the list goes first, wherever it is in the word."""
    while places := [at for at, pair in enumerate(pairwise(word)) if pair in merges]:
        at = places[0]
        word = (*word[:at], word[at] + word[at + 1], *word[at + 2 :])
    return word
