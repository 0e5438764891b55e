"""The explorer's figures, measured as chapter 8 measures them."""

import math
import unicodedata
from collections import Counter
from typing import NamedTuple

from tokencourse.data.udhr import translation
from tokencourse.tokenizer import load_tokenizer

LOSSY_ABOVE = 0.01  # the share of characters that do not come back
COPIES = 1_000


class Count(NamedTuple):
    """The whole Declaration, in one language under one tokenizer."""

    tokens: int
    lost_share: float
    premium: float

    @property
    def is_lossy(self) -> bool:
        return self.lost_share > LOSSY_ABOVE

    @property
    def cents(self) -> float:
        """What all the copies cost at a dollar for a million tokens."""
        return self.tokens * COPIES / 10_000

    def cost(self, price: float) -> float:
        """Return what all the copies cost in dollars, at `price` for a million tokens.

        Half a cent is rounded up, as the explorer's script rounds it.
        """
        return math.floor(self.cents * price + 0.5) / 100


def articles(language: str) -> list[str]:
    """Return the Declaration's articles in this language, in NFC."""
    return [unicodedata.normalize("NFC", text) for text in translation(language).articles]


def survey(name: str, languages: list[str]) -> dict[str, Count]:
    """Return the count of each language under the tokenizer called `name`."""
    tokenizer = load_tokenizer(name)
    ids = {x: tokenizer.encode("\n".join(articles(x))) for x in ["English", *languages]}
    counts = {}
    for language in languages:
        tokens = len(ids[language])
        sent = _characters("\n".join(articles(language)))
        lost = sent - _characters(tokenizer.decode(ids[language]))
        counts[language] = Count(tokens, lost.total() / sent.total(), tokens / len(ids["English"]))
    return counts


def _characters(text: str) -> Counter[str]:
    """Count the characters, with accents apart from their letters. Case and spacing may change."""
    return Counter("".join(unicodedata.normalize("NFKD", text).casefold().split()))
