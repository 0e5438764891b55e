"""What BERT's WordPiece and SentencePiece's models answer."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby

from sentencepiece import SentencePieceProcessor

from tokencourse import load_tokenizer
from tokengrader.oracles.sentencepiece_training import train

# BERT's WordPiece, taken apart into its pre-tokenizer and its cutting of one word.


@cache
def vocabulary(name: str) -> frozenset[str]:
    return frozenset(load_tokenizer(name).backend.get_vocab())


def words_of(text: str, name: str) -> list[str]:
    """The text as WordPiece receives it: normalised, and split at spaces and punctuation."""
    backend = load_tokenizer(name).backend
    normalised = backend.normalizer.normalize_str(text)
    return [word for word, _ in backend.pre_tokenizer.pre_tokenize_str(normalised)]


def tokens_of(word: str, name: str) -> list[str]:
    """Return the tokens that the named tokenizer's model gives for one word."""
    return [token.value for token in load_tokenizer(name).backend.model.tokenize(word)]


# What a SentencePiece model answers: its scores, its best path, all its paths, and its bytes.

_MOST_PATHS = 512  # the library lists no more


def train_unigram(lines: Iterable[str], most_pieces: int) -> SentencePieceProcessor:
    """The pieces change with the library's version, so ask the model and assume nothing."""
    return train(
        lines,
        model_type="unigram",
        vocab_size=most_pieces,
        hard_vocab_limit=False,
        character_coverage=1.0,
    )


def scores_of(model: SentencePieceProcessor) -> dict[str, float]:
    """The score of each piece that stands for text."""
    ids = (i for i in range(model.vocab_size()) if not (model.is_control(i) or model.is_unknown(i)))
    return {model.id_to_piece(id_): model.get_score(id_) for id_ in ids}


@cache
def published_scores(name: str) -> Mapping[str, float]:
    """Return the score of each piece of a real Unigram tokenizer."""
    return scores_of(load_tokenizer(name).backend)


def best_cut(model: SentencePieceProcessor, text: str) -> list[str]:
    """The library's tokens, with each run of unknown characters, which it fuses, taken apart."""
    tokens: list[str] = []
    for id_, piece in zip(model.encode(text), model.encode(text, out_type=str), strict=True):
        tokens += list(piece) if model.is_unknown(id_) else [piece]
    return tokens


def counts_over_all_cuts(model: SentencePieceProcessor, word: str) -> dict[str, float]:
    """Each piece's expected count in a short word, from the library's list of every cut."""
    cuts = model.nbest_encode_as_ids(word, _MOST_PATHS)
    if len(cuts) == _MOST_PATHS:
        raise ValueError(f"{word!r} has too many cuts to list")
    weights = [math.exp(sum(map(model.get_score, cut))) for cut in cuts]
    total = math.fsum(weights)
    counts: dict[str, float] = {}
    for cut, weight in zip(cuts, weights, strict=True):
        for piece in model.id_to_piece(cut):
            counts[piece] = counts.get(piece, 0) + weight / total
    return counts


def before_fallback(model: SentencePieceProcessor, text: str) -> list[str]:
    """The library's tokens, with the characters that it spelled in bytes put together again."""
    tokens: list[str] = []
    for are_bytes, run in groupby(model.encode(text), key=model.is_byte):
        ids = list(run)
        tokens += list(model.decode(ids)) if are_bytes else model.id_to_piece(ids)
    return tokens
