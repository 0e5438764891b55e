"""Pruning leaves."""

from itertools import permutations
from random import Random

from tokengrader.exercises.new_language import PRUNE_LEAVES
from tokengrader.questions import Draw, Kind, Wrong, code, require, table
from tokengrader.questions.bank._inputs import alphabet

KIND = Kind.TRACE
TEXT = """A vocabulary has these merged pieces.{table}A leaf is a piece that no remaining merge
needs. Pruning removes the leaf with the fewest uses, and adds its uses to each of its two parts.
Which pieces go first and second?"""


def draw(random: Random) -> Draw:
    a, b, c, d = random.sample(alphabet(random, 4), 4)
    pairs = [(a, b), (c, d), (b, c), (a + b, c), (random.choice([c + d, b + c]), a), (d, a)]
    merges = [(left.encode(), right.encode()) for left, right in pairs]
    pieces = [left + right for left, right in merges]
    uses = dict(zip(pieces, random.sample(range(1, 20), 6), strict=True))

    def removed(count: int) -> set[bytes]:
        return set(pieces) - {
            b"".join(pair) for pair in PRUNE_LEAVES.reference(merges, uses, count)
        }

    [first], [second] = removed(1), removed(2) - removed(1)
    after = uses | {
        part: uses[part] + uses[first] for part in merges[pieces.index(first)] if part in uses
    }
    require(len(set(after.values())) == 6)  # no ties
    require([first, second] != sorted(pieces, key=uses.__getitem__)[:2])
    needed = {part for pair in merges for part in pair}
    wrong = []
    for one, other in permutations(sorted(pieces, key=uses.__getitem__)[:5], 2):
        why = (
            f"Once {code(first)} has gone and its uses are passed on, {code(second)} is the "
            "least used leaf."
        )
        if one != first:
            why = f"{code(one)} is " + (
                "not yet a leaf." if one in needed else "not the least used leaf."
            )
        wrong.append(Wrong((one, other), why))
    rows = [
        (code(p), f"`{left} + {right}`", uses[p])
        for p, (left, right) in zip(pieces, pairs, strict=True)
    ]
    leaves = ", ".join(code(piece) for piece in pieces if piece not in needed)
    return Draw(
        TEXT.format(table=table(["Piece", "Merge", "Uses"], rows)),
        (first, second),
        wrong,
        f"The leaves are {leaves}, of which {code(first)} has the fewest uses. After it has gone, "
        f"the least used leaf is {code(second)}, with {after[second]}.",
        lambda answer: f"{code(answer[0])}, then {code(answer[1])}",
        {"merges": merges, "uses": uses},
    )
