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
    shapes = [(1, 2), (2, 1), (2, 2), (1, 1), (1, 2), (2, 2), (1, 1)]
    longer = random.randint(0, 2)  # so that the shortest piece has no usual length
    shapes = [(a + longer, b) if a > b else (a, b + longer) for a, b in shapes]
    pairs = [(word(random, letters, a), word(random, letters, b)) for a, b in shapes]
    require(len({a + b for a, b in pairs}) == len(pairs))
    random.shuffle(pairs)
    tied = random.sample(pairs, 5)
    counts = {pair: top if pair in tied else top - random.randint(1, 2) for pair in pairs}
    key = BEST_PAIR.reference(counts)
    shortest = ["".join(pair) for pair in tied if len("".join(pair)) == len("".join(key))]
    require(len(shortest) == 2)  # so that every part of the rule is needed
    wrong = wrong_answers(BEST_PAIR, {"counts": counts})
    why = "A shorter merged piece, or an earlier one of its length, has the same count."
    wrong += [Wrong(pair, why) for pair in tied]
    rarer = min((pair for pair in pairs if pair not in tied), key=lambda pair: len("".join(pair)))
    wrong.append(Wrong(rarer, "The count comes first, and this one is lower."))
    rows = [(f"`{a} + {b}`", count) for (a, b), count in counts.items()]
    return Draw(
        TEXT.format(table=table(["Pair", "Count"], rows)),
        key,
        wrong,
        f"Five pairs have the count {top}. Their shortest merged pieces are {code(shortest[0])} "
        f"and {code(shortest[1])}, and the alphabet decides between those.",
        lambda pair: f"`{pair[0]} + {pair[1]}`",
        {"counts": counts},
    )
