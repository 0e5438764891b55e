"""What a vocabulary costs."""

from random import Random

from tokengrader.questions import Draw, Kind, comparing, table
from tokengrader.questions.bank._inputs import NAMES

KIND = Kind.JUDGE
TEXT = """Three models have the same number of layers and heads, and read the same text. Each has
its own tokenizer and its own width. The key-value cache is in proportion to the width.{table}"""


def draw(random: Random) -> Draw:
    sizes = sorted(random.sample(range(10, 100, 10), 3))
    lengths = sorted(random.sample(range(20, 100, 10), 3), reverse=True)
    widths = [random.randrange(100, 1000, 100) for _ in NAMES]
    rows = dict(
        zip(NAMES, random.sample(list(zip(sizes, lengths, widths, strict=True)), 3), strict=True)
    )
    measures = {
        "Model {} has fewer numbers in its table than {}": {
            name: 1000 * size * width for name, (size, _, width) in rows.items()
        },
        "Model {} needs less memory for its cache than {}": {
            name: length * width for name, (_, length, width) in rows.items()
        },
        "Model {} multiplies less to get its scores than {}": {
            name: length**2 * width for name, (_, length, width) in rows.items()
        },
    }
    lines = [(name, f"{size},000", length, width) for name, (size, length, width) in rows.items()]
    text = TEXT.format(table=table(["Model", "Pieces", "Tokens in the text", "Width"], lines))
    formulas = "The table has pieces × width numbers. The cache grows as tokens × width, and the "
    formulas += "attention scores take tokens² × width multiplications."
    return comparing(random, text, measures, formulas, {"rows": rows})
