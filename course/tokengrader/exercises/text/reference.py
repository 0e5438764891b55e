"""Word vocabularies, UTF-8, and what the length of a sequence costs a model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

UNKNOWN = "<unk>"
BYTE_PIECES = 256
SURROGATES = range(0xD800, 0xE000)
LAST_CODE_POINT = 0x10FFFF


def to_words(text: str) -> list[str]:
    """The runs of non-whitespace in the NFC form of `text`."""
    return re.findall(r"\S+", unicodedata.normalize("NFC", text))


def word_vocabulary(words: Iterable[str], size: int) -> dict[str, int]:
    """The unknown token, then words by falling frequency and rising order: `size` at most."""
    if size < 1:
        raise ValueError(f"a vocabulary needs room for {UNKNOWN}, but its size is {size}")
    return dict(zip([UNKNOWN, *_ranked(words)], range(size), strict=False))


def encode(words: Iterable[str], vocabulary: Mapping[str, int]) -> list[int]:
    """Return each word's id, or the unknown token's id if the vocabulary lacks the word."""
    return [vocabulary[word if word in vocabulary else UNKNOWN] for word in words]


def decode(ids: Iterable[int], vocabulary: Mapping[str, int]) -> str:
    """Return the words of these ids, with spaces between. Raise ValueError for an unknown id."""
    pieces = dict(zip(vocabulary.values(), vocabulary, strict=True))
    try:
        return " ".join([pieces[id_] for id_ in ids])
    except KeyError as error:
        raise ValueError(f"no piece has the id {error}") from None


def unknown_rate(words: Sequence[str], vocabulary: Mapping[str, int]) -> float:
    """The share of the running words, repeats included, that the vocabulary lacks."""
    if not words:
        raise ValueError("the unknown rate of no words is undefined")
    return sum(n for word, n in Counter(words).items() if word not in vocabulary) / len(words)


def utf8_bits(code_point: int) -> list[tuple[str, str]]:
    """Each UTF-8 byte of a code point, as the binary digits of its prefix and of its payload."""
    if not 0 <= code_point <= LAST_CODE_POINT or code_point in SURROGATES:
        raise ValueError(f"UTF-8 cannot encode {code_point:#x}")
    if code_point < 0x80:
        return [("0", f"{code_point:07b}")]
    following: list[tuple[str, str]] = []
    room = 6  # each byte that follows takes one bit from the first byte's payload
    while code_point >> room or not following:
        following.insert(0, ("10", f"{code_point & 0x3F:06b}"))
        code_point >>= 6
        room -= 1
    return [("1" * (len(following) + 1) + "0", f"{code_point:0{room}b}"), *following]


def bytes_per_token(texts: Iterable[str], token_counts: Sequence[int]) -> float:
    """All the UTF-8 bytes over all the tokens."""
    if not any(token_counts):
        raise ValueError("bytes per token is undefined for no tokens")
    return len("".join(texts).encode()) / sum(token_counts)


def sequence_lengths(
    training: Iterable[str], held_out: Iterable[str], sizes: Sequence[int]
) -> list[int]:
    """Tokens in `held_out` under each size of a vocabulary of all bytes and the commonest words.

    A word outside the vocabulary is spelled as a space and its bytes. So admitting a word saves
    its length in bytes at each use, and one running total of savings serves every size.
    """
    if any(size < BYTE_PIECES for size in sizes):
        raise ValueError(f"every size must leave room for the {BYTE_PIECES} bytes")
    uses = Counter(held_out)
    spelled_out = sum(n * (1 + len(word.encode())) for word, n in uses.items())
    savings = (uses[word] * len(word.encode()) for word in _ranked(training))
    saved = list(accumulate(savings, initial=0))
    return [spelled_out - saved[min(size - BYTE_PIECES, len(saved) - 1)] for size in sizes]


def model_costs(
    lengths: Mapping[str, Sequence[int]], model: Mapping[str, int]
) -> dict[str, tuple[int, int]]:
    """For each tokenizer, the attention scores and cache bytes of texts that are read apart."""
    grids = model["layers"] * model["heads"]
    vector_bytes = model["head_size"] * model["bytes_per_number"]
    token_bytes = 2 * model["layers"] * model["kv_heads"] * vector_bytes
    return {
        name: (sum(grids * n * n for n in counts), sum(token_bytes * n for n in counts))
        for name, counts in lengths.items()
    }


def _ranked(words: Iterable[str]) -> list[str]:
    counts = Counter(words)
    # A reversed sort is still stable, so equals keep the order of the first sort.
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)
