"""Packing documents."""

from random import Random

from tokengrader.exercises.special_tokens import PACK_DOCUMENTS
from tokengrader.questions import Draw, Kind, Slip, Wrong, numbers, require, wrong_answers

KIND = Kind.TRACE
TEXT = """Three documents have the ids {documents}. Each gets the start token 1 before it and the
end token 2 after it. They are joined, and split into blocks of {size}. What is the third block?"""


def draw(random: Random) -> Draw:
    ids = iter(random.sample(range(10, 100), 21))
    documents = [[next(ids) for _ in range(length)] for length in random.choices(range(1, 8), k=3)]
    size = random.choice([4, 5])
    given = {"documents": documents, "size": size, "start": 1, "end": 2}
    blocks = PACK_DOCUMENTS.reference(*given.values())
    require(len(blocks) >= 4 and 11 <= sum(map(len, documents)) <= 13)
    first, second, third = documents
    wrong = wrong_answers(
        PACK_DOCUMENTS,
        given,
        Slip("Each document also gets a start token.", start=-1),
        Slip("Each document also gets an end token.", end=-1),
        Slip("The second document has its own start token.", documents=[first + second, third]),
        part=lambda found: found[2],
    )
    stream = [each for block in blocks for each in block]
    wrong += [
        Wrong(stream[2 * size - 1 :][:size], "The second block is one id short here."),
        Wrong(stream[2 * size + 1 :][:size], "The second block is one id too long here."),
        Wrong(blocks[1], "This is the second block."),
        Wrong(blocks[3], "This is the fourth."),
    ]
    return Draw(
        TEXT.format(documents=", ".join(map(numbers, documents)), size=size),
        blocks[2],
        [each for each in wrong if len(each.answer) == size],
        f"The blocks are {', '.join(map(numbers, blocks))}.",
        numbers,
        {"documents": documents, "size": size},
    )
