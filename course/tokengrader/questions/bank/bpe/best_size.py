"""Choosing a vocabulary size."""

from random import Random

from tokengrader.questions import Draw, Kind, comparing, table
from tokengrader.questions.bank._inputs import NAMES

KIND = Kind.JUDGE
TEXT = """Three BPE tokenizers are trained on different texts, and tried on one held-out text. A
vocabulary holds `<unk>`, the characters, and a piece for each merge. Take a tokenizer's total cost
to be the held-out tokens plus 2 for each merge.{table}"""


def draw(random: Random) -> Draw:
    merges = sorted(random.sample(range(100, 1000, 50), 3))
    lengths = sorted(random.sample(range(1000, 3000, 100), 3), reverse=True)
    characters = [random.randrange(50, 900, 50) for _ in NAMES]
    lines = random.sample(list(zip(characters, merges, lengths, strict=True)), 3)
    rows = dict(zip(NAMES, lines, strict=True))
    measures: dict[str, dict[str, float]] = {
        "Tokenizer {} has a smaller vocabulary size than {}": {
            name: 1 + row[0] + row[1] for name, row in rows.items()
        },
        "Tokenizer {} comes to a lower total cost than {}": {
            name: row[2] + 2 * row[1] for name, row in rows.items()
        },
        "Tokenizer {} packs fewer bytes into a token than {}": {
            name: 1 / row[2] for name, row in rows.items()
        },
    }
    titles = ["Tokenizer", "Characters", "Merges", "Held-out tokens"]
    text = TEXT.format(table=table(titles, [(name, *row) for name, row in rows.items()]))
    formulas = "The size is 1 + characters + merges, and the total cost is tokens + 2 × "
    formulas += "merges. On one text, bytes per token is in proportion to 1 / tokens."
    return comparing(random, text, measures, formulas, {"rows": rows})
