"""Unigram's best segmentation."""

from random import Random

from tokengrader.exercises.subword_models import VITERBI
from tokengrader.questions import Draw, Kind, Wrong, code, require, table, tokens, wrong_answers
from tokengrader.questions.bank._inputs import alphabet, parts_of, segmentations, word

KIND = Kind.TRACE
TEXT = """A Unigram model has these pieces. A score is the logarithm of a probability.{table}Which
segmentation of {word} does it choose?"""


def draw(random: Random) -> Draw:
    text = word(random, alphabet(random, 3), 6)
    require(len(parts_of(text)) >= 6 and len(set(text)) == 3)
    scores = {letter: -random.randint(2, 5) for letter in sorted(set(text))}
    for part in sorted(random.sample(parts_of(text), 4)):  # as likely to lose as to win
        scores[part] = sum(scores[letter] for letter in part) + random.choice([-2, -1, 1, 2, 3])
    totals = {
        tuple(each): sum(scores[p] for p in each) for each in segmentations(text, list(scores))
    }
    key = tuple(VITERBI.reference(text, scores))
    require(list(totals.values()).count(totals[key]) == 1)
    wrong = [
        Wrong(tuple(answer), why)
        for answer, why in wrong_answers(VITERBI, {"text": text, "scores": scores})
        if tuple(answer) in totals
    ]
    wrong += [
        Wrong(each, f"Its scores add up to {total}, which is lower.")
        for each, total in totals.items()
    ]
    return Draw(
        TEXT.format(
            table=table(["Piece", *map(code, scores)], [["Score", *scores.values()]]),
            word=code(text),
        ),
        key,
        wrong,
        f"Add up the scores of each segmentation. The highest total is {totals[key]}.",
        tokens,
        {"text": text, "scores": scores},
    )
