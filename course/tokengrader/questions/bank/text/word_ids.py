"""Ids from a word vocabulary."""

from random import Random

from tokengrader.exercises.text import ENCODE, WORD_VOCABULARY
from tokengrader.questions import Draw, Kind, Slip, numbers, tokens, wrong_answers

KIND = Kind.TRACE
TEXT = """A word vocabulary has 4 pieces. `<unk>` has id 0. The most frequent training words follow,
from id 1, and words of equal frequency go in alphabetical order. The training text is:

{training}

What are the ids of this text?

{words}"""
WORDS = ["ant", "bee", "cat", "dog", "elk", "fox", "hen", "owl", "pig", "yak"]


def draw(random: Random) -> Draw:
    kinds = random.sample(WORDS, 5)
    training = random.sample(kinds, 9, counts=[3, 2, 2, 1, 1])
    words = random.sample(kinds, 5)
    given = {"training": training, "size": 4}

    def ids_by(vocabulary: dict[str, int]) -> list[int]:
        return [vocabulary.get(each, 0) for each in words]

    vocabulary = WORD_VOCABULARY.reference(training, 4)
    wrong = wrong_answers(
        WORD_VOCABULARY,
        given,
        Slip("Frequency comes before the alphabet.", training=kinds),
        part=ids_by,
    )
    return Draw(
        TEXT.format(training=" ".join(training), words=" ".join(words)),
        ENCODE.reference(words, vocabulary),
        wrong,
        f"The vocabulary, from id 0, is {tokens(vocabulary)}. Any other word gets 0.",
        numbers,
        {"training": training, "words": words},
    )
