"""A bug in decoding."""

from random import Random

from tokengrader.exercises.byte_level import DECODE
from tokengrader.exercises.byte_level.decode import decodes_token_by_token
from tokengrader.questions import Draw, Kind, debugging

KIND = Kind.DEBUG
LETTERS = "éñüçøßπλжд"  # of two bytes each


def decode(tokens: list[bytes]) -> str:
    """The tokens' text. A character that is not ASCII takes two bytes here."""
    text = ""
    for token in tokens:
        text += token.decode("utf-8", errors="replace")
    return text


def draw(random: Random) -> Draw:
    def new_input() -> tuple[list[bytes]]:
        characters = random.sample([*random.sample(LETTERS, 2), *random.sample("ghkmnpst", 2)], 4)
        data = "".join(characters).encode()
        first, second = sorted(random.sample(range(1, len(data)), 2))
        return ([data[:first], data[first:second], data[second:]],)

    def right(pieces: list[bytes]) -> str:
        ranks = {piece: at for at, piece in enumerate(pieces)}
        return str(DECODE.reference([ranks[piece] for piece in pieces], ranks))

    return debugging(decode, right, new_input, decodes_token_by_token)
