"""The hidden cases and known mistakes of `compare_cuts`."""

from itertools import accumulate, pairwise
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.subword_models.reference import (
    boundaries,
    compare_cuts,
    jaccard,
    without_first_marker,
)
from tokengrader.exercises.subword_models.shared import LANGUAGES, passage

Comparison = tuple[float, float]

COMPARE_CUTS = Exercise("compare_cuts", compare_cuts)


@COMPARE_CUTS.group("ASCII text")
def ascii_cuts(random: Random) -> Inputs:
    yield [b"a", b"b"], ["▁a", "b"]
    yield [b"a", b"bc"], ["▁ab", "c"]
    yield [b"ab", b" cd"], ["▁a", "b", "▁c", "d"]
    yield [b"a", b"b", b"cd", b"e"], ["▁ab", "c", "de"]
    yield [b"a", b"b", b"a"], ["▁a", "ba"]


@COMPARE_CUTS.group("bytes, lone markers and changed text")
def bytes_and_edges(random: Random) -> Inputs:
    yield [b"ab"], ["▁ab"]
    yield [b"ab"], ["▁a", "b"]
    yield [b"a", b"b"], ["▁ab"]
    yield [b"ab"], ["▁", "ab"]
    yield [b"a", b"b"], ["▁", "a", "b"]
    yield [b" ", b" a"], ["▁▁", "▁a"]
    yield [b"\xc3", b"\xa9", b"a"], ["▁é", "a"]
    yield [b"a", b"\n", "字".encode()], ["▁a", "<0x0A>", "<0xE5>", "<0xAD>", "<0x97>"]
    yield Case(([b"A"], ["▁a"]), raises=ValueError)
    yield Case(([b"a", b"\n", b"b"], ["▁a", "▁b"]), raises=ValueError)
    text = "ﬁne  tea"  # T5 normalises it
    cuts = (load_tokenizer(name).pieces(text) for name in ("gpt2", "t5"))
    yield Case(tuple(cuts), raises=ValueError)


@COMPARE_CUTS.group("tiktoken and Mistral in many languages")
def real_cuts(random: Random) -> Inputs:
    mistral = load_tokenizer("mistral-v1")
    for language in LANGUAGES:
        text = passage(random, language, 150)
        encoding = load_tokenizer(random.choice(["gpt2", "cl100k_base"]))
        yield encoding.pieces(text), mistral.pieces(text)


@COMPARE_CUTS.for_practice
def more_practice(random: Random) -> Inputs:
    def cut(text: str) -> list[str]:
        ends = sorted(random.sample(range(1, len(text)), random.randint(1, 3)))
        return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]

    for text in ("to be", "déjà vu", " a  b ", "字 is one", "token"):
        yield [token.encode() for token in cut(text)], cut(f" {text}".replace(" ", "▁"))
    yield [b" ", b" to"], ["▁▁", "▁to"]


@COMPARE_CUTS.mistake
def ratio_upside_down(tiktoken_tokens: list[bytes], sentencepiece_tokens: list[str]) -> Comparison:
    """The ratio is upside down. SentencePiece's count goes on top."""
    ratio, agreement = compare_cuts(tiktoken_tokens, sentencepiece_tokens)
    return 1 / ratio, agreement


@COMPARE_CUTS.mistake
def counts_the_end(tiktoken_tokens: list[bytes], sentencepiece_tokens: list[str]) -> Comparison:
    """The end of the text is counted as a boundary. Any two cuts agree there, so leave it out."""
    ratio, _ = compare_cuts(tiktoken_tokens, sentencepiece_tokens)
    end = {sum(map(len, tiktoken_tokens))}
    theirs = boundaries(without_first_marker(sentencepiece_tokens))
    return ratio, jaccard(boundaries(tiktoken_tokens) | end, theirs | end)


@COMPARE_CUTS.mistake
def counts_the_start(tiktoken_tokens: list[bytes], sentencepiece_tokens: list[str]) -> Comparison:
    """The start of the text is counted as a boundary when the first token is `▁` alone. Leave out
    offset 0."""
    ratio, _ = compare_cuts(tiktoken_tokens, sentencepiece_tokens)
    theirs = set(accumulate(map(len, without_first_marker(sentencepiece_tokens)[:-1])))
    return ratio, jaccard(boundaries(tiktoken_tokens), theirs)


@COMPARE_CUTS.mistake
def first_marker_kept(tiktoken_tokens: list[bytes], sentencepiece_tokens: list[str]) -> Comparison:
    """The first `▁` was added by SentencePiece, and makes the two texts look different. Drop that
    one space before you compare."""
    return compare_cuts(tiktoken_tokens, ["▁" + sentencepiece_tokens[0], *sentencepiece_tokens[1:]])


@COMPARE_CUTS.mistake
def texts_not_compared(tiktoken_tokens: list[bytes], sentencepiece_tokens: list[str]) -> Comparison:
    """If normalisation has changed the text, its offsets mean something else. Check that both cuts
    spell the same bytes, and raise ValueError if not."""
    spelled = without_first_marker(sentencepiece_tokens)
    agreement = jaccard(boundaries(tiktoken_tokens), boundaries(spelled))
    return len(spelled) / len(tiktoken_tokens), agreement
