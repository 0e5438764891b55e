"""An unreachable piece."""

from random import Random

from tokengrader.exercises.byte_level.reference import merge_by_rank
from tokengrader.exercises.new_language import UNREACHABLE_PIECES
from tokengrader.questions import Draw, Kind, Wrong, code, require, table, tokens
from tokengrader.questions.bank._inputs import alphabet

KIND = Kind.JUDGE
TEXT = """Besides the single bytes, a vocabulary has these pieces.{table}Its encoder starts from
bytes, and always joins the two neighbours whose piece has the lowest rank. Which piece does it not
make, even from that piece's own bytes?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 5)
    longest = ["".join(random.sample(letters, 4)) for _ in range(4)]
    halves = [half for piece in longest for half in (piece[:2], piece[2:])]
    order = list(dict.fromkeys(random.sample(halves, 8)))
    require(len(order) == 6 and len(set(longest)) == 4)
    ranks = {piece.encode(): 300 + 10 * at for at, piece in enumerate(order + longest)}
    unreachable = UNREACHABLE_PIECES.reference(ranks)
    require(len(unreachable) == 1)
    [key] = unreachable
    rows = [["Rank", *ranks.values()]]
    return Draw(
        TEXT.format(table=table(["Piece", *map(code, ranks)], rows)),
        key,
        [Wrong(p.encode(), f"It is made from {tokens([p[:2], p[2:]])}.") for p in longest],
        "Both of its halves are pieces, but the pair in its middle has a lower rank than either. "
        f"Merging stops at {tokens(merge_by_rank(key, ranks))}.",
        code,
        {"ranks": ranks},
    )
