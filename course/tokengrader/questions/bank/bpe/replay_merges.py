"""Encoding a word."""

from random import Random

from tokengrader.exercises.bpe import ENCODE_WORD
from tokengrader.questions import Draw, Kind, Slip, code, require, tokens, wrong_answers
from tokengrader.questions.bank._inputs import alphabet, possible_merges, word

KIND = Kind.TRACE
TEXT = """A BPE tokenizer learned these merges, in this order: {merges}. A merge joins every
occurrence of its pair, from left to right. Starting from single letters, how does the tokenizer
split {word}?"""


def draw(random: Random) -> Draw:
    text = word(random, alphabet(random, 3), random.randint(7, 10))
    merges = possible_merges(random, text, 5)
    steps = [ENCODE_WORD.reference(tuple(text), merges[:count]) for count in range(6)]
    require(len(merges) == 5 and len(set(steps)) == 4)  # three merges apply, and two do not
    given = {"word": tuple(text), "merges": merges}
    skips = [
        Slip(f"The merge `{a} + {b}` applies at its turn.", merges=merges[:at] + merges[at + 1 :])
        for at, (a, b) in enumerate(merges)
        if steps[at] != steps[at + 1]
    ]
    backwards = Slip(
        "The merges apply in the order in which they were learned.", merges=merges[::-1]
    )
    wrong = wrong_answers(ENCODE_WORD, given, backwards, *skips)
    return Draw(
        TEXT.format(merges=", ".join(f"`{a} + {b}`" for a, b in merges), word=code(text)),
        steps[-1],
        wrong,
        f"Replay the merges in order: {', then '.join(map(tokens, dict.fromkeys(steps)))}.",
        tokens,
        given,
    )
