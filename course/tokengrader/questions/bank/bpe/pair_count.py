"""The count of one pair."""

from itertools import pairwise
from random import Random

from tokengrader.exercises.bpe import COUNT_PAIRS
from tokengrader.questions import Draw, Kind, Wrong, code, require, table, whole, wrong_answers
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.COMPUTE
TEXT = """BPE counts the pairs of neighbouring letters in this corpus. Every position counts, also
where pairs overlap.{table}What count does `{left} + {right}` get?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 2)
    words = {tuple(word(random, letters, 6)): count for count in random.sample(range(2, 10), 3)}
    pair = left, right = random.choice(letters), random.choice(letters)
    places = [list(pairwise(each)).count(pair) for each in words]
    require(len(words) == 3 and min(places) >= 1 and 4 <= sum(places) <= 7)
    key = COUNT_PAIRS.reference(words)[pair]
    wrong = wrong_answers(COUNT_PAIRS, {"words": words}, part=lambda counts: counts[pair])
    for each, count in words.items():
        shown = code("".join(each))
        wrong.append(Wrong(key - count, f"One occurrence in {shown} is missed."))
        wrong.append(Wrong(key + count, f"One occurrence too many is counted in {shown}."))
    rows = [(code("".join(each)), count) for each, count in words.items()]
    terms = (f"{found} × {count}" for found, count in zip(places, words.values(), strict=True))
    return Draw(
        TEXT.format(table=table(["Word", "Frequency"], rows), left=left, right=right),
        key,
        wrong,
        "For each word, take the places that hold the pair times its frequency: "
        f"{' + '.join(terms)}.",
        whole,
        {"words": words, "pair": pair},
    )
