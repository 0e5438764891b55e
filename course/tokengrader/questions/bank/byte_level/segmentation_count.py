"""How many segmentations a text has."""

from random import Random

from tokengrader.questions import Draw, Kind, Wrong, code, numbers, require, whole
from tokengrader.questions.bank._inputs import alphabet, parts_of, segmentations, word

KIND = Kind.COMPUTE
TEXT = """A vocabulary has every single byte, and also {pieces}. How many different sequences of
tokens decode to {text}?"""


def draw(random: Random) -> Draw:
    text = word(random, alphabet(random, 3), 6)
    require(len(parts_of(text)) >= 6)
    pieces = sorted(random.sample(parts_of(text), 4))

    def count(longer: list[str], start: int = 0) -> int:
        return len(segmentations(text[start:], [*sorted(set(text)), *longer]))

    key = count(pieces)
    require(7 <= key <= 16)
    places = sum(text.startswith(piece, at) for piece in pieces for at in range(6))
    wrong = [
        Wrong(key - 1, "The sequence of single bytes counts too."),
        Wrong(2**5, "That many would need every stretch of the text to be a piece."),
        Wrong(2**places, "Pieces that overlap cannot be used together."),
        Wrong(places + 1, "A sequence can use several of the longer pieces."),
    ]
    for piece in parts_of(text):
        if piece in pieces:
            others = [each for each in pieces if each != piece]
            wrong.append(Wrong(count(others), f"The sequences that use {code(piece)} count too."))
        else:
            wrong.append(Wrong(count([*pieces, piece]), f"{code(piece)} is not a piece."))
    from_the_end = [count(pieces, start) for start in reversed(range(6))]
    return Draw(
        TEXT.format(pieces=", ".join(map(code, pieces)), text=code(text)),
        key,
        wrong,
        "Work from the end. The ways from a position are the sum of the ways after each piece that "
        f"fits there. For the last 1 to 6 bytes, that gives {numbers(from_the_end)}.",
        whole,
        {"text": text, "pieces": pieces},
    )
