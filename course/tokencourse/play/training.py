"""Ask SentencePiece which pieces BPE learns. Writing that loop is chapter 2's assignment."""

import io
from collections.abc import Sequence
from typing import Any

from tokencourse.display.spelling import Piece

MAX_SYMBOLS = 512  # in one word; a far longer one makes the library end the process

_FIRST_STAND_IN = 0x20000  # the start of a long run of Han characters


def learned_pieces(words: Sequence[tuple[Sequence[Any], int]], number: int) -> list[Piece]:
    """Return the pieces that the first `number` merges make. A word is (symbols, frequency)."""
    alphabet = sorted({symbol for symbols, _ in words for symbol in symbols})
    if any(len(symbol) != 1 for symbol in alphabet):
        raise ValueError(
            "Training starts from single characters or bytes. To start from longer symbols, pass "
            "the merges too."
        )
    if any(len(symbols) > MAX_SYMBOLS for symbols, _ in words):
        raise ValueError(f"A word has over {MAX_SYMBOLS} symbols. Split the text with spaces.")
    # The library treats spaces and controls specially. Stand-ins in the same order keep the ties.
    stand_in = {symbol: chr(_FIRST_STAND_IN + n) for n, symbol in enumerate(alphabet)}
    original = {character: symbol for symbol, character in stand_in.items()}
    lines = [f"{''.join(stand_in[s] for s in symbols)}\t{count}" for symbols, count in words]
    pieces = _train(lines, vocab_size=1 + len(alphabet) + number)
    nothing = alphabet[0][:0]  # "" or b""
    return [nothing.join(original[c] for c in piece) for piece in pieces if len(piece) > 1]


def _train(lines: list[str], vocab_size: int) -> list[str]:
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=vocab_size,
        hard_vocab_limit=False,  # a small corpus may run out of pairs
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        character_coverage=1.0,
        split_by_unicode_script=False,
        max_sentencepiece_length=MAX_SYMBOLS,
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
    )
    trained: Any = SentencePieceProcessor(model_proto=model.getvalue())
    return [trained.id_to_piece(id_) for id_ in range(1, trained.vocab_size())]  # 0 is <unk>
