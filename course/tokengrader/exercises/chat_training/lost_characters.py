"""The hidden cases and known mistakes of `lost_characters`."""

import unicodedata
from collections import Counter
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.chat_training.reference import lost_characters
from tokengrader.exercises.chat_training.shared import passage, phrase

LOST_CHARACTERS = Exercise("lost_characters", lost_characters)
RoundTrips = list[tuple[str, str]]


def _among_words(random: Random, *cases: RoundTrips) -> Inputs:
    for round_trips in cases:
        words = phrase(random)
        yield ([(f"{words} {text}", f"{words} {decoded}") for text, decoded in round_trips],)


@LOST_CHARACTERS.group("one text")
def one_text(random: Random) -> Inputs:
    yield ([],)
    yield ([("{}", "")],)
    yield from _among_words(random, [("ok", "ok")], [("BBC", "bbc")], [("{x}", "⁇x⁇")], [("!", "")])


@LOST_CHARACTERS.group("some of a character, and whitespace")
def partly_lost(random: Random) -> Inputs:
    yield from _among_words(
        random, [("a    b", "a b")], [("a\n\tb\n", "a b")], [("a,b", "a , b")], [("zzz", "z")]
    )


@LOST_CHARACTERS.group("accents and other forms")
def forms(random: Random) -> Inputs:
    yield from _among_words(
        random,
        [("m\u00e1 m\u00e0", "ma ma")],
        [("vi\u1ec7t", "vi\u00eat")],
        [("caf\u00e9", "cafe\u0301")],
        [("cafe\u0301", "caf\u00e9")],
        [("10²", "102")],
        [("ﬁn\u200be", "fine")],
        [("x2", "x²")],
    )


@LOST_CHARACTERS.group("several texts")
def several_texts(random: Random) -> Inputs:
    yield from _among_words(
        random,
        [("Q", "q"), ("QQ", "qq")],
        [("a  b", "a b"), ("a,b", "a , b")],
        [("a.b", "a . b"), ("a   b", "a b"), ("X", "x")],
        [("Z", "z"), ("Z", "z"), ("ok", "ok")],
    )


@LOST_CHARACTERS.group("real round trips")
def real_round_trips(random: Random) -> Inputs:
    for name in ("bert", "t5", "gpt2"):
        tokenizer = load_tokenizer(name)
        texts = [passage(random, language) for language in ("eng", "vie", "yor")]
        yield ([(text, tokenizer.decode(tokenizer.encode(text))) for text in texts],)


def _subtract(round_trips: RoundTrips) -> dict[str, int]:
    return dict(sum((Counter(text) - Counter(back) for text, back in round_trips), Counter[str]()))


@LOST_CHARACTERS.mistake
def does_not_normalise(round_trips: RoundTrips) -> dict[str, int]:
    """A letter and its accent are counted as one character. Put both texts into NFD, so that the
    report names the accent, and two spellings of one letter are equal."""
    return _subtract(round_trips)


@LOST_CHARACTERS.mistake
def normalises_too_much(round_trips: RoundTrips) -> dict[str, int]:
    """The change from ² to 2 goes unnoticed, because NFKD makes the same change. Use NFD."""
    normalize = unicodedata.normalize
    return _subtract([(normalize("NFKD", a), normalize("NFKD", b)) for a, b in round_trips])


@LOST_CHARACTERS.mistake
def only_what_vanishes(round_trips: RoundTrips) -> dict[str, int]:
    """A character counts as lost only if none of it comes back. Four spaces that become one have
    lost three, so compare counts."""
    lost: Counter[str] = Counter()
    for text, decoded in round_trips:
        back = unicodedata.normalize("NFD", decoded)
        lost.update(c for c in unicodedata.normalize("NFD", text) if c not in back)
    return dict(lost)


@LOST_CHARACTERS.mistake
def pools_the_texts(round_trips: RoundTrips) -> dict[str, int]:
    """A character that one text gains hides the same character lost by another. Find each text's
    losses first, and then add them up."""
    texts = "".join(text for text, _ in round_trips)
    return lost_characters([(texts, "".join(decoded for _, decoded in round_trips))])


@LOST_CHARACTERS.mistake
def keeps_the_last_count(round_trips: RoundTrips) -> dict[str, int]:
    """When several texts lose a character, only the last count is kept. Add the counts."""
    return {c: count for pair in round_trips for c, count in lost_characters([pair]).items()}


@LOST_CHARACTERS.mistake
def ignores_whitespace(round_trips: RoundTrips) -> dict[str, int]:
    """Lost spaces and newlines are not reported. They carry meaning in code and in chats, so count
    them like any other character."""
    return {c: count for c, count in lost_characters(round_trips).items() if not c.isspace()}
