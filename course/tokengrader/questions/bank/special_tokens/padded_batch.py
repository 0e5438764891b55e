"""The mask of a padded batch."""

from random import Random

from tokengrader.exercises.special_tokens import PAD_BATCH
from tokengrader.questions import Draw, Kind, Slip, numbers, require, wrong_answers
from tokengrader.questions.bank._inputs import some_ids

KIND = Kind.TRACE
TEXT = """The sequences {sequences} are padded on the {side} to one length, with the id {pad_id}.
In the attention mask, 1 marks a real token. What is the mask?"""


def show(mask: list[list[int]]) -> str:
    return f"`{mask}`"


def mask_of(
    rows: list[list[int]], pad_id: int, side: str, by_id: bool, real: int, extra: int
) -> list[list[int]]:
    """Return the attention mask of the padded rows. The last three arguments are for slips."""
    width = max(map(len, rows))
    rows = [(row + [0] * extra)[:width] for row in rows]
    padded, mask = PAD_BATCH.reference(rows, pad_id, side)
    if by_id:
        mask = [[int(each != pad_id) for each in row] for row in padded]
    return [[real if each else 1 - real for each in row] for row in mask]


def draw(random: Random) -> Draw:
    rows = [some_ids(random, length) for length in [*random.sample([1, 2, 3, 4], 2), 5]]
    random.shuffle(rows)
    pad_id, (side, other) = random.randint(1, 9), random.sample(["left", "right"], 2)
    require(sum(row.count(pad_id) for row in rows) == 1)
    [row] = [row for row in rows if pad_id in row]
    wrong = wrong_answers(
        mask_of,
        {"rows": rows, "pad_id": pad_id, "side": side, "by_id": False, "real": 1, "extra": 0},
        Slip(
            f"A real token can have the id {pad_id}. The mask comes from the lengths.", by_id=True
        ),
        Slip(f"The padding goes on the {side}.", side=other),
        Slip("1 marks a real token, and 0 marks padding.", real=0),
        Slip("The padding next to the text is padding too, and not an end token.", extra=1),
    )
    return Draw(
        TEXT.format(sequences=", ".join(map(numbers, rows)), side=side, pad_id=pad_id),
        PAD_BATCH.reference(rows, pad_id, side)[1],
        wrong,
        f"Each row has a 1 for each id that it came with, and zeros on the {side}. The {pad_id} in "
        f"{numbers(row)} is a real token.",
        show,
        {"rows": rows, "side": side},
    )
