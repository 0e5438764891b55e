"""Train BPE from any symbols: single bytes, or the tokens of an older tokenizer."""

from collections.abc import Sequence

# The library's trainer starts from characters, so each symbol is given one to stand for it.
# From here on there are no surrogates, which are not text.
_FIRST_STAND_IN = 0x10000


def learn_pieces(words: Sequence[Sequence[bytes]], count: int) -> list[bytes]:
    """Return the first `count` pieces that BPE learns from words that are split into symbols.

    There are fewer if every word becomes one symbol before that.
    """
    from tokenizers import Tokenizer, models, trainers

    if count < 0:
        raise ValueError(f"count must be 0 or more, but is {count}")
    symbols = sorted({symbol for word in words for symbol in word})
    stand_in = {symbol: chr(code) for code, symbol in enumerate(symbols, _FIRST_STAND_IN)}
    symbol_of = {character: symbol for symbol, character in stand_in.items()}

    tokenizer = Tokenizer(models.BPE())
    trainer = trainers.BpeTrainer(vocab_size=len(symbols) + count, show_progress=False)
    tokenizer.train_from_iterator(["".join(stand_in[s] for s in word) for word in words], trainer)
    ids = tokenizer.get_vocab()
    learned = sorted(ids, key=ids.__getitem__)[len(symbols) :]
    return [b"".join(symbol_of[character] for character in piece) for piece in learned]
