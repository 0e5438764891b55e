"""Recovering a merge from ranks."""

from random import Random

from tokengrader.exercises.shipping import RECOVER_MERGES
from tokengrader.questions import Draw, Kind, Wrong, code, require, table, tokens
from tokengrader.questions.bank._inputs import alphabet, possible_merges

KIND = Kind.TRACE
TEXT = """Besides the single bytes, a tiktoken encoding has these pieces.{table}To write it as a
list of merges, we merge the bytes of each piece by rank, the lowest first and the leftmost of
equals, until two tokens are left. Which merge makes {piece}?"""


def draw(random: Random) -> Draw:
    text = "".join(random.sample(alphabet(random, 6), 6))
    order = [a + b for a, b in possible_merges(random, text, 8) if a + b != text]
    ranks = {piece.encode(): 300 + 10 * at for at, piece in enumerate([*order, text])}
    merges = [pair for pair in RECOVER_MERGES.reference(ranks) if b"".join(pair) == text.encode()]
    require(len(order) == 8 and merges)
    splits = [(text[:at].encode(), text[at:].encode()) for at in range(1, 6)]
    possible = [pair for pair in splits if all(len(part) == 1 or part in ranks for part in pair)]
    require(len(possible) >= 2)  # so that looking up the two halves is not enough
    never_meet = "Both are pieces, but they never meet: a merge of lower rank takes their bytes."
    wrong = [
        Wrong(pair, never_meet if pair in possible else "One of these is not a piece.")
        for pair in splits
    ]
    pieces = sorted(ranks, key=ranks.__getitem__)
    return Draw(
        TEXT.format(
            table=table(["Piece", "Rank"], [(code(p), ranks[p]) for p in pieces]), piece=code(text)
        ),
        merges[0],
        wrong,
        "Start from the six bytes, and always make the piece of lowest rank. That leaves "
        f"{tokens(merges[0])}.",
        lambda pair: f"`{pair[0].decode()} + {pair[1].decode()}`",
        {"ranks": ranks, "piece": text.encode()},
    )
