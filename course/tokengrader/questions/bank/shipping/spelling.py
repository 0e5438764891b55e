"""The byte alphabet."""

from random import Random

from tokengrader.exercises.shipping import SPELL_BYTES
from tokengrader.questions import Draw, Kind, Slip, code, wrong_answers
from tokengrader.questions.bank._inputs import word

KIND = Kind.PREDICT
TEXT = """In GPT-2's `vocab.json`, every byte is written as one character. A space is `Ġ`, a newline
is `Ċ`, and an ASCII letter is itself. The bytes of {letter} are {values}, which are written as
`{spelled[0]}` and `{spelled[1]}`. How would the bytes of {text} be written?"""
LETTERS = "éñöüçåäãâ"  # whose bytes are spelled with characters that print clearly


def written(text: str, letter: str, space: str, newline: str) -> str:
    """Return the text with these spellings for a space, a newline and a non-ASCII letter."""
    characters = {" ": space, "\n": newline}
    return "".join(characters.get(c, c) if c.isascii() else letter for c in text)


def draw(random: Random) -> Draw:
    letter = random.choice(LETTERS)
    first, second = (word(random, "bdkmprst", length) for length in random.sample([1, 2, 3], 2))
    parts = [" ", first, letter, "\n", second, " "]
    text = "".join(random.sample(parts, 6))
    spelled = SPELL_BYTES.reference(letter.encode())
    wrong = wrong_answers(
        written,
        {"text": text, "letter": spelled, "space": "Ġ", "newline": "Ċ"},
        Slip(
            "The alphabet has a character for each byte, so this letter takes two.", letter=letter
        ),
        Slip("The bytes keep their order.", letter=spelled[::-1]),
        Slip("`Ġ` is the space, and `Ċ` is the newline.", space="Ċ", newline="Ġ"),
        Slip("A newline has a character of its own.", newline="Ġ"),
        Slip("`▁` is SentencePiece's marker. GPT-2's files write a space as `Ġ`.", space="▁"),
    )
    values = " and ".join(f"`{value:02x}`" for value in letter.encode())
    return Draw(
        TEXT.format(letter=code(letter), values=values, spelled=spelled, text=code(text))
        + " `\\n` is a newline.",
        SPELL_BYTES.reference(text.encode()),
        wrong,
        "Write the text as bytes, and then each byte as its character.",
        code,
        {"text": text},
    )
