"""Decoding a stream."""

from itertools import accumulate, pairwise
from random import Random

from tokengrader.exercises.byte_level import DECODE_STREAM
from tokengrader.questions import Draw, Kind, Slip, code, numbers, require, wrong_answers

KIND = Kind.TRACE
TEXT = """A model writes {text} as four tokens. In UTF-8 an English letter takes 1 byte, a Greek
letter 2, and a Chinese character 3. The tokens are {sizes} bytes long. After each token, a stream
shows the characters that are now complete. How many new characters does it show each time?"""
SCRIPTS = ["abdehkmn", "βγδθλπσω", "人权自由平等世界"]


def new_characters(widths: list[int], sizes: list[int], shown_at: str) -> list[int]:
    """Count the characters that appear after each token.

    `widths` are the characters' bytes and `sizes` the tokens'. `shown_at` can name a wrong rule.
    """
    ends, seen, counts = list(accumulate(widths)), 0, []
    for so_far in accumulate(sizes):
        complete = sum(end <= so_far for end in ends)
        if so_far not in ends and shown_at == "first byte":
            complete += 1
        elif so_far not in ends and shown_at == "clean end":
            complete = seen
        counts.append(complete - seen)
        seen = complete
    return counts


def draw(random: Random) -> Draw:
    text = "".join(random.choice(script) for script in random.sample(SCRIPTS * 2, 6))
    data, widths = text.encode(), [len(character.encode()) for character in text]
    places = [0, *sorted(random.sample(range(1, len(data)), 3)), len(data)]
    pieces = [data[start:end] for start, end in pairwise(places)]
    sizes = [len(piece) for piece in pieces]
    require(len(set(places[1:-1]) - set(accumulate(widths))) == 2 and len(set(pieces)) == 4)
    shown = DECODE_STREAM.reference(range(4), {piece: at for at, piece in enumerate(pieces)})[:-1]
    wrong = wrong_answers(
        new_characters,
        {"widths": widths, "sizes": sizes, "shown_at": "last byte"},
        Slip("A character is shown when its last byte has come.", shown_at="first byte"),
        Slip("Finished characters do not wait for an unfinished one.", shown_at="clean end"),
        Slip("The characters differ in their number of bytes.", widths=[2] * 6),
        Slip(
            "Greek takes 2 bytes, and English 1.", widths=[w if w == 3 else 3 - w for w in widths]
        ),
    )
    return Draw(
        TEXT.format(text=code(text), sizes="{}, {}, {} and {}".format(*sizes)),
        [len(part) for part in shown],
        wrong,
        f"The characters end after {numbers(accumulate(widths))} bytes, and the tokens after "
        f"{numbers(places[1:])}. Count the characters that end within each token.",
        numbers,
        {"text": text, "sizes": sizes},
    )
