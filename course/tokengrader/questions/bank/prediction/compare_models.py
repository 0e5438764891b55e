"""Comparing models with different tokenizers."""

from random import Random

from tokengrader.questions import Draw, Kind, comparing, table
from tokengrader.questions.bank._inputs import NAMES

KIND = Kind.JUDGE
TEXT = """Three models with different tokenizers read the same text of 1,000 bytes. The loss is the
mean number of bits for a token.{table}"""


def draw(random: Random) -> Draw:
    lengths = sorted(random.sample(range(200, 1000, 50), 3))
    losses = sorted(random.sample(range(2, 10), 3), reverse=True)
    rows = dict(zip(NAMES, random.sample(list(zip(lengths, losses, strict=True)), 3), strict=True))
    measures = {
        "Model {} needs fewer bits per byte than {}": {
            name: length * loss / 1000 for name, (length, loss) in rows.items()
        },
        "Model {} reaches a lower perplexity than {}": {
            name: 2**loss for name, (_, loss) in rows.items()
        },
        "Model {} has fewer bytes per token than {}": {
            name: 1000 / length for name, (length, _) in rows.items()
        },
    }
    text = TEXT.format(
        table=table(["Model", "Tokens", "Loss"], [(n, *row) for n, row in rows.items()])
    )
    formulas = (
        "Bits per byte is tokens × loss / 1,000. The perplexity is 2 to the power of the loss, "
    )
    formulas += "and bytes per token is 1,000 / tokens."
    return comparing(random, text, measures, formulas, {"rows": rows})
