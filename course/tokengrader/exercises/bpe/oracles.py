"""What SentencePiece's BPE trainer and tiktoken's encoder answer."""

from collections.abc import Iterable

import tiktoken
from sentencepiece import SentencePieceProcessor

from tokengrader.oracles.sentencepiece_training import PLAIN_BPE, count_characters, train
from tokengrader.reference.bpe import WORD_START, Pair

# SentencePiece's BPE trainer, with every option that departs from plain BPE switched off.


def train_sentencepiece(lines: list[str], num_merges: int) -> SentencePieceProcessor:
    """Learn `num_merges` merges: in memory, silently, on one thread.

    On ordinary text the pieces are those of `train_bpe` on the words of all the lines. They part
    ways where the pairs run out: sentencepiece goes on with pairs that no longer occur. It also
    has its own treatment of line breaks, tabs, NUL, "▅" and a typed "<unk>".
    """
    if num_merges < 0:
        raise ValueError(f"num_merges must not be negative, but is {num_merges}")
    if not any(lines):
        raise ValueError("there is no text to train on")
    return train_to_size(lines, count_characters(lines) + num_merges)


def train_to_size(lines: list[str], num_pieces: int) -> SentencePieceProcessor:
    """Train until characters and merged pieces number `num_pieces`."""
    return train(lines, vocab_size=1 + num_pieces, **PLAIN_BPE)  # the 1 is <unk>


def learned_pieces(processor: SentencePieceProcessor) -> list[str]:
    """The pieces that merges made, in the order they were learned."""
    ids = (id_ for id_ in range(processor.get_piece_size()) if not processor.is_unknown(id_))
    return [piece for piece in map(processor.id_to_piece, ids) if len(piece) > 1]


# tiktoken's encoder, running on merges that were learned elsewhere.


def encoding_from_merges(merges: Iterable[Pair[str]]) -> tiktoken.Encoding:
    """Return a tiktoken encoding of trained merges, for ASCII text only.

    A word starts at each space, which stands for `▁`.
    """
    learned = ("".join(pair).replace(WORD_START, " ").encode() for pair in merges)
    pieces = dict.fromkeys([*(bytes([byte]) for byte in range(256)), *learned])
    ranks = {piece: rank for rank, piece in enumerate(pieces)}
    return tiktoken.Encoding("learned", pat_str=" [^ ]*", mergeable_ranks=ranks, special_tokens={})
