"""How cl100k_base splits numbers."""

from random import Random

import regex

from tokencourse import load_tokenizer
from tokengrader.questions import Draw, Kind, Slip, Wrong, code, require, tokens, wrong_answers
from tokengrader.questions.bank._inputs import word

KIND = Kind.PREDICT
TEXT = """The pattern of cl100k_base takes digits at most three at a time, from the left, and a
space never joins a digit. Each such group is one token, and so is any other character here. What is
token number {number} of {text}, if the first is number 1?"""


def split(text: str, digits: str, space: str, point: str) -> list[str]:
    """Split a text by a pattern made of these parts, which a slip can replace."""
    return regex.findall(f"{space}{point}{digits}|.", text)


def draw(random: Random) -> Draw:
    runs = [word(random, "123456789", length) for length in random.sample([4, 5, 6, 7], 3)]
    text, at = "{}.{} {}".format(*runs), random.randint(3, 7)
    pieces = load_tokenizer("cl100k_base").pieces(text)
    require(pieces[at].isdigit())
    wrong = wrong_answers(
        split,
        {"text": text, "digits": r"\d{1,3}", "space": "", "point": ""},
        Slip("The groups start at the left, not at the right.", digits=r"\d{1,3}(?=(?:\d{3})*\b)"),
        Slip("A group takes three digits if there are three.", digits=r"\d{1,2}"),
        Slip("The space stays apart from the digits.", space=" ?"),
        Slip("The point stays apart from the digits.", point=r"\.?"),
        part=lambda found: found[at].encode(),
    )
    wrong += [Wrong(piece, f"That is token number {n}.") for n, piece in enumerate(pieces, 1)]
    return Draw(
        TEXT.format(text=code(text), number=at + 1),
        pieces[at],
        [each for each in wrong if each.answer.isdigit()],
        f"Start each run of digits afresh, and take three at a time: {tokens(pieces)}.",
        code,
        {"text": text, "at": at},
    )
