"""Inputs and targets."""

from random import Random

from tokengrader.exercises.prediction import PREDICTION_WINDOWS
from tokengrader.questions import Draw, Kind, Slip, numbers, wrong_answers

KIND = Kind.TRACE
TEXT = """A text has the ids {ids}. The start token 0 goes before it, so that every id of the text
is a target exactly once. A target's input is the id before it. The targets are split into windows
of {length}. What are the inputs and the targets of the second window?"""


def second_window(
    ids: list[int], length: int, shift: int, lag: int, first: int | None
) -> tuple[list[int], list[int]]:
    """Return the inputs and targets of the second window. Inputs are `lag` behind targets."""
    start = length + shift
    inputs = ids[start - lag : start - lag + length]
    return [inputs[0] if first is None else first, *inputs[1:]], ids[start : start + length]


def draw(random: Random) -> Draw:
    ids, length = random.sample(range(11, 99), 11), random.choice([3, 4])
    wrong = wrong_answers(
        second_window,
        {"ids": ids, "length": length, "shift": 0, "lag": 1, "first": None},
        Slip("The text's first id is a target too, after the start token.", shift=1),
        Slip("The start token is never a target.", shift=-1),
        Slip("Each input is the token before its target.", lag=0),
        Slip("The input comes before the target, not after it.", lag=-1),
        Slip("Only the first window begins with the start token.", first=0),
    )
    windows = PREDICTION_WINDOWS.reference(ids, length, 0)
    return Draw(
        TEXT.format(ids=numbers(ids), length=length),
        windows[1],
        wrong,
        f"The first window has the targets {numbers(windows[0][1])}. The next {length} ids follow, "
        "and each has the id before it as its input.",
        lambda window: f"Inputs {numbers(window[0])}, targets {numbers(window[1])}",
        {"ids": ids, "length": length},
    )
