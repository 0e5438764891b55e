"""Packing documents."""

from random import Random

from tokengrader.exercises.special_tokens import PACK_DOCUMENTS
from tokengrader.questions import Draw, Kind, Slip, wrong_answers

KIND = Kind.TRACE
TEXT = """Four documents have {}, {}, {} and {} ids. Each gets a start token before it and an end
token after it. They are joined, and split into blocks of {size}. Where is the fourth document's
first id, after its start token? Blocks and places count from 1."""


def place_of(lengths: list[int], size: int, start: int, end: int, own: int) -> tuple[int, int]:
    """Return the block, and the place in it, of a token of the fourth document, counted from 1."""
    block, place = divmod(sum(lengths[:3]) + 3 * (start + end) + start + own, size)
    return block + 1, place + 1


def draw(random: Random) -> Draw:
    lengths, size = random.sample(range(11, 60), 4), random.choice([12, 16, 20, 24])
    documents = [[10 + number] * length for number, length in enumerate(lengths)]
    blocks = PACK_DOCUMENTS.reference(documents, size, 1, 2)

    def first_of_the_fourth(found: list[list[int]]) -> tuple[int, int]:
        return min((at, block.index(13) + 1) for at, block in enumerate(found, 1) if 13 in block)

    given = {"documents": documents, "size": size, "start": 1, "end": 2}
    wrong = wrong_answers(PACK_DOCUMENTS, given, part=first_of_the_fourth)
    wrong += wrong_answers(
        place_of,
        {"lengths": lengths, "size": size, "start": 1, "end": 1, "own": 0},
        Slip("Each document also gets a start token.", start=0),
        Slip("Each document also gets an end token.", end=0),
        Slip("The start token is not one of the document's ids.", own=-1),
        Slip("The fourth document's end token comes after it.", own=1),
        Slip("Each document gets only one end token.", end=2),
        Slip("The full blocks before it are one fewer than its block's number.", own=size),
        Slip("It is in the block after the last full one.", own=-size),
    )
    before = sum(lengths[:3]) + 7
    return Draw(
        TEXT.format(*lengths, size=size),
        first_of_the_fourth(blocks),
        [each for each in wrong if each.answer[0] >= 1],
        f"Before it stand {sum(lengths[:3])} ids and 7 special tokens: {before} = "
        f"{before // size} × "
        f"{size} + {before % size}.",
        lambda found: "Block {}, place {}".format(*found),
        {"lengths": lengths, "size": size},
    )
