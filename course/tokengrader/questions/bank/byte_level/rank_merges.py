"""Merging by rank."""

from random import Random

from tokengrader.exercises.byte_level import MERGE_BY_RANK
from tokengrader.questions import Draw, Kind, Slip, code, require, table, tokens, wrong_answers
from tokengrader.questions.bank._inputs import alphabet, possible_merges, word

KIND = Kind.TRACE
TEXT = """Besides the single bytes, a tiktoken encoding has these pieces.{table}It joins the two
neighbours whose piece has the lowest rank, the leftmost of equals, and then looks again. Which
tokens does it make of the pre-token {word}?"""


def draw(random: Random) -> Draw:
    text = word(random, alphabet(random, 3), 8)
    pieces = [(a + b).encode() for a, b in possible_merges(random, text, 5)]

    def ranks_of(order: list[bytes]) -> dict[bytes, int]:
        return {piece: 300 + 10 * at for at, piece in enumerate(order)}

    ranks = ranks_of(pieces)
    key = MERGE_BY_RANK.reference(text.encode(), ranks)
    require(len(pieces) == 5 and len(key) in (4, 5) and text.encode() not in ranks)
    given = {"pre_token": text.encode(), "ranks": ranks}
    missed = [
        Slip(f"{code(piece)} can be made too.", ranks=ranks_of([p for p in pieces if p != piece]))
        for piece in pieces
    ]
    backwards = Slip("The lowest rank goes first, not the highest.", ranks=ranks_of(pieces[::-1]))
    steps = [MERGE_BY_RANK.reference(text.encode(), ranks_of(pieces[:n])) for n in range(1, 6)]
    rows = [(code(piece), ranks[piece]) for piece in sorted(pieces)]
    return Draw(
        TEXT.format(table=table(["Piece", "Rank"], rows), word=code(text)),
        key,
        wrong_answers(MERGE_BY_RANK, given, backwards, *missed),
        f"From the lowest rank up: {', then '.join(dict.fromkeys(map(tokens, steps)))}.",
        tokens,
        given,
    )
