"""A bug in counting the fewest tokens."""

from random import Random

from tokengrader.exercises.new_language import REPORT_CARD
from tokengrader.exercises.new_language.report_card import takes_the_longest_piece
from tokengrader.questions import Draw, Kind, debugging
from tokengrader.questions.bank._inputs import alphabet, parts_of

KIND = Kind.DEBUG


def fewest(text: str, pieces: list[str]) -> int:
    """The fewest tokens that spell the text. Every single letter is a piece too."""
    count = 0
    while text:
        fitting = [piece for piece in pieces if text.startswith(piece)]
        text = text[max(map(len, fitting), default=1) :]
        count += 1
    return count


def draw(random: Random) -> Draw:
    def new_input() -> tuple[str, list[str]]:
        text = "".join(random.sample(alphabet(random, 6), 6))
        return text, sorted(
            random.sample(parts_of(text, 2, 2), 2) + random.sample(parts_of(text, 3, 3), 1)
        )

    def right(text: str, pieces: list[str]) -> int:
        vocabulary = [piece.encode() for piece in [*text, *pieces]]
        return int(REPORT_CARD.reference(vocabulary, {"it": [text]})["it"])

    return debugging(fewest, right, new_input, takes_the_longest_piece)
