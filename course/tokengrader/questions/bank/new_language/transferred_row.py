"""The row of a new piece."""

from random import Random

import numpy as np

from tokengrader.exercises.byte_level.reference import merge_by_rank
from tokengrader.exercises.new_language import TRANSFER_ROWS
from tokengrader.questions import (
    Draw,
    Kind,
    Wrong,
    code,
    decimal,
    numbers,
    table,
    tokens,
    wrong_answers,
)
from tokengrader.questions.bank._inputs import alphabet, parts_of, segmentations

KIND = Kind.COMPUTE
TEXT = """An old tokenizer merges by rank, the lowest first, and its table has one column.{table}The
new piece {piece} starts as the mean of the rows of the tokens that the old tokenizer makes of it.
What is that mean?"""


def draw(random: Random) -> Draw:
    text = "".join(random.sample(alphabet(random, 4), 4))
    pieces = [*sorted(text), *random.sample(parts_of(text, 2, 2), 3)]
    old = {piece.encode(): rank for rank, piece in enumerate(pieces)}
    rows = dict(zip(pieces, random.sample(range(-9, 30), 7), strict=True))
    column = np.array([[value] for value in rows.values()], dtype=float)
    given = {"table": column, "old": old, "new": {text.encode(): 0}}
    key = float(TRANSFER_ROWS.reference(*given.values())[0, 0])
    wrong = wrong_answers(TRANSFER_ROWS, given, part=lambda found: float(found[0, 0]))
    made = [token.decode() for token in merge_by_rank(text.encode(), old)]
    for each in segmentations(text, pieces):
        why = f"The old tokenizer does not make {tokens(each)}: follow the ranks."
        wrong.append(Wrong(sum(rows[piece] for piece in each) / len(each), why))
    wrong.append(Wrong(key * len(made), "That is the sum of the rows. Take their mean."))
    wrong.append(Wrong(key * len(made) / 4, "Divide by the number of tokens, not of bytes."))
    lines = [["Rank", *range(7)], ["Row", *rows.values()]]
    return Draw(
        TEXT.format(table=table(["Piece", *map(code, pieces)], lines), piece=code(text)),
        key,
        wrong,
        f"The old tokens are {tokens(made)}, whose rows are "
        f"{numbers(rows[piece] for piece in made)}.",
        decimal,
        {"rows": rows, "piece": text},
    )
