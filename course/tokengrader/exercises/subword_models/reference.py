"""WordPiece, the Unigram model, and SentencePiece's pieces as bytes."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TypeAlias

from tokengrader.reference.bpe import WORD_START, Pair, Word, count_pairs

# WordPiece: merges chosen by the likelihood score, and BERT's longest-match encoder.

CONTINUATION = "##"
UNKNOWN = "[UNK]"
LONGEST_WORD = 100  # characters; BERT does not try to cut a longer one


def symbols_of(word: str) -> Word[str]:
    """Split a word into characters, with the continuation mark on all but the first."""
    return (*word[:1], *(CONTINUATION + character for character in word[1:]))


def count_symbols(words: Mapping[Word[str], int]) -> Counter[str]:
    """Count each symbol, weighted by word frequency."""
    counts: Counter[str] = Counter()
    for word, frequency in words.items():
        for symbol in word:
            counts[symbol] += frequency
    return counts


def pair_scores(words: Mapping[Word[str], int]) -> dict[Pair[str], float]:
    """Return each pair's count over the product of its symbols' counts.

    It is one division of integers, so that equal fractions give equal floats.
    """
    symbols = count_symbols(words)
    return {(a, b): n / (symbols[a] * symbols[b]) for (a, b), n in count_pairs(words).items()}


def joined(pair: Pair[str]) -> str:
    """Return the piece that a pair makes. The second symbol loses its continuation mark."""
    return pair[0] + pair[1].removeprefix(CONTINUATION)


def merge_symbols(word: Word[str], pair: Pair[str], piece: str) -> Word[str]:
    """Write `piece` for each occurrence of `pair`, from left to right, without overlap."""
    if pair[0] not in word:
        return word
    merged, at = [], 0
    while at < len(word):
        found = word[at : at + 2] == pair
        merged.append(piece if found else word[at])
        at += 1 + found
    return tuple(merged)


def train_wordpiece(words: Mapping[str, int], num_merges: int) -> list[str]:
    """The merged pieces in order. Among equal scores, the smallest pair wins."""
    corpus = {symbols_of(word): frequency for word, frequency in words.items()}
    pieces: list[str] = []
    while len(pieces) < num_merges and (scores := pair_scores(corpus)):
        highest = max(scores.values())
        pair = min(pair for pair, score in scores.items() if score == highest)
        pieces.append(joined(pair))
        corpus = {merge_symbols(word, pair, pieces[-1]): n for word, n in corpus.items()}
    return pieces


def longest_piece(word: str, start: int, vocabulary: Collection[str]) -> tuple[str, int] | None:
    """The longest piece that fits at `start`, and where it ends."""
    prefix = CONTINUATION if start else ""
    for end in range(len(word), start, -1):
        if (piece := prefix + word[start:end]) in vocabulary:
            return piece, end
    return None


def encode_wordpiece(word: str, vocabulary: Collection[str]) -> list[str]:
    """Split a word by longest match. If any part has no piece, the whole word is unknown."""
    if len(word) > LONGEST_WORD:
        return [UNKNOWN]
    tokens, start = [], 0
    while start < len(word):
        if not (found := longest_piece(word, start, vocabulary)):
            return [UNKNOWN]
        piece, start = found
        tokens.append(piece)
    return tokens


# The Unigram model: a lattice's best path, its expected counts, and pruning. A score is the natural
# logarithm of a probability.

Scores: TypeAlias = Mapping[str, float]
Edge: TypeAlias = tuple[int, int, str]  # start, end, and the text between them

UNKNOWN_PENALTY = 10  # sentencepiece scores an unknown character this far below every piece


def lattice(text: str, pieces: Collection[str], longest: int | None = None) -> list[Edge]:
    """Every character, known or not, and every occurrence of a piece, in order of start."""
    longest = longest or max(map(len, pieces), default=1)
    return [
        (start, end, text[start:end])
        for start in range(len(text))
        for end in range(start + 1, min(start + longest, len(text)) + 1)
        if end == start + 1 or text[start:end] in pieces
    ]


def unknown_score(scores: Scores) -> float:
    """Return the score of an unknown character: a fixed penalty below the lowest piece's."""
    return min(scores.values()) - UNKNOWN_PENALTY


def path_score(tokens: Iterable[str], scores: Scores) -> float:
    """Return the total score of a segmentation.

    Minus infinity if a token is neither a piece nor a single character.
    """
    unknown = unknown_score(scores)
    return math.fsum(scores.get(t, unknown if len(t) == 1 else -math.inf) for t in tokens)


def best_path(edges: Iterable[Edge], scores: Scores, unknown: float) -> list[str]:
    """The best way along `edges`, which come in order of start, from 0 to the furthest end."""
    totals, arrivals = {0: 0.0}, {}
    for start, end, piece in edges:
        total = totals[start] + scores.get(piece, unknown)
        if end not in totals or total > totals[end]:
            totals[end], arrivals[end] = total, piece
    tokens, at = [], max(totals)
    while at:
        tokens.append(arrivals[at])
        at -= len(arrivals[at])
    return tokens[::-1]


