"""A language's premium."""

from random import Random

import pandas as pd

from tokengrader.exercises.multilingual import PREMIUM_TABLE
from tokengrader.questions import Draw, Kind, Slip, decimal, table, wrong_answers

KIND = Kind.COMPUTE
TEXT = """Two tokenizers encode the same passage in three languages. The table gives the numbers of
tokens.{table}What is the premium of {language} under tokenizer {name}?"""
LANGUAGES = ["Hindi", "Greek", "Thai", "Tamil", "Korean", "Amharic", "Finnish"]


def ratio(count: int, baseline: int, is_upside_down: bool, taken_off: int) -> float:
    """Return the premium, `count` over `baseline`. The other arguments are for slips."""
    return (baseline / count if is_upside_down else count / baseline) - taken_off


def draw(random: Random) -> Draw:
    language, other = random.sample(LANGUAGES, 2)
    rows = {each: random.sample(range(60, 400, 10), 2) for each in sorted([language, other])}
    rows = {"English": random.sample([20, 25, 40, 50], 2)} | rows
    counts = pd.DataFrame(rows, index=["X", "Y"]).T
    at = random.randrange(2)
    count, baseline = rows[language][at], rows["English"][at]
    wrong = wrong_answers(
        ratio,
        {"count": count, "baseline": baseline, "is_upside_down": False, "taken_off": 0},
        Slip("Use English's count under the same tokenizer.", baseline=rows["English"][1 - at]),
        Slip("This is the count under the other tokenizer.", count=rows[language][1 - at]),
        Slip(f"This is the count of {other}.", count=rows[other][at]),
        Slip("A premium is the whole ratio, not only the extra.", taken_off=1),
        Slip("English's count goes below the line.", is_upside_down=True),
    )
    lines = [(each, *row) for each, row in rows.items()]
    return Draw(
        TEXT.format(table=table(["Language", "X", "Y"], lines), language=language, name="XY"[at]),
        float(PREMIUM_TABLE.reference(counts, "English").loc[language, "XY"[at]]),
        [each for each in wrong if each.answer > 0],
        f"Divide its tokens by English's under the same tokenizer: {count} / {baseline}.",
        decimal,
        {"rows": rows, "language": language, "column": at},
    )
