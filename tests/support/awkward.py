"""Texts on which two tokenizers are likely to disagree."""

import unicodedata
from random import Random

from tokencourse import translation

FRAGMENTS = [
    *"\0\x01\x04\x1c\x1f\x7f\x85\xa0\xad\u180e\u2003\u200b\u200d\u2028\u202e\u3000\ufeff\ufffd",
    *(" ", "  ", "     ", "\n", "\n\n", "\r\n", "\r", "\t", "\v", "\f", " \n ", "\n  \n"),
    *("'s", "'S", "'ſ", "'ll", "'LL", "'Re", "’s", "don't", "I'M", "''", "'t'd"),
    *("1", "12", "1234567", "3.14", "1,000", "٣٤٥٦", "²", "½", "Ⅷ", "①②", "𝟙𝟚𝟛𝟜", "१२३४"),
    *("ΟΔΟΣ", "Σ", "İ", "ı", "ẞ", "ǅ", "ﬁ", "K", "Å", "e\u0301", "\u0301", "Vie\u0323\u0302t"),
    *("🍓", "👨‍👩‍👧", "🇧🇷", "👍🏽", "❤️", "🏴\U000e0067\U000e007f", "\U000f0001", "\uffff"),
    *("𠀀", "𠀀a𪜀", "\U0002b820", "豈", "中文", "한글", "\u1112\u1161\u11ab", "𞤀\U0001e944", "⹃"),
    *("<|endoftext|>", "<|endofprompt|>", "<|im_start|>", "<|im_end|>", "<|fim_prefix|>", "<|"),
    *("[CLS]", "[MASK]", "[mask]", "[UNK]", "##ing", "Ġ", "Ċ", "▁", "{{ 1 }}", "{% if %}", "$&"),
    *("__proto__", "constructor", "camelCaseURL", "snake_case", "a/b//\n", "\\n", '"', "`^|~"),
    *("the", " the", "strawberry", " SolidGoldMagikarp", "aaaaaaaaa", "x" * 101, "=" * 70, "..."),
]
LANGUAGES = ["Hindi", "Thai", "Arabic", "Hebrew", "Vietnamese", "Japanese", "Amharic", "Burmese"]


def awkward_texts(count, seed=0):
    """Each fragment alone, and then mixtures of fragments, real text and random characters."""
    random = Random(seed)
    articles = [article for name in LANGUAGES for article in translation(name).articles]

    def character():
        # Python 3.11 knows Unicode 14. The libraries need not agree on what came later.
        found = chr(random.randrange(0x20000))
        return character() if unicodedata.category(found) in ("Cn", "Cs") else found

    def part():
        article = random.choice(articles)
        start = random.randrange(len(article))
        kinds = [random.choice(FRAGMENTS), article[start : start + 20], character()]
        return random.choices(kinds, weights=[7, 1, 2])[0]

    mixtures = ["".join(part() for _ in range(random.randint(2, 12))) for _ in range(count)]
    return ["", *FRAGMENTS, *mixtures][:count]
