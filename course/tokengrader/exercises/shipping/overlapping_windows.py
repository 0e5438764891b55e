"""The hidden cases and known mistakes of `overlapping_windows`."""

from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.shipping.oracles import library_windows
from tokengrader.exercises.shipping.reference import overlapping_windows
from tokengrader.exercises.working import first_difference

Windows = list[list[int]]

OVERLAPPING_WINDOWS = Exercise("overlapping_windows", overlapping_windows)


def _case(random: Random, length: int, max_length: int, stride: int) -> Case:
    args = random.choices(range(3, 100), k=length), max_length, stride, *random.sample(range(3), 2)
    return Case(args, library_windows(*args), oracle="tokenizers")  # type: ignore[arg-type]


@OVERLAPPING_WINDOWS.group("no overlap")
def no_overlap(random: Random) -> Inputs:
    for length, max_length in ((2, 6), (4, 6), (5, 6), (8, 6), (3, 3), (11, 5)):
        yield _case(random, length, max_length, 0)


@OVERLAPPING_WINDOWS.group("windows that overlap", weight=2)
def overlap(random: Random) -> Inputs:
    for length in range(5, 12):
        yield _case(random, length, 7, random.randint(1, 4))
    yield from [_case(random, 8, 7, 2), _case(random, 9, 7, 2), _case(random, 300, 66, 16)]


@OVERLAPPING_WINDOWS.group("short texts, and windows that cannot move on")
def edges(random: Random) -> Inputs:
    yield from [_case(random, length, 6, 3) for length in range(5)]
    for length, max_length, stride in ((9, 6, 4), (1, 6, 4), (9, 5, 7), (0, 2, 0), (3, 1, 0)):
        ids = random.choices(range(3, 100), k=length)
        yield Case((ids, max_length, stride, 1, 2), raises=ValueError)


@OVERLAPPING_WINDOWS.for_practice
def more_practice(_: Random) -> Inputs:
    yield Case(([], 2, 0, 8, 9), raises=ValueError)


@OVERLAPPING_WINDOWS.shows_working
def first_wrong_window(case: Case, answer: Any) -> list[str]:
    (ids, max_length, stride, *_), at = case.args, first_difference(answer, case.returns)
    room = max_length - 2
    rule = f"A window has room for {room} ids, and starts {room - stride} after the one before."
    if at == len(case.returns):
        return [rule, f"Window {at - 1} holds the last id, so there is no window {at}."]
    start = at * (room - stride)
    return [rule, f"Window {at} holds ids[{start}:{min(start + room, len(ids))}]."]


@OVERLAPPING_WINDOWS.mistake
def runs_past_the_end(ids: list[int], max_length: int, stride: int, cls: int, sep: int) -> Windows:
    """You go on after a window has reached the last id, so the last windows hold nothing new.
    Stop at the first window that reaches the end."""
    windows, room = overlapping_windows(ids, max_length, stride, cls, sep), max_length - 2
    starts = range(0, len(ids), room - stride)[len(windows) :]
    return windows + [[cls, *ids[start : start + room], sep] for start in starts]


@OVERLAPPING_WINDOWS.mistake
def no_room_for_specials(
    ids: list[int], max_length: int, stride: int, cls: int, sep: int
) -> Windows:
    """Your windows are two ids too long. The two special tokens count towards `max_length`."""
    return overlapping_windows(ids, max_length + 2, stride, cls, sep)


@OVERLAPPING_WINDOWS.mistake
def stride_is_the_step(ids: list[int], max_length: int, stride: int, cls: int, sep: int) -> Windows:
    """You move on by `stride` ids. In these libraries, it is the number of ids that two windows
    share. The step is the room in a window minus `stride`."""
    shared = max_length - 2 - stride if 0 < stride < max_length - 2 else stride
    return overlapping_windows(ids, max_length, shared, cls, sep)


@OVERLAPPING_WINDOWS.mistake
def drops_a_short_window(
    ids: list[int], max_length: int, stride: int, cls: int, sep: int
) -> Windows:
    """You keep only full windows, so the end of the text is lost. The last window may be short."""
    first, *others = overlapping_windows(ids, max_length, stride, cls, sep)
    return [first, *(window for window in others if len(window) == max_length)]


@OVERLAPPING_WINDOWS.mistake
def short_text_has_no_window(
    ids: list[int], max_length: int, stride: int, cls: int, sep: int
) -> Windows:
    """A text of `stride` ids or fewer gets no window from you. There is always a first window,
    even for the empty text."""
    return overlapping_windows(ids, max_length, stride, cls, sep)[: None if ids[stride:] else 0]
