"""Comparing tokenizers on a language."""

from random import Random

from tokengrader.questions import Draw, Kind, comparing, table
from tokengrader.questions.bank._inputs import NAMES

KIND = Kind.JUDGE
TEXT = """Three tokenizers encode the same passage in English and in {language}. Each belongs to a
model with its own price for a token.{table}"""


def draw(random: Random) -> Draw:
    language = random.choice(["Hindi", "Greek", "Thai", "Tamil", "Korean", "Amharic"])
    rows = {
        name: (random.choice([20, 30, 40, 50]), random.randrange(60, 300, 20), random.randint(1, 6))
        for name in NAMES
    }
    measures: dict[str, dict[str, float]] = {
        f"Tokenizer {{}} has a lower premium for {language} than {{}}": {
            name: other / english for name, (english, other, _) in rows.items()
        },
        f"Tokenizer {{}} gives a smaller bill for {language} than {{}}": {
            name: other * price for name, (_, other, price) in rows.items()
        },
        f"Tokenizer {{}} fills less of a window in {language} than {{}}": {
            name: other for name, (_, other, _) in rows.items()
        },
    }
    titles = ["Tokenizer", "English tokens", f"{language} tokens", "Price"]
    text = TEXT.format(
        language=language, table=table(titles, [(n, *row) for n, row in rows.items()])
    )
    formulas = (
        f"The premium is {language} tokens / English tokens. The bill is tokens × price, and "
    )
    formulas += "a window counts only the tokens."
    return comparing(random, text, measures, formulas, {"rows": rows})
