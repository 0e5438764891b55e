"""WordPiece's longest match."""

from random import Random

from tokengrader.exercises.subword_models import ENCODE_WORDPIECE
from tokengrader.questions import Draw, Kind, Wrong, code, require, tokens
from tokengrader.questions.bank._inputs import alphabet, parts_of, segmentations, word

KIND = Kind.TRACE
TEXT = """A WordPiece vocabulary has every single letter, with and without `##`, and also {pieces}.
How does it split {word}?"""


def unmarked_match(text: str, vocabulary: list[str]) -> list[str]:
    """Longest match by somebody who takes a piece with `##` and one without for the same."""
    bare = [piece.removeprefix("##") for piece in vocabulary]
    return list(ENCODE_WORDPIECE.reference(text, [*bare, *("##" + piece for piece in bare)]))


def draw(random: Random) -> Draw:
    text = word(random, alphabet(random, 4), 8)
    require(len(parts_of(text)) >= 9)
    longer = [random.choice(["", "##", "##"]) + part for part in random.sample(parts_of(text), 7)]
    letters = [*text, *("##" + letter for letter in text)]
    key = ENCODE_WORDPIECE.reference(text, letters + longer)
    require(len(key) in (4, 5))
    ignoring_marks = unmarked_match(text, letters + longer)
    wrong = [
        Wrong(
            ignoring_marks,
            "A piece with `##` fits only inside a word, and one without only at its start.",
        )
    ]
    why = "At each step the longest piece that fits is taken, whatever comes after it."
    for first, *rest in segmentations(text, list(dict.fromkeys([*text, *parts_of(text)]))):
        other = [first, *("##" + piece for piece in rest)]
        if len(other) <= len(key) + 1 and set(other) <= {*letters, *longer}:
            wrong.append(Wrong(other, why))
        elif len(other) <= len(key) and len(missing := set(other) - {*letters, *longer}) == 1:
            wrong.append(Wrong(other, f"{code(missing.pop())} is not in the vocabulary."))
    return Draw(
        TEXT.format(pieces=", ".join(map(code, sorted(longer))), word=code(text)),
        key,
        wrong,
        "Take the longest piece without `##` that starts the word. Then keep taking the longest "
        "piece with `##` that fits.",
        tokens,
        {"word": text, "vocabulary": letters + longer},
    )
