"""What fits in the window."""

from itertools import accumulate
from random import Random

from tokengrader.exercises.multilingual import PASSAGES_THAT_FIT
from tokengrader.questions import Draw, Kind, Slip, Wrong, numbers, require, whole, wrong_answers

KIND = Kind.TRACE
TEXT = """In English, a document's passages have {lengths} tokens. It is translated into a language
with a premium of {premium}. The window holds {window} tokens, of which {reserved} are kept for the
reply. Passages go in whole and in order, until one does not fit. How many tokens go in?"""


def tokens_in(lengths: list[int], premium: int, window: int, reserved: int, more: int) -> int:
    """Count the tokens of the translated passages that fit, and of `more` passages after them."""
    translated = [premium * length for length in lengths]
    return sum(translated[: PASSAGES_THAT_FIT.reference(translated, window, reserved) + more])


def draw(random: Random) -> Draw:
    lengths, premium = [random.randrange(10, 70, 5) for _ in range(7)], random.randint(2, 4)
    window, reserved = random.randrange(400, 900, 100), random.randrange(100, 250, 50)
    given = {"lengths": lengths, "premium": premium, "window": window, "reserved": reserved}
    translated = [premium * length for length in lengths]
    count = PASSAGES_THAT_FIT.reference(translated, window, reserved)
    require(count in (3, 4))
    wrong = wrong_answers(
        tokens_in,
        given | {"more": 0},
        Slip("The reserved tokens come out of the window first.", reserved=0),
        Slip("The premium makes every passage longer.", premium=1),
        Slip("The passage that goes past the end stays out.", more=1),
        Slip("One more passage still fits.", more=-1),
        Slip("The reply's tokens are already in that language.", reserved=reserved * premium),
    )
    wrong.append(Wrong(window - reserved, "Only whole passages go in."))
    wrong.append(Wrong(sum(lengths[:count]), "Count the tokens of the translation."))
    return Draw(
        TEXT.format(**given | {"lengths": numbers(lengths)}),
        sum(translated[:count]),
        [each for each in wrong if each.answer],
        f"There is room for {window - reserved}. The translated passages add up to "
        f"{numbers(accumulate(translated[: count + 1]))}, so {count} of them fit.",
        whole,
        given,
    )
