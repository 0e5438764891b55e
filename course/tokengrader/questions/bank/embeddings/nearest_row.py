"""The nearest neighbour."""

import math
from random import Random

import numpy as np

from tokengrader.exercises.embeddings import (
    COSINE_SIMILARITIES,
    NEIGHBOURS,
)
from tokengrader.questions import (
    Draw,
    Kind,
    Wrong,
    code,
    decimal,
    numbers,
    require,
    table,
    wrong_answers,
)

KIND = Kind.JUDGE
TEXT = """An embedding table has these rows.{table}By cosine similarity, which piece is the nearest
to {piece}?"""
PIECES = ["red", "sun", "map", "cup", "oak", "ink", "fog", "jam"]


def draw(random: Random) -> Draw:
    pieces = random.sample(PIECES, 5)
    rows = np.array([[random.randint(-3, 9), random.randint(-3, 9)] for _ in pieces])
    require(np.abs(rows).sum(axis=1).min() >= 2)
    cosines = COSINE_SIMILARITIES.reference(rows, rows[0])
    key, second = NEIGHBOURS.reference(rows, 0, 2)
    require(math.acos(min(cosines[second], 1)) - math.acos(min(cosines[key], 1)) > math.radians(15))
    given = {"table": rows, "id": 0, "count": 1}
    wrong = wrong_answers(NEIGHBOURS, given, part=lambda ids: pieces[ids[0]])
    wrong = [each for each in wrong if each.answer != pieces[0]]
    require(len({each.answer for each in wrong} - {pieces[key]}) >= 2)  # a shortcut fails here
    wrong += [
        Wrong(pieces[at], f"Its cosine is only {decimal(cosines[at])}.") for at in range(1, 5)
    ]
    lines = [(code(piece), numbers(row)) for piece, row in zip(pieces, rows, strict=True)]
    return Draw(
        TEXT.format(table=table(["Piece", "Row"], lines), piece=code(pieces[0])),
        pieces[key],
        wrong,
        f"Sketch the rows as arrows. Only the angle counts, and the smallest has the cosine "
        f"{decimal(cosines[key])}.",
        code,
        {"rows": dict(zip(pieces, rows, strict=True)), "piece": pieces[0]},
    )
