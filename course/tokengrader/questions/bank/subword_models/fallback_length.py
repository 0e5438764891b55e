"""The cost of byte fallback."""

from random import Random

from tokengrader.exercises.subword_models import BYTE_FALLBACK
from tokengrader.questions import Draw, Kind, Wrong, code, require, tokens, whole

KIND = Kind.COMPUTE
TEXT = """A SentencePiece model with byte fallback splits a text into {tokens}. Of these, its
vocabulary has only {known}. In UTF-8, a Greek letter takes 2 bytes, a Chinese character 3 and an
emoji 4. How many tokens does the text become?"""
SCRIPTS = ["βγδθλπσω", "人权自由平等世界", "🙂🚀🌍🎈"]


def draw(random: Random) -> Draw:
    characters = [random.choice(script) for script in [*SCRIPTS, *random.choices(SCRIPTS, k=3)]]
    parts = [random.choice(["▁the", "▁and", "▁for"]), *random.sample(characters, 6)]
    require(len(set(parts)) == 7)
    known = [parts[0], *random.sample(parts[1:], 2)]
    sizes = [1 if part in known else len(part.encode()) for part in parts]
    key = len(BYTE_FALLBACK.reference(parts, known))
    spelled_too = [len(part.encode()) - 1 for part in known]
    wrong = [
        Wrong(7, "That is the length with `<unk>`. Byte fallback takes a token for each byte."),
        Wrong(key - 3, "The three known pieces are tokens too."),
        Wrong(3 + 2 * 4, "The unknown characters do not all take 2 bytes."),
        Wrong(3 + 3 * 4, "The unknown characters do not all take 3 bytes."),
        Wrong(3 + 4 * 4, "The unknown characters do not all take 4 bytes."),
        Wrong(key + 4, "The bytes replace the unknown token. They do not follow one."),
        Wrong(key + sum(spelled_too[1:]), "A character that the vocabulary has is one token."),
        Wrong(key + 3, f"{code(parts[0])} is one piece, not four characters."),
    ]
    return Draw(
        TEXT.format(tokens=tokens(parts), known=", ".join(map(code, known))),
        key,
        wrong,
        f"A known piece is one token, and any other is its bytes: {' + '.join(map(str, sizes))}.",
        whole,
        {"parts": parts, "known": known},
    )
