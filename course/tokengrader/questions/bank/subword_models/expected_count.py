"""An expected count."""

import math
from random import Random

from tokengrader.exercises.subword_models import (
    EXPECTED_COUNTS,
)
from tokengrader.questions import (
    Draw,
    Kind,
    Wrong,
    code,
    decimal,
    table,
    tokens,
)
from tokengrader.questions.bank._inputs import (
    alphabet,
    parts_of,
    segmentations,
)

KIND = Kind.COMPUTE
TEXT = """A Unigram model gives these probabilities to the pieces that fit the word
{word}.{table}The word occurs {frequency} times. What is the expected count of {piece}?"""


def draw(random: Random) -> Draw:
    text = "".join(random.sample(alphabet(random, 3), 3))
    probabilities = {letter: random.choice([0.1, 0.2, 0.3]) for letter in text}
    probabilities |= {part: random.randint(1, 5) / 100 for part in parts_of(text, 2, 2)}
    frequency, piece = (
        random.randint(3, 9),
        random.choice([text[0], text[2], *parts_of(text, 2, 2)]),
    )
    paths = segmentations(text, list(probabilities))
    chances = [math.prod(probabilities[part] for part in path) for path in paths]
    using = [chance for chance, path in zip(chances, paths, strict=True) if piece in path]
    key = EXPECTED_COUNTS.reference({text: frequency}, probabilities)[piece]
    share = sum(using) / sum(chances)
    wrong = [
        Wrong(frequency * len(using) / 3, "The segmentations are not equally likely."),
        Wrong(share, "This is for one occurrence. Multiply by the word's frequency."),
        Wrong(frequency - key, "This is the share of the segmentations that lack the piece."),
        Wrong(frequency * probabilities[piece], "The piece's own probability is not its share."),
        Wrong(float(frequency), "Not every segmentation uses the piece."),
    ]
    for path, chance in zip(paths, chances, strict=True):
        if piece not in path and (rest := sum(chances) - chance) > sum(using) + 1e-9:
            why = f"The total must include {tokens(path)}."
            wrong.append(Wrong(frequency * sum(using) / rest, why))
        elif piece in path:
            why = f"Divide by the total of all segmentations, {tokens(path)} included."
            wrong.append(Wrong(frequency * sum(using) / (sum(chances) - chance), why))
    listed = ", ".join(f"{tokens(p)} has {c:.3g}" for p, c in zip(paths, chances, strict=True))
    pieces = table(["Piece", *map(code, probabilities)], [["Probability", *probabilities.values()]])
    return Draw(
        TEXT.format(word=code(text), table=pieces, frequency=frequency, piece=code(piece)),
        key,
        [each for each in wrong if abs(each.answer - key) > 0.1],
        f"Multiply along each segmentation: {listed}. The count is {frequency} × {sum(using):.3g} "
        f"/ {sum(chances):.3g}.",
        decimal,
        {"word": text, "frequency": frequency, "probabilities": probabilities, "piece": piece},
    )
