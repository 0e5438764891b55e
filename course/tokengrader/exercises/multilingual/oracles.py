"""tiktoken's and sentencepiece's own counts, asked of the libraries and not of `load_tokenizer`."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import pandas as pd
from sentencepiece import SentencePieceProcessor

from tokencourse.data import fetch
from tokengrader.oracles.sentencepiece_training import PLAIN_BPE, train
from tokengrader.oracles.tiktoken_bytes import published

TIKTOKEN = ("gpt2", "cl100k_base")
SENTENCEPIECE = ("mistral-v1", "t5")


@cache
def published_model(name: str) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=fetch(name).read_bytes())


@cache
def encoder(name: str) -> Callable[[str], list[int]]:
    """Return the encode function of an encoding in TIKTOKEN, or of a sentencepiece model."""
    if name in TIKTOKEN:
        return published(name).encode_ordinary
    encode: Callable[[str], list[int]] = published_model(name).encode
    return encode


def count_table(texts: Mapping[str, Sequence[str]], names: Sequence[str]) -> pd.DataFrame:
    """Count the tokens, with a row for each language and a column for each tokenizer.

    Each passage is put into NFC and encoded by itself.
    """
    rows = [
        [
            sum(len(encoder(name)(unicodedata.normalize("NFC", passage))) for passage in passages)
            for name in names
        ]
        for passages in texts.values()
    ]
    return pd.DataFrame(rows, index=list(texts), columns=list(names))


def held_out_counts(
    lines: Sequence[str], held_out: Mapping[str, Sequence[str]], vocab_size: int
) -> dict[str, int]:
    """Each language's tokens under plain BPE with byte fallback, trained on `lines`."""
    processor = train(lines, vocab_size=vocab_size, byte_fallback=True, **PLAIN_BPE)
    return {
        language: sum(len(processor.encode(passage)) for passage in passages)
        for language, passages in held_out.items()
    }
