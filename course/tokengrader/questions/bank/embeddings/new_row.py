"""The row of a new token."""

from random import Random

import numpy as np

from tokengrader.exercises.embeddings import ADD_TOKEN
from tokengrader.questions import Draw, Kind, Slip, numbers, table, wrong_answers

KIND = Kind.COMPUTE
TEXT = """An embedding table has these rows.{table}A new token is added for a word that used to have
the ids {ids}. It starts as the mean of the vectors that the model saw for that word. What is its
row?"""


def draw(random: Random) -> Draw:
    rows = np.array([[2 * random.randint(-4, 9) for _ in range(2)] for _ in range(5)], dtype=float)
    twice, *once = random.sample(range(1, 5), 3)
    ids = random.sample([twice, twice, *once], 4)
    given = {"table": rows, "ids": ids}
    wrong = wrong_answers(
        ADD_TOKEN,
        given,
        Slip("Ids count from 0.", ids=[each - 1 for each in ids]),
        Slip("Every old token counts, not only the first and the last.", ids=[ids[0], ids[-1]]),
        Slip("Every old token counts, not only the last.", ids=ids[-1:]),
        Slip("Only the word's own ids count, not the whole table.", ids=list(range(5))),
        part=lambda result: result[0][-1].round(1),
    )
    key = ADD_TOKEN.reference(rows, ids)[0][-1]
    return Draw(
        TEXT.format(
            table=table(["Id", *range(5)], [["Row", *map(numbers, rows)]]), ids=numbers(ids)
        ),
        key,
        wrong,
        f"The four vectors add up to {numbers(4 * key)}, with row {twice} twice. Divide by 4.",
        lambda row: f"`[{row[0] + 0:.1f}, {row[1] + 0:.1f}]`",
        given,
    )
