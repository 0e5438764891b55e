"""What SentencePiece's word model and Python's UTF-8 codec answer."""

from collections.abc import Iterable

from sentencepiece import SentencePieceProcessor

from tokengrader.oracles.sentencepiece_training import train
from tokengrader.reference.bpe import WORD_START

# SentencePiece's word model, which keeps the commonest words and breaks ties as chapter 1 does.


def train_word_model(
    words: Iterable[str], size: int, *, byte_fallback: bool = False
) -> SentencePieceProcessor:
    """Train a sentencepiece word model of at most `size` pieces.

    That counts `<unk>` and, with `byte_fallback`, the 256 bytes.
    """
    return train(
        words,
        model_type="word",
        vocab_size=size,
        hard_vocab_limit=False,
        byte_fallback=byte_fallback,
        bos_id=-1,
        eos_id=-1,
        normalization_rule_name="identity",
        character_coverage=1.0,
        max_sentence_length=1 << 20,
    )


def vocabulary_of(model: SentencePieceProcessor) -> dict[str, int]:
    """Return a word model's ids by word, without the word marker."""
    ids = range(model.get_piece_size())
    return {model.id_to_piece(id_).removeprefix(WORD_START): id_ for id_ in ids}


def word_ids(model: SentencePieceProcessor, words: Iterable[str]) -> list[int]:
    """A word at a time, since sentencepiece fuses unknown words that stand side by side."""
    return [id_ for word in words for id_ in model.encode(word)]


def length_with_bytes(training: Iterable[str], held_out: Iterable[str], size: int) -> int:
    """Tokens in `held_out`, with `size` pieces that are bytes or words."""
    model = train_word_model(training, size + 1, byte_fallback=True)  # its <unk> is never used
    # It spells the space before an unknown word as the three bytes of its marker, not as one.
    extra = len(WORD_START.encode()) - 1
    cuts = map(model.encode, held_out)
    return sum(len(ids) - extra * model.is_byte(ids[0]) for ids in cuts)


# Python's own UTF-8 codec, with each byte parted into its prefix and its payload.


def codec_bits(code_point: int) -> list[tuple[str, str]]:
    """A prefix runs up to and including the first 0 of its byte."""
    parts = (f"{byte:08b}".partition("0") for byte in chr(code_point).encode())
    return [(ones + zero, payload) for ones, zero, payload in parts]
