"""Truncating a pair for BERT."""

from random import Random

from tokengrader.exercises.special_tokens import BERT_PAIR
from tokengrader.questions import Draw, Kind, Slip, require, wrong_answers

KIND = Kind.TRACE
TEXT = """BERT frames two texts as `[CLS] first [SEP] second [SEP]`. Up to and including the first
`[SEP]`, the type id is 0, and after it 1. The first text has {first} tokens and the second has
{second}. The whole row may have {limit}, so tokens are removed one at a time from whichever text is
longer at that moment. How many tokens of each type does the row have?"""


def type_counts(
    first: int, second: int, room: int, only: str, zeros: int, ones: int
) -> tuple[int, int]:
    """Count the tokens of type 0 and of type 1, after two texts are cut to fit `room`.

    `zeros` and `ones` are the special tokens of each type.
    """
    while first + second > room:
        if only == "second" or (not only and second > first):
            second -= 1
        else:
            first -= 1
    if min(first, second) < 1:
        raise ValueError("a text has vanished")
    return first + zeros, second + ones


def draw(random: Random) -> Draw:
    first, second = random.randint(5, 30), random.randint(5, 30)
    limit = first + second + 3 - random.randint(4, 9)
    room = limit - 3
    require(first != second and (room % 2 == 0 or room > 2 * min(first, second)))  # no last tie
    types = BERT_PAIR.reference([7] * first, [7] * second, limit)[1]
    wrong = wrong_answers(
        type_counts,
        {"first": first, "second": second, "room": room, "only": "", "zeros": 2, "ones": 1},
        Slip("The first `[SEP]` closes the first text, so its type is 0.", zeros=1, ones=2),
        Slip("The longer text loses tokens, whichever it is.", only="second"),
        Slip("The longer text loses tokens, whichever it is.", only="first"),
        Slip("Both `[SEP]` tokens and `[CLS]` count towards the limit.", room=room + 1, ones=0),
        Slip("The last `[SEP]` has the type 1.", zeros=3, ones=0),
    )
    key = types.count(0), types.count(1)
    return Draw(
        TEXT.format(first=first, second=second, limit=limit),
        key,
        wrong,
        f"The special tokens leave room for {room}. The texts keep {key[0] - 2} and {key[1] - 1}. "
        "Add `[CLS]` and `[SEP]` to the first, and `[SEP]` to the second.",
        lambda counts: "{} of type 0, and {} of type 1".format(*counts),
        {"first": first, "second": second, "limit": limit},
    )
