"""Streaming up to a stop string."""

from itertools import accumulate, product
from random import Random

from tokengrader.exercises.chat_training import STREAM_UNTIL
from tokengrader.questions import Draw, Kind, Wrong, code, numbers, require, tokens, wrong_answers
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.TRACE
TEXT = """A server streams a reply, with the stop string {stop}. After each token it sends all that
it can, but holds back the longest end of the text that is the beginning of the stop string. The
first tokens are {pieces}. How many characters does it send after each of them?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 3)
    stop = word(random, letters, 4)
    pieces = [word(random, letters, length) for length in random.sample([1, 2, 2, 3], 4)]
    require(stop not in "".join(pieces))
    given = {"pieces": [*pieces, "."], "stops": [stop]}  # the reply goes on
    sent = [len(chunk) for chunk in STREAM_UNTIL.reference(*given.values())[:4]]
    held = [a - b for a, b in zip(accumulate(map(len, pieces)), accumulate(sent), strict=True)]
    require(max(held) >= 2 and sum(map(bool, held)) in (2, 3))
    wrong = wrong_answers(STREAM_UNTIL, given, part=lambda found: [len(each) for each in found[:4]])
    wrong = [each for each in wrong if len(each.answer) == 4]
    for at, change in product(range(4), [1, -1]):
        other = [*sent, 0]
        other[at], other[at + 1] = other[at] - change, other[at + 1] + change
        if min(other[:4]) >= 0 and held[at] + change >= 0:
            wrong.append(Wrong(other[:4], f"After token {at + 1}, it holds {held[at]}."))
    return Draw(
        TEXT.format(stop=code(stop), pieces=tokens(pieces)),
        sent,
        wrong,
        f"After each token, it holds this many characters: {numbers(held)}. It sends the rest.",
        numbers,
        {"pieces": pieces, "stop": stop},
    )
