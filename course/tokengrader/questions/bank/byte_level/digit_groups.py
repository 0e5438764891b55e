"""How cl100k_base splits numbers."""

from random import Random

import regex

from tokencourse import load_tokenizer
from tokengrader.questions import Draw, Kind, Slip, code, tokens, wrong_answers
from tokengrader.questions.bank._inputs import word

KIND = Kind.PREDICT
TEXT = """The pattern of cl100k_base takes digits at most three at a time, from the left, and a
space never joins a digit. Each such group is one piece, and so is any other character here. Which
tokens does it make of {text}?"""


def split(text: str, digits: str, space: str, point: str) -> list[str]:
    return regex.findall(f"{space}{point}{digits}|.", text)


def draw(random: Random) -> Draw:
    first = word(random, "123456789", random.choice([4, 5]))
    text = f"{first}.{word(random, '123456789', 9 - len(first))} {random.randint(1000, 9999)}"
    wrong = wrong_answers(
        split,
        {"text": text, "digits": r"\d{1,3}", "space": "", "point": ""},
        Slip("The groups start at the left, not at the right.", digits=r"\d{1,3}(?=(?:\d{3})*\b)"),
        Slip("A group takes three digits if there are three.", digits=r"\d{1,2}"),
        Slip("A group has at most three digits.", digits=r"\d{1,4}"),
        Slip("The space stays apart from the digits.", space=" ?"),
        Slip("The point stays apart from the digits.", point=r"\.?"),
    )
    return Draw(
        TEXT.format(text=code(text)),
        [bytes(piece).decode() for piece in load_tokenizer("cl100k_base").pieces(text)],
        wrong,
        "Start each run of digits afresh. Take three from the left, and then what remains.",
        tokens,
        {"text": text},
    )
