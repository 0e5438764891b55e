"""GPT-2's pre-tokens."""

from random import Random

import regex

from tokengrader.exercises.byte_level import PRE_SPLIT
from tokengrader.exercises.byte_level.reference import GPT2_PATTERN
from tokengrader.questions import Draw, Kind, Slip, code, tokens, whole, wrong_answers

KIND = Kind.PREDICT
TEXT = """GPT-2's pattern makes a pre-token of each of these: an ending such as `'s` or `'ll`; a run
of letters; a run of digits; a run of punctuation. A run takes one space in front of it, if there is
one. How many pre-tokens does {text} have?"""
STARTS = ["we'll", "she's", "they'll", "it's", "he'll", "you'll", "that's", "who's"]
WORDS = ["need", "buy", "take", "see", "use", "try"]
MARKS = ["", "", "?!", "...", "!!", ",", ")."]


def pre_tokens(text: str, ending: str, space: str, runs: tuple[str, ...], marks: str) -> list[str]:
    """Split a text by a pattern made of these parts, which a slip can replace."""
    choices = [ending, *(space + run for run in (*runs, marks)), r"\S", " "]
    return regex.findall("|".join(choices), text)


def draw(random: Random) -> Draw:
    number = random.randint(1000, 9999)
    model = random.choice([f"{number}", f"B{number}", f"{number}km", f"X{number}v2"])
    parts = [random.choice(STARTS), random.choice(WORDS), model, random.choice(STARTS + WORDS)]
    text = " ".join(part + random.choice(MARKS) for part in parts)
    pieces = PRE_SPLIT.reference(text, GPT2_PATTERN)
    letters, marks = r"\p{L}+", r"[^\s\w]+"
    wrong = wrong_answers(
        pre_tokens,
        {
            "text": text,
            "ending": "'s|'ll",
            "space": " ?",
            "runs": (letters, r"\d+"),
            "marks": marks,
        },
        Slip("The ending is one pre-token, with its apostrophe.", ending="'"),
        Slip("The ending is split from the word before it.", ending=r" ?\w+'\w+"),
        Slip("A space belongs to the run that follows it.", space=""),
        Slip(
            "Punctuation is split from the word before it.", runs=(letters + r"[^\s\w']*", r"\d+")
        ),
        Slip("Letters and digits never share a pre-token.", runs=(r"\w+",)),
        Slip("GPT-2 keeps a run of digits whole, however long.", runs=(letters, r"\d{1,3}")),
        Slip("A run of punctuation stays together.", marks=r"[^\s\w]"),
        Slip("Punctuation is split from the digits before it.", runs=(letters, r"\d\S*")),
        part=len,
    )
    return Draw(
        TEXT.format(text=code(text)),
        len(pieces),
        wrong,
        f"They are {tokens(pieces)}.",
        whole,
        {"text": text},
    )
