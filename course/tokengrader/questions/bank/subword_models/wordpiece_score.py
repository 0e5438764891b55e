"""WordPiece's first merge."""

from collections import Counter
from itertools import pairwise
from random import Random

from tokengrader.exercises.subword_models import PAIR_SCORES
from tokengrader.questions import Draw, Kind, Wrong, require, table, tokens
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.TRACE
TEXT = """WordPiece trains on these words, whose symbols are shown.{table}It merges the pair with
the highest score: the count of the pair, divided by the product of its two symbols' counts. `a` and
`##a` are different symbols. Which pair does it merge?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 3)
    spellings = [word(random, letters, 3) for _ in range(3)]
    symbols = [(each[0], *("##" + letter for letter in each[1:])) for each in spellings]
    words = dict(zip(symbols, random.sample(range(1, 7), 3), strict=True))  # fewer if two are equal
    scores = PAIR_SCORES.reference(words)
    require(len(words) == 3 and len(scores) == 5)
    key, second = sorted(scores, key=scores.get, reverse=True)[:2]
    require(scores[key] > 1.1 * scores[second])
    pairs = Counter(pair for each, n in words.items() for pair in list(pairwise(each)) * n)
    counts = Counter(symbol for each, n in words.items() for symbol in each * n)

    def fraction(pair: tuple[str, str]) -> str:
        return f"{pairs[pair]} / ({counts[pair[0]]} × {counts[pair[1]]})"

    rows = [(tokens(each), count) for each, count in words.items()]
    return Draw(
        TEXT.format(table=table(["Word", "Frequency"], rows)),
        key,
        [Wrong(pair, f"Its score is only {fraction(pair)}.") for pair in scores],
        f"Weight each count by the word's frequency. The highest score is {fraction(key)}.",
        lambda pair: f"`{pair[0]} + {pair[1]}`",
        {"words": words},
    )
