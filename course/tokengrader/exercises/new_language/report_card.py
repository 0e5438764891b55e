"""The hidden cases and known mistakes of `report_card`."""

from random import Random

from tokencourse import translation
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.shared import LANGUAGES
from tokengrader.exercises.new_language.oracles import unigram_counts
from tokengrader.exercises.new_language.reference import Texts, baseline, report_card
from tokengrader.exercises.new_language.shared import (
    longest_first,
    random_ranks,
    random_word,
    ranked,
)

REPORT_CARD = Exercise("report_card", report_card)


def _pieces(pieces: str) -> set[bytes]:
    return set(ranked(pieces))


@REPORT_CARD.group("each article of each language")
def totals(random: Random) -> Inputs:
    yield _pieces("a b ab"), {"A": ["a", "b"], "B": ["ab"]}
    yield _pieces("a b ab"), {"A": ["ba", "ba", ""], "B": []}
    yield {b"\xc3", b"\xa9", b"a ", b"a", b" "}, {"A": ["é"], "B": ["a a"]}
    for _ in range(4):
        yield _pieces("a b ab"), {name: [random_word(random, "ab", 4, 12)] for name in "AB"}


@REPORT_CARD.group("the fewest tokens")
def fewest(random: Random) -> Inputs:
    yield _pieces("a b c d ab bcd"), {"A": ["abcd"]}
    yield _pieces("a b c d cd abc"), {"A": ["abcd"]}
    yield {b"a", b"a" * 70}, {"A": ["a" * 141]}
    for _ in range(10):
        yield set(random_ranks(random, "ab", 8)), {"A": [random_word(random, "ab", 10, 30)]}


@REPORT_CARD.group("text that the pieces cannot spell")
def lossy(random: Random) -> Inputs:
    yield _pieces("a ab bc"), {"A": ["abc"]}
    yield Case((set(), {"A": ["a"]}), raises=ValueError)
    for _ in range(3):
        word = random_word(random, "ab", 3, 9)
        yield Case((_pieces("a b ab"), {"A": [word], "B": [f"{word}c{word}"]}), raises=ValueError)
        yield _pieces("a b cd"), {"A": [word + "cd"]}


@REPORT_CARD.group("real text, against tokenizers")
def real(random: Random) -> Inputs:
    for _ in range(2):
        texts = {c: random.sample(translation(c).articles, 4) for c in random.sample(LANGUAGES, 2)}
        pieces = baseline(3, texts, 350)
        yield Case((pieces, texts), unigram_counts(pieces, texts), oracle="tokenizers")


@REPORT_CARD.for_practice
def more_practice(_: Random) -> Inputs:
    yield {b"A", b"a", b"\n", "é".encode(), b"A\n"}, {"A": ["éA\n", "aé"]}


@REPORT_CARD.mistake
def takes_the_longest_piece(pieces: set[bytes], texts: Texts) -> dict[str, int]:
    """You always take the longest piece that fits. A shorter one can leave a better rest, so find
    the fewest tokens for every prefix of the article."""
    return {k: sum(len(longest_first(a.encode(), pieces)) for a in v) for k, v in texts.items()}


@REPORT_CARD.mistake
def joins_the_articles(pieces: set[bytes], texts: Texts) -> dict[str, int]:
    """Some of your tokens run from one article into the next. Cut each article by itself."""
    return report_card(pieces, {name: ["".join(articles)] for name, articles in texts.items()})


@REPORT_CARD.mistake
def counts_a_missing_byte_as_a_token(pieces: set[bytes], texts: Texts) -> dict[str, int]:
    """A byte that no piece covers costs one token, as if there were an unknown token. That text is
    lost, so raise ValueError."""
    return report_card(pieces | {bytes([value]) for value in range(256)}, texts)
