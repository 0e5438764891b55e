"""The gradient of a lookup."""

from random import Random

import numpy as np

from tokengrader.exercises.embeddings import LOOKUP_GRADIENT
from tokengrader.questions import Draw, Kind, Wrong, numbers, table, wrong_answers

KIND = Kind.TRACE
TEXT = """A text is looked up in an embedding table of width 2. Training finds the gradient of the
loss for each token's vector.{table}What is the gradient for row {row} of the table?"""


def draw(random: Random) -> Draw:
    row, *others = random.sample(range(5), 3)
    ids = random.sample([row, row, row, *others], 5)
    upstream = np.array([[random.randint(-5, 6) for _ in range(2)] for _ in ids])
    uses = [at for at, each in enumerate(ids) if each == row]
    key = LOOKUP_GRADIENT.reference(np.array(ids), upstream, 5)[row]
    given = {"ids": np.array(ids), "upstream": upstream, "rows": 5}
    known = wrong_answers(LOOKUP_GRADIENT, given, part=lambda gradient: gradient[row])
    wrong = [each for each in known if all(each.answer == each.answer.round())]
    wrong += [
        Wrong(upstream[row], f"This is the gradient at position {row}, not of the id {row}."),
        Wrong(upstream.sum(axis=0), "Only the tokens that use this row add to it."),
        Wrong(-key, "This is the direction in which the row moves. The gradient is its opposite."),
        *(
            Wrong(key - upstream[at], f"The use at position {at} adds its share too.")
            for at in uses
        ),
        *(Wrong(upstream[at], "Every use of the row adds its share.") for at in uses),
    ]
    lines = [(at, each, numbers(upstream[at])) for at, each in enumerate(ids)]
    return Draw(
        TEXT.format(table=table(["Position", "Id", "Gradient"], lines), row=row),
        key,
        wrong,
        f"Add the gradients of the row's uses: {' + '.join(numbers(upstream[at]) for at in uses)}.",
        numbers,
        {"ids": ids, "upstream": upstream, "row": row},
    )
