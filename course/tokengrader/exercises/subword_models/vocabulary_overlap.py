"""The hidden cases and known mistakes of `vocabulary_overlap`."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.subword_models import oracles, reference
from tokengrader.exercises.subword_models.reference import BYTE_OF, as_bytes, venn

Overlap = tuple[int, int, int]

VOCABULARY_OVERLAP = Exercise("vocabulary_overlap", reference.vocabulary_overlap)


@VOCABULARY_OVERLAP.group("plain pieces")
def plain_pieces(random: Random) -> Inputs:
    yield [], []
    yield [b"a"], ["a"]
    yield [b"a", b"b", b"c"], ["c", "d"]
    yield [b"a", b"The"], ["the", "é"]
    yield ["é".encode(), "字".encode(), b"e"], ["字", "é"]


@VOCABULARY_OVERLAP.group("markers and byte pieces")
def markers_and_byte_pieces(random: Random) -> Inputs:
    yield [b" a"], ["▁a"]
    yield [b"a"], ["▁a"]
    yield [b"  ", b" ", b"_"], ["▁▁", "▁"]
    yield [b"\n", b"\xe4", b"\xe5"], ["<0x0A>", "<0xE4>"]
    yield [b"\xc3\xa4"], ["<0xE4>"]
    yield [b"A"], ["A", "<0x41>", "B", "<0x42>"]
    yield [b"<", b"<br>", b"<0x", b"<0x41>s", b"<span>"], ["<", "<br>", "<0x", "<0x41>s", "<span>"]


@VOCABULARY_OVERLAP.group("real vocabularies")
def real_vocabularies(random: Random) -> Inputs:
    """The pieces of each vocabulary that start with one of a few bytes."""
    for left, right in (("cl100k_base", "mistral-v1"), ("gpt2", "t5")):
        ranked = load_tokenizer(left).backend.token_byte_values()
        spelled = {piece: as_bytes(piece) for piece in oracles.published_scores(right)}
        for start in (b" " + random.choice("bdfglmw").encode(), b"\xd0"):
            starts = (start, b"<", b"\n", b"  ", b"Q")
            yield (
                [piece for piece in ranked if piece.startswith(starts)],
                [piece for piece in spelled if spelled[piece].startswith(starts)],
            )


@VOCABULARY_OVERLAP.for_practice
def more_practice(random: Random) -> Inputs:
    left = [b"a", b" a", b"a b", b"\n", b"A", b"\xe4", b"\xc3\xa9", b"_a", b"<0x0A>x", b"<s>"]
    right = ["a", "▁a", "a▁b", "<0x0A>", "<0x41>", "A", "<0xE4>", "é", "<0x0A>x", "<s>", "▁"]
    for _ in range(6):
        yield random.sample(left, random.randint(2, 7)), random.sample(right, random.randint(2, 7))
    yield [b"\t", b"\xe6", b"\xe7"], ["<0x09>", "<0xE6>"]


@VOCABULARY_OVERLAP.mistake
def marker_left_in(tiktoken_pieces: list[bytes], sentencepiece_pieces: list[str]) -> Overlap:
    """No piece that starts a word can match, because tiktoken has a space where SentencePiece has
    `▁`. Turn the markers into spaces."""
    return venn(set(tiktoken_pieces), {BYTE_OF.get(p, p.encode()) for p in sentencepiece_pieces})


@VOCABULARY_OVERLAP.mistake
def byte_piece_taken_as_text(
    tiktoken_pieces: list[bytes], sentencepiece_pieces: list[str]
) -> Overlap:
    """`<0x0A>` is compared as six characters. It stands for one byte."""
    return venn(set(tiktoken_pieces), {p.replace("▁", " ").encode() for p in sentencepiece_pieces})


@VOCABULARY_OVERLAP.mistake
def byte_taken_for_character(
    tiktoken_pieces: list[bytes], sentencepiece_pieces: list[str]
) -> Overlap:
    """`<0xE4>` is treated as the character `ä`, which is two bytes in UTF-8. It stands for the
    single byte E4."""
    texts = (chr(BYTE_OF[p][0]) if p in BYTE_OF else p for p in sentencepiece_pieces)
    return venn(set(tiktoken_pieces), set(map(as_bytes, texts)))


@VOCABULARY_OVERLAP.mistake
def counts_spellings_twice(
    tiktoken_pieces: list[bytes], sentencepiece_pieces: list[str]
) -> Overlap:
    """`A` and `<0x41>` are counted separately, but they are the same byte string. Count the pieces
    after you turn them into bytes."""
    only_left, both, _ = venn(set(tiktoken_pieces), set(map(as_bytes, sentencepiece_pieces)))
    return only_left, both, len(sentencepiece_pieces) - both
