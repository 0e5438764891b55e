"""No LMS: one notebook, folder or zip for each student, named after them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from tokencourse.errors import CourseError
from tokengrader.lms.downloads.attempt import Attempt, Expected, Upload
from tokengrader.lms.downloads.unpack import DownloadItem
from tokengrader.lms.origin import Lms, Origin
from tokengrader.times import in_utc, parse_time


def read(items: list[DownloadItem], expected: Expected) -> Iterator[Attempt]:
    """Yield one attempt for each student, with the time from its timestamp.txt if it has one."""
    wrapper = _wrapper([item for item in items if item.is_notebook and item.file], expected)
    depth, by_name = len(wrapper), defaultdict(list)
    for item in items:
        if item.parts[:depth] == wrapper and (name := _owner(item, depth, expected)):
            by_name[name].append(item)
    for name, own in by_name.items():
        # nbgrader's own layout, STUDENT/ASSIGNMENT/, may hold other assignments too.
        own = [i for i in own if i.parts[depth + 1 : -1][:1] == (expected.assignment,)] or own
        _refuse_a_section(name, own, depth)
        stamps = [item for item in own if _is_timestamp(item.parts[depth:], expected)]
        time, order = _time(stamps[0], expected) if stamps else ("", 0)
        origin = Origin(Lms.PLAIN, name, name, time=time, order=order)
        work = [item for item in own if item not in stamps]
        uploads = [Upload(i.parts[-1], i, i.dates[depth], i.parts[depth + 1 : -1]) for i in work]
        yield Attempt.of(origin, uploads, stamps)


def _wrapper(notebooks: list[DownloadItem], expected: Expected) -> tuple[str, ...]:
    """Return the folders around the whole class, but not the folder of its only student."""
    wrapper: tuple[str, ...] = ()
    paths = [item.parts for item in notebooks]
    while len({path[0] for path in paths}) == 1 and min(map(len, paths)) > 1:
        below = [path[1:] for path in paths]
        alone = len(below) == len(below[0]) == 1
        in_own_layout = any(path[0] == expected.assignment for path in below if len(path) == 2)
        if alone or in_own_layout or not any(_person(path[0], expected) for path in below):
            break
        wrapper, paths = (*wrapper, paths[0][0]), below
    return wrapper


def _owner(item: DownloadItem, depth: int, expected: Expected) -> str:
    first, *below = item.parts[depth:] or ("",)
    is_work = below or item.is_notebook or item.is_zip or item.problem == "it is a link"
    return _person(first, expected) if is_work and not first.startswith(".") else ""


def _person(name: str, expected: Expected) -> str:
    """Remove the assignment's name, so that the rest is the same next week. It may be empty."""
    stem = re.sub(r"(?i)\.(zip|ipynb(\.txt|\.json)?)$", "", name)
    title = f"({re.escape(expected.assignment)}|{re.escape(expected.notebook)})"
    if re.fullmatch(rf"(?i){title}( ?\(\d+\)|-\d|-Copy\d+)?", stem):
        return ""
    return re.sub(rf"(?i)^{title}[ _-]+|[ _-]+{title}$", "", stem)


def _refuse_a_section(name: str, items: list[DownloadItem], depth: int) -> None:
    """Refuse a section's folder of students, which would otherwise become one student."""
    paths = [item.parts[depth:] for item in items if item.is_notebook and item.file]
    places = {path[1] if len(path) > 2 else "" for path in paths}
    if len(places) > 1 and "" not in places and not paths[0][0].lower().endswith(".zip"):
        raise CourseError(
            f"The folder {name!r} has notebooks in {len(places)} subfolders. If they belong to "
            "different students, collect that folder by itself. If they are one student's, move "
            f"the notebook to grade up into {name!r}."
        )


def _is_timestamp(parts: tuple[str, ...], expected: Expected) -> bool:
    """Tell whether this is a trusted timestamp.txt. One in a student's own zip is not."""
    places = [("timestamp.txt",), (expected.assignment, "timestamp.txt")]
    return parts[1:] in places and not parts[0].lower().endswith(".zip")


def _time(item: DownloadItem, expected: Expected) -> tuple[str, int]:
    """Return the time in UTC and, for one without a zone, a number that no --timezone changes."""
    text = item.file.read_bytes()[:100].decode("utf-8-sig", "replace") if item.file else ""
    if not text.strip():
        return "", 0
    time = None
    with suppress(CourseError):  # about its zone
        time = parse_time(text)
    if not time:
        raise CourseError(
            f"{item.path!r} holds {text.strip()!r}. Write the time like "
            "2026-03-01 17:00 Europe/London, or 2026-03-01 17:00 +01:00."
        )
    order = 0 if time.tzinfo else int(f"{time:%Y%m%d%H%M%S}")
    return in_utc(time, expected.zone, repr(item.path)), order
