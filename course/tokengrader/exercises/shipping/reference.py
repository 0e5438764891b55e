"""A tokenizer's files, the places of its tokens in a text, and inputs that are too long."""

from collections.abc import Iterable, Mapping
from itertools import accumulate, count, pairwise
from typing import Any

import regex

from tokengrader.exercises.byte_level.reference import GPT2_PATTERN, merge_by_rank

Pair = tuple[bytes, bytes]
Ranks = dict[bytes, int]
Span = tuple[int, int]
Document = dict[str, Any]

IGNORE = -100
LLAMA3_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)

_SPARE = map(chr, count(256))
ALPHABET = [c if c.isprintable() and c != " " else next(_SPARE) for c in map(chr, range(256))]


def spell_bytes(piece: bytes) -> str:
    """Return a piece in GPT-2's alphabet, which has one printable character for each byte."""
    return piece.decode("latin-1").translate(ALPHABET)


def bytes_of(spelling: str) -> bytes:
    """Undo `spell_bytes`. A character outside the alphabet raises ValueError."""
    return bytes(map(ALPHABET.index, spelling))


def parts_of(piece: bytes, ranks: Ranks) -> list[bytes]:
    """Return the tokens that merging by rank leaves, if it may not make the piece itself."""
    inner = (piece[a:b] for a in range(len(piece)) for b in range(a + 2, len(piece) + 1))
    return merge_by_rank(piece, {p: ranks[p] for p in inner if p in ranks and p != piece})


def in_rank_order(ranks: Ranks) -> list[bytes]:
    return sorted(ranks, key=ranks.__getitem__)


def pairs_among(cuts: Iterable[list[bytes]]) -> list[Pair]:
    """Return the cuts that have exactly two parts."""
    return [(cut[0], cut[1]) for cut in cuts if len(cut) == 2]


def recover_merges(ranks: Ranks) -> list[Pair]:
    """Return the pair that makes each merged piece, in rank order."""
    return pairs_among(parts_of(piece, ranks) for piece in in_rank_order(ranks))


def added_token(content: str, id_: int) -> Document:
    """Return a special token's entry for `added_tokens` in tokenizer.json."""
    options = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {"id": id_, "content": content, "special": True, **options}


def to_tokenizer_json(ranks: Ranks, pattern: str, specials: dict[str, int]) -> Document:
    """Return the content of a tokenizer.json that gives the same ids as tiktoken would."""
    if len({*ranks.values(), *specials.values()}) < len(ranks) + len(specials):
        raise ValueError("two tokens have the same id")
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    options = dict.fromkeys(("add_prefix_space", "trim_offsets", "use_regex"), False)
    steps = [split | {"invert": False}, {"type": "ByteLevel", **options}]
    by_id = sorted(specials, key=specials.__getitem__)
    return {
        "added_tokens": [added_token(content, specials[content]) for content in by_id],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "model": {
            "type": "BPE",
            "ignore_merges": True,
            "vocab": {spell_bytes(piece): rank for piece, rank in ranks.items()} | specials,
            "merges": [list(map(spell_bytes, pair)) for pair in recover_merges(ranks)],
        },
        "decoder": {"type": "ByteLevel", **options},
    }


def merged_ids(model: Document) -> list[int]:
    """Return the id that each merge makes. No spelling holds a space, so both forms join alike."""
    return [model["vocab"]["".join(merge).replace(" ", "")] for merge in model["merges"]]


def from_tokenizer_json(document: Document) -> Ranks:
    """Return a tokenizer.json's ranks. Raise ValueError if tiktoken could not run it."""
    model = document["model"]
    if model["type"] != "BPE" or document.get("normalizer"):
        raise ValueError("tiktoken runs only BPE, and has no normalizer")
    if any(later < earlier for earlier, later in pairwise(merged_ids(model))):
        raise ValueError("the ids are not in the order of the merges")
    added = [token["id"] for token in document["added_tokens"]]
    return {bytes_of(piece): id_ for piece, id_ in model["vocab"].items() if id_ not in added}


def count_characters(data: bytes) -> int:
    """Count the characters that start in `data`: every byte but those of the form 10xxxxxx."""
    return sum(value >> 6 != 0b10 for value in data)


def token_offsets(tokens: list[bytes]) -> list[Span]:
    """Return the span of characters that each token touches, even with only one byte."""
    ends = [0, *accumulate(map(count_characters, tokens))]
    return [
        (start - 1 + count_characters(token[:1]), end)
        for token, (start, end) in zip(tokens, pairwise(ends), strict=True)
    ]


def word_ids(offsets: list[Span], words: list[Span]) -> list[int | None]:
    """Return the first word with which each token shares a character."""
    word_at = {place: word for word, span in enumerate(words) for place in range(*span)}
    return [next((word_at[at] for at in range(*span) if at in word_at), None) for span in offsets]


def first_token_labels(owners: list[int | None], labels: list[int]) -> list[int]:
    """Give each word's first token its label, and every other token `IGNORE`."""
    return [
        labels[word] if word is not None and owners.index(word) == at else IGNORE
        for at, word in enumerate(owners)
    ]


def align_labels(offsets: list[Span], words: list[Span], labels: list[int]) -> list[int]:
    """Return a label for each token, from the spans of the tokens and of the labelled words."""
    return first_token_labels(word_ids(offsets, words), labels)


def overlapping_windows(
    ids: list[int], max_length: int, stride: int, cls: int, sep: int
) -> list[list[int]]:
    """Cut ids into windows between `cls` and `sep`. Neighbours share `stride` ids."""
    room = max_length - 2
    if stride >= room:
        raise ValueError("the windows would never move on")
    starts = range(0, max(len(ids) - stride, 1), room - stride)
    return [[cls, *ids[start : start + room], sep] for start in starts]


def pre_tokens_of(data: bytes) -> list[bytes]:
    """Return the pre-tokens of the whole characters. Only the last character can be unfinished."""
    return [found.encode() for found in regex.findall(GPT2_PATTERN, data.decode(errors="ignore"))]


def ids_of(pre_tokens: Iterable[bytes], ranks: Mapping[bytes, int]) -> list[int]:
    """Return the ids of these pre-tokens. One that is itself a piece is not split."""
    cuts = ([word] if word in ranks else merge_by_rank(word, ranks) for word in pre_tokens)
    return [ranks[token] for cut in cuts for token in cut]


def give_out(pre_tokens: list[bytes], data: bytes, ranks: Ranks) -> tuple[list[int], bytes]:
    """Return the ids of the first pre-tokens of `data`, and the bytes that follow them."""
    return ids_of(pre_tokens, ranks), data[sum(map(len, pre_tokens)) :]


def encode_chunk(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> tuple[list[int], bytes]:
    """Return the ids that are certain after one more chunk, and the bytes to hold back.

    Unless the chunk is the last, the last two pre-tokens wait, since more text may change them.
    """
    return give_out(pre_tokens_of(held + chunk)[: None if last else -2], held + chunk, ranks)