def viterbi(text: str, scores: Scores) -> list[str]:
    """Return the segmentation with the highest total score."""
    return best_path(lattice(text, scores), scores, unknown_score(scores))


def path_sums(edges: list[Edge], probabilities: Scores) -> tuple[list[float], list[float]]:
    """The total probability of the paths up to each position, and of the paths onward from it."""
    size = edges[-1][1] if edges else 0
    forward, backward = [1.0] + [0.0] * size, [0.0] * size + [1.0]
    for start, end, piece in edges:
        forward[end] += forward[start] * probabilities[piece]
    for start, end, piece in reversed(edges):
        backward[start] += probabilities[piece] * backward[end]
    return forward, backward


def expected_counts(words: Mapping[str, int], probabilities: Scores) -> dict[str, float]:
    """Return how often each piece is expected to occur, over all segmentations of the words.

    Every character must be a piece, and no word so long that its probability underflows.
    """
    counts = dict.fromkeys(probabilities, 0.0)
    longest = max(map(len, probabilities), default=1)
    for word, frequency in words.items():
        edges = lattice(word, probabilities, longest)
        forward, backward = path_sums(edges, probabilities)
        for start, end, piece in edges:
            share = forward[start] * probabilities[piece] * backward[end] / forward[-1]
            counts[piece] += frequency * share
    return counts


def spare_cut(piece: str, scores: Scores) -> list[str]:
    """The best cut of a piece into other pieces."""
    edges = (edge for edge in lattice(piece, scores, len(piece)) if edge[2] != piece)
    return best_path(edges, scores, -math.inf)


def pruning_losses(counts: Scores, scores: Scores) -> dict[str, float]:
    """What the corpus would lose without each piece that is longer than a character."""
    return {
        piece: counts[piece] * (score - sum(scores[part] for part in spare_cut(piece, scores)))
        for piece, score in scores.items()
        if len(piece) > 1
    }


def keep_highest(losses: Scores, pieces: Iterable[str], size: int) -> list[str]:
    """The pieces that have no loss, then the highest losses while there is room. Sorted."""
    kept = [piece for piece in pieces if piece not in losses]
    ranked = sorted(losses, key=lambda piece: (-losses[piece], piece))
    return sorted(kept + ranked[: max(0, size - len(kept))])


def prune(counts: Scores, scores: Scores, size: int) -> list[str]:
    """Return the pieces to keep in a vocabulary of `size`, chosen by `pruning_losses`."""
    return keep_highest(pruning_losses(counts, scores), scores, size)


# SentencePiece's pieces as bytes: its byte fallback, and comparisons with tiktoken's pieces.

BYTE_PIECES = [f"<0x{value:02X}>" for value in range(256)]
BYTE_OF = {piece: bytes([value]) for value, piece in enumerate(BYTE_PIECES)}


def byte_fallback(tokens: Iterable[str], vocabulary: Collection[str]) -> list[str]:
    """Replace each token that the vocabulary lacks by the pieces of its UTF-8 bytes."""
    spelled = (
        [token] if token in vocabulary else [BYTE_PIECES[value] for value in token.encode()]
        for token in tokens
    )
    return [piece for pieces in spelled for piece in pieces]


def as_bytes(piece: str) -> bytes:
    """Return the bytes that a sentencepiece piece stands for."""
    return BYTE_OF.get(piece) or piece.replace(WORD_START, " ").encode()


def vocabulary_overlap(
    tiktoken_pieces: Iterable[bytes], sentencepiece_pieces: Iterable[str]
) -> tuple[int, int, int]:
    """How many byte strings are only tiktoken's, belong to both, and are only SentencePiece's."""
    return venn(set(tiktoken_pieces), set(map(as_bytes, sentencepiece_pieces)))


def venn(left: set[bytes], right: set[bytes]) -> tuple[int, int, int]:
    """Count the items that are only in `left`, in both, and only in `right`."""
    both = len(left & right)
    return len(left) - both, both, len(right) - both


def without_first_marker(tokens: Sequence[str]) -> list[bytes]:
    """The bytes of each token. The first loses the marker that was added, and may end up empty."""
    return [as_bytes(tokens[0])[1:], *map(as_bytes, tokens[1:])]


def boundaries(tokens: Iterable[bytes]) -> set[int]:
    """The byte offsets, strictly inside the text, at which a token ends."""
    *inner, size = accumulate(map(len, tokens))
    return {offset for offset in inner if 0 < offset < size}


def jaccard(left: set[int], right: set[int]) -> float:
    """Return the size of the intersection over that of the union, or 1 for two empty sets."""
    return len(left & right) / len(left | right) if left or right else 1.0


def compare_cuts(
    tiktoken_tokens: Sequence[bytes], sentencepiece_tokens: Sequence[str]
) -> tuple[float, float]:
    """SentencePiece's tokens for each of tiktoken's, and the share of boundaries that both have."""
    spelled = without_first_marker(sentencepiece_tokens)
    if b"".join(spelled) != b"".join(tiktoken_tokens):
        raise ValueError("the two cuts spell different texts")
    agreement = jaccard(boundaries(tiktoken_tokens), boundaries(spelled))
    return len(spelled) / len(tiktoken_tokens), agreement
