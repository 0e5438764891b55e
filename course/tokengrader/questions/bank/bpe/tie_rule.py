"""Breaking a tie."""

from random import Random

from tokengrader.exercises.bpe import BEST_PAIR
from tokengrader.questions import Draw, Kind, Wrong, code, require, table, wrong_answers
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.TRACE
TEXT = """BPE must choose among these pairs.{table}It follows the course's rule: the highest count,
then the shortest merged piece, then the merged piece that is first in the alphabet. Which pair
does it merge?"""


def draw(random: Random) -> Draw:
    letters, top = alphabet(random, 4), random.randint(4, 9)
    size = random.randint(3, 4)
    sizes = [size, size, size, size + 1, size + 1, size - 1, size - 1]
    pieces = [word(random, letters, each) for each in sizes]
    require(len(set(pieces)) == len(pieces))
    places = [random.randrange(1, each) for each in sizes]
    pairs = [(piece[:at], piece[at:]) for piece, at in zip(pieces, places, strict=True)]
    tied, rarer = pairs[:5], pairs[5:]
    counts = {pair: top - random.randint(1, 2) for pair in rarer} | dict.fromkeys(tied, top)
    counts = dict(random.sample(list(counts.items()), len(counts)))
    key = BEST_PAIR.reference(counts)
    wrong = wrong_answers(BEST_PAIR, {"counts": counts})
    why = "A shorter merged piece, or an earlier one of its length, has the same count."
    wrong += [Wrong(pair, why) for pair in tied]
    wrong += [Wrong(pair, "The count comes first, and this one is lower.") for pair in rarer]
    rows = [(f"`{a} + {b}`", count) for (a, b), count in counts.items()]
    return Draw(
        TEXT.format(table=table(["Pair", "Count"], rows)),
        key,
        wrong,
        f"Five pairs have the count {top}. Their shortest merged pieces are "
        f"{', '.join(map(code, pieces[:3]))}, and the alphabet decides among those.",
        lambda pair: f"`{pair[0]} + {pair[1]}`",
        {"counts": counts},
    )
