"""The hidden cases and known mistakes of `encode_wordpiece`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.subword_models import oracles
from tokengrader.exercises.subword_models.reference import (
    CONTINUATION,
    LONGEST_WORD,
    UNKNOWN,
    encode_wordpiece,
    longest_piece,
)
from tokengrader.exercises.subword_models.shared import LANGUAGES, passage, random_text, substrings
from tokengrader.reference.pieces import longest_match

ENCODE_WORDPIECE = Exercise("encode_wordpiece", encode_wordpiece)


@ENCODE_WORDPIECE.group("short words")
def short_words(random: Random) -> Inputs:
    vocabulary = {"a", "b", "c", "ab", "abca", "##a", "##b", "##c", "##bc", "##cab"}
    for word in ("a", "ab", "ba", "bab", "abc", "bbc", "abca", "acab", "cabca"):
        yield word, vocabulary


@ENCODE_WORDPIECE.group("words that cannot be cut")
def unknown_words(random: Random) -> Inputs:
    vocabulary = {"a", "b", "ab", "##a", "##bc", "##d"}
    for word in ("", "x", "ax", "xa", "axa", "d", "bb", "abc", "bbc", "A"):
        yield word, vocabulary
    yield "a" * 60, {"a", "a" * 60}
    for _ in range(12):
        pieces = {
            random.choice(["", "##", "##"]) + random_text(random, "ab", 1, 3) for _ in range(9)
        }
        yield random_text(random, "ab", 2, 7), pieces


def as_bert_cuts(word: str, name: str) -> Case:
    """The case carries only the pieces that a right or wrong answer could ask for."""
    wanted = {prefix + part for part in substrings(word) for prefix in ("", CONTINUATION)}
    return Case(
        (word, wanted & oracles.vocabulary(name)), oracles.tokens_of(word, name), oracle="BERT"
    )


@ENCODE_WORDPIECE.group("BERT's tokens for long and odd words")
def awkward_words(random: Random) -> Inputs:
    words = ["unaffable", "telecommunications", "snow☃man", "🙂", "3141592", "ω" * 60]
    for word in [*words, "a" * 99, "a" * 100, "a" * 101]:
        yield as_bert_cuts(word, "bert")


@ENCODE_WORDPIECE.group("BERT's tokens in many languages")
def words_of_many_languages(random: Random) -> Inputs:
    for language in LANGUAGES:
        for name in ("bert", "mbert"):
            words = list(dict.fromkeys(oracles.words_of(passage(random, language, 200), name)))
            for word in random.sample(words, min(6, len(words))):
                yield as_bert_cuts(word, name)


@ENCODE_WORDPIECE.for_practice
def more_practice(_: Random) -> Inputs:
    yield "Tom", {"to", "T", "##o", "##m", "##om"}


def _matched(word: str, vocabulary: set[str]) -> tuple[list[str], int]:
    """The tokens up to the first place where no piece fits, and that place."""
    tokens, start = [], 0
    while found := longest_piece(word, start, vocabulary):
        piece, start = found
        tokens.append(piece)
    return tokens, start


@ENCODE_WORDPIECE.mistake
def keeps_tokens_before_unknown(word: str, vocabulary: set[str]) -> list[str]:
    """When no piece fits, the tokens that were already found are kept. BERT drops them: the whole
    word becomes one `[UNK]`."""
    tokens, end = _matched(word, vocabulary)
    return [UNKNOWN] if len(word) > LONGEST_WORD else tokens + [UNKNOWN] * (end < len(word))


@ENCODE_WORDPIECE.mistake
def looks_up_without_prefix(word: str, vocabulary: set[str]) -> list[str]:
    """Inside a word, the piece to look for starts with `##`. `ing` and `##ing` are different
    pieces."""
    tokens = list(longest_match(tuple(word), dict.fromkeys(vocabulary, 0)))
    return tokens if len(word) <= LONGEST_WORD and vocabulary.issuperset(tokens) else [UNKNOWN]


@ENCODE_WORDPIECE.mistake
def no_length_limit(word: str, vocabulary: set[str]) -> list[str]:
    """A word of more than 100 characters is `[UNK]`, even if it could be cut."""
    tokens, end = _matched(word, vocabulary)
    return tokens if end == len(word) else [UNKNOWN]


@ENCODE_WORDPIECE.mistake
def limit_one_too_low(word: str, vocabulary: set[str]) -> list[str]:
    """A word of exactly 100 characters is still cut. Only a longer one is `[UNK]`."""
    return [UNKNOWN] if len(word) >= LONGEST_WORD else encode_wordpiece(word, vocabulary)
