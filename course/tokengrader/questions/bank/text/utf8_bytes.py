"""A character in UTF-8."""

from random import Random

from tokengrader.exercises.exercise import advice_of
from tokengrader.exercises.text import UTF8_BITS
from tokengrader.exercises.text.utf8_bits import lowest_bits_first
from tokengrader.questions import Draw, Kind, Slip, code, wrong_answers

KIND = Kind.TRACE
TEXT = """The code point of {character} is `{digits}` in binary. UTF-8 writes it in three bytes.
Which are they?"""
WORKING = """The pattern for three bytes is `1110xxxx 10xxxxxx 10xxxxxx`. Split the 16 digits into
4, 6 and 6, and fill the places from the left."""


def spelled(digits: str, first: str, later: str, is_reversed: bool, start: int) -> list[str]:
    """Return 16 bits as three UTF-8 bytes, with the prefixes `first` and `later`."""
    digits = digits[start:] + digits[:start]
    rest = [later + digits[4:10], later + digits[10:]]
    return [first + digits[:4], *(rest[::-1] if is_reversed else rest)]


def draw(random: Random) -> Draw:
    code_point = random.randrange(0x4E00, 0x9FA0)
    digits = f"{code_point:016b}"
    wrong = wrong_answers(
        spelled,
        {"digits": digits, "first": "1110", "later": "10", "is_reversed": False, "start": 0},
        Slip(advice_of(lowest_bits_first), is_reversed=True),
        Slip("A byte that continues a character starts with `10`.", later="11"),
        Slip("A first byte that starts with `110` announces two bytes, not three.", first="1100"),
        Slip("The first byte takes the first four digits, not the last four.", start=12),
    )
    return Draw(
        TEXT.format(character=code(chr(code_point)), digits=digits),
        [prefix + payload for prefix, payload in UTF8_BITS.reference(code_point)],
        wrong,
        WORKING,
        lambda answer: f"`{' '.join(answer)}`",
        {"character": chr(code_point)},
    )
