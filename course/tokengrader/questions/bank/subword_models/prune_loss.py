"""Which piece to prune."""

from itertools import product
from random import Random

from tokengrader.exercises.subword_models import PRUNE
from tokengrader.questions import Draw, Kind, Wrong, code, require, table
from tokengrader.questions.bank._inputs import alphabet

KIND = Kind.JUDGE
TEXT = """A Unigram model has these pieces. A score is the logarithm of a probability.{table}The
loss of a piece is its count, times the score that is lost when its two letters replace it. Pruning
removes the piece with the smallest loss. Which is that?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 3)
    pieces = sorted(random.sample([a + b for a, b in product(letters, repeat=2)], 4))
    scores = {letter: -random.randint(3, 6) for letter in letters}
    scores |= {piece: -random.randint(2, 5) for piece in pieces}
    counts = dict.fromkeys(letters, 1) | {piece: random.randint(2, 9) for piece in pieces}
    gaps = {piece: scores[piece] - scores[piece[0]] - scores[piece[1]] for piece in pieces}
    losses = sorted(counts[piece] * gaps[piece] for piece in pieces)
    require(losses[0] < losses[1])
    [key] = set(pieces) - set(PRUNE.reference(counts, scores, len(scores) - 1))
    # The rarest piece is the key only as often as a guess would be.
    require(counts[key] > min(counts[piece] for piece in pieces) or random.random() < 0.25)
    rows = [(code(p), scores[p], counts[p] if p in pieces else "") for p in scores]
    return Draw(
        TEXT.format(table=table(["Piece", "Score", "Count"], rows)),
        key,
        [Wrong(p, f"Its loss is {counts[p]} × {gaps[p]}, which is larger.") for p in pieces],
        f"Each use of it loses {gaps[key]}, so its loss is {counts[key]} × {gaps[key]} = "
        f"{losses[0]}.",
        code,
        {"scores": scores, "counts": counts},
    )
