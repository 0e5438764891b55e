"""Overlapping windows."""

from random import Random

from tokengrader.exercises.shipping import OVERLAPPING_WINDOWS
from tokengrader.questions import Draw, Kind, Slip, wrong_answers

KIND = Kind.TRACE
TEXT = """A text has the ids 0, 1, 2, and so on up to 199. It is split into windows of at most
{length} tokens, each with a `[CLS]` and a `[SEP]`. The stride is {stride}: as in Hugging Face's
libraries, that is how many of the text's ids two neighbouring windows share. Which ids does window
number {number} hold, if the first window is number 1?"""


def span(room: int, stride: int, is_step: bool, before: int) -> tuple[int, int]:
    """Return the first and last index of the window that has `before` windows before it."""
    start = before * (stride if is_step else room - stride)
    return start, start + room - 1


def draw(random: Random) -> Draw:
    length, stride, number = random.randint(14, 32), random.randint(3, 8), random.randint(3, 5)
    window = OVERLAPPING_WINDOWS.reference(list(range(200)), length, stride, -1, -1)[number - 1]
    wrong = wrong_answers(
        span,
        {"room": length - 2, "stride": stride, "is_step": False, "before": number - 1},
        Slip("The two special tokens count towards the length.", room=length),
        Slip("The stride is the overlap, not the step.", is_step=True),
        Slip("Neighbouring windows overlap.", stride=0),
        Slip("The first window has made no step.", before=number),
    )
    return Draw(
        TEXT.format(length=length, stride=stride, number=number),
        (window[1], window[-2]),
        wrong,
        f"A window has room for {length - 2} ids, so each starts {length - 2 - stride} after "
        "the one "
        f"before. This one has made {number - 1} such steps.",
        lambda ids: "{} to {}".format(*ids),
        {"length": length, "stride": stride, "number": number},
    )
