"""A bug in overlapping windows."""

from random import Random

from tokengrader.exercises.shipping import OVERLAPPING_WINDOWS
from tokengrader.exercises.shipping.overlapping_windows import runs_past_the_end
from tokengrader.questions import Draw, Kind, debugging

KIND = Kind.DEBUG


def starts(length: int, room: int, shared: int) -> list[int]:
    """Where each window starts in a text of `length` ids. A window holds `room` ids, and shares
    `shared` with the next. The last window is the first that reaches the end of the text."""
    found, start = [], 0
    while start < length:
        found.append(start)
        start += room - shared
    return found


def draw(random: Random) -> Draw:
    def new_input() -> tuple[int, int, int]:
        return random.randint(12, 29), random.randint(6, 9), random.randint(1, 3)

    def right(length: int, room: int, shared: int) -> list[int]:
        windows = OVERLAPPING_WINDOWS.reference(list(range(length)), room + 2, shared, -1, -1)
        return [window[1] for window in windows]

    return debugging(starts, right, new_input, runs_past_the_end)
