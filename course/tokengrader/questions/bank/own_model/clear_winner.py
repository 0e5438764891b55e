"""A gap that survives the seeds."""

from itertools import permutations
from random import Random

from tokengrader.exercises.own_model.reference import unbeaten
from tokengrader.questions import Draw, Kind, Wrong, numbers, require, table
from tokengrader.questions.bank._inputs import NAMES

KIND = Kind.JUDGE
TEXT = """Models with three tokenizers are trained at equal compute, each with three seeds. The
table gives the tokens in a held-out text of 1,000 bytes, and each run's loss on it, in bits per
token.{table}One tokenizer beats another if all its runs have fewer bits per byte than all of the
other's. Which claim is true?"""


def draw(random: Random) -> Draw:
    lengths = random.sample([200, 250, 400, 500], 3)
    rows = {}
    for name, length in zip(NAMES, lengths, strict=True):
        lowest = random.randrange(160, 240, 10)
        hundredths = random.sample(range(lowest, lowest + 50, 10), 3)
        rows[name] = length, [10 * each / length for each in hundredths]
    scores = {
        name: [round(n * loss / 1000, 2) for loss in losses] for name, (n, losses) in rows.items()
    }
    require(all(min(scores[a]) != max(scores[b]) for a, b in permutations(NAMES, 2)))
    wins = [
        (a, b)
        for a, b in permutations(NAMES, 2)
        if b not in unbeaten({n: scores[n] for n in (a, b)})
    ]
    require(wins)

    def ranges(*names: str) -> str:
        spans = (f"{name} has {min(scores[name]):g} to {max(scores[name]):g}" for name in names)
        return f"In bits per byte, {', and '.join(spans)}."

    key = random.choice(wins)
    lines = [(name, length, numbers(losses)) for name, (length, losses) in rows.items()]
    return Draw(
        TEXT.format(table=table(["Tokenizer", "Tokens", "Losses"], lines)),
        key,
        [Wrong(pair, ranges(*pair)) for pair in permutations(NAMES, 2) if pair not in wins],
        f"Multiply each loss by tokens / 1,000. {ranges(*key)}",
        lambda pair: "{} beats {}.".format(*pair),
        {"rows": rows},
    )
