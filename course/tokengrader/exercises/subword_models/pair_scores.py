"""The hidden cases and known mistakes of `pair_scores`."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.subword_models import reference
from tokengrader.exercises.subword_models.reference import count_symbols, symbols_of
from tokengrader.exercises.subword_models.shared import Pair, Word, random_words, real_words
from tokengrader.reference.bpe import count_pairs

PAIR_SCORES = Exercise("pair_scores", reference.pair_scores)


def corpus(**frequencies: int) -> dict[tuple[str, ...], int]:
    """Return words as WordPiece symbols, with their frequencies, as in `corpus(low=5)`."""
    return {symbols_of(word): frequency for word, frequency in frequencies.items()}


@PAIR_SCORES.group("words seen once")
def words_seen_once(random: Random) -> Inputs:
    yield from [({},), (corpus(ab=1),), (corpus(ab=1, ac=1),), (corpus(abc=1, ac=1, bc=1),)]
    yield ({("th", "##e"): 1, ("th", "##is"): 1, ("h", "##is"): 1},)


@PAIR_SCORES.group("word frequencies")
def weighted_words(random: Random) -> Inputs:
    yield from [(corpus(ab=2),), (corpus(ab=3, cd=1),), (corpus(ab=2, a=5),)]
    for _ in range(6):
        words = ("".join(random.sample("abcde", 3)) for _ in range(4))
        yield (corpus(**{word: random.randint(2, 50) for word in words}),)


@PAIR_SCORES.group("repeated symbols")
def repeated_symbols(random: Random) -> Inputs:
    yield from [(corpus(abb=1),), (corpus(aaaa=1),), (corpus(abcbc=2, cb=1),)]
    for _ in range(6):
        yield (corpus(**random_words(random)),)


@PAIR_SCORES.group("real text")
def real_symbols(random: Random) -> Inputs:
    for language in ("en", "ru", "hi"):
        yield (corpus(**real_words(random, language, 600)),)


@PAIR_SCORES.for_practice
def more_practice(_: Random) -> Inputs:
    yield ({("É", "##t", "##é"): 2, ("é", "##t"): 1},)


def _divided(words: dict[Word, int], symbols: Mapping[str, int]) -> dict[Pair, float]:
    return {(a, b): n / (symbols[a] * symbols[b]) for (a, b), n in count_pairs(words).items()}


@PAIR_SCORES.mistake
def symbols_ignore_frequency(words: dict[Word, int]) -> dict[Pair, float]:
    """The pairs are weighted by word frequency, but the symbols are not. Weight both."""
    return _divided(words, Counter(symbol for word in words for symbol in word))


@PAIR_SCORES.mistake
def misses_last_symbol(words: dict[Word, int]) -> dict[Pair, float]:
    """The last symbol of each word is not counted. A word has one more symbol than it has pairs:
    count them all."""
    return _divided(words, count_symbols({word[:-1]: n for word, n in words.items()}))


@PAIR_SCORES.mistake
def adds_the_symbol_counts(words: dict[Word, int]) -> dict[Pair, float]:
    """The score divides by the product of the two symbols' counts, not by their sum."""
    symbols = count_symbols(words)
    return {(a, b): n / (symbols[a] + symbols[b]) for (a, b), n in count_pairs(words).items()}


@PAIR_SCORES.mistake
def multiplies_by_right_count(words: dict[Word, int]) -> dict[Pair, float]:
    """The score is multiplied by the right symbol's count. It should be divided by the product of
    both counts: check the order of operations."""
    symbols = count_symbols(words)
    return {(a, b): n / symbols[a] * symbols[b] for (a, b), n in count_pairs(words).items()}


@PAIR_SCORES.mistake
def skips_words_of_one_symbol(words: dict[Word, int]) -> dict[Pair, float]:
    """A word of one symbol is left out of the symbol counts. It has no pair, but its symbol still
    occurs."""
    return _divided(words, count_symbols({word: n for word, n in words.items() if len(word) > 1}))
