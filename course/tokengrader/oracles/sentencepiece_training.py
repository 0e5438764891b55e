"""SentencePiece's trainer, run in memory, silently and on one thread."""

import io
from collections.abc import Iterable
from typing import Any

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from tokengrader.reference.bpe import WORD_START

# Every option that departs from plain BPE is off. The pieces are then the same in every version.
PLAIN_BPE: dict[str, Any] = {
    "model_type": "bpe",
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
    "character_coverage": 1.0,
    "split_by_unicode_script": False,
    "split_by_number": False,
    "max_sentencepiece_length": 512,
    "max_sentence_length": 1 << 20,
    "bos_id": -1,
    "eos_id": -1,
}


def train(lines: Iterable[str], **options: Any) -> SentencePieceProcessor:
    """Train a sentencepiece model on these lines, and return it. No file is written."""
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        num_threads=1,
        minloglevel=2,  # nbgrader gives no marks to a test cell that writes to stderr
        **options,
    )
    return SentencePieceProcessor(model_proto=model.getvalue())


def count_characters(lines: list[str]) -> int:
    """The size of the alphabet that training starts from, with the word marker."""
    return len(set("".join(lines).replace(" ", WORD_START)) | {WORD_START})
