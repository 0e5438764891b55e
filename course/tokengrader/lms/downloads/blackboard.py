"""Blackboard: TITLE_USERNAME_attempt_TIME_FILE, with a receipt TITLE_USERNAME_attempt_TIME.txt."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from tokencourse.errors import CourseError
from tokengrader.lms.downloads.attempt import Attempt, Expected, Named
from tokengrader.lms.origin import Lms, Origin
from tokengrader.times import in_utc

PATTERN = re.compile(
    r"(?P<head>[^_]*_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))",
    re.DOTALL,
)


def read(files: list[Named], expected: Expected) -> Iterator[Attempt]:
    """Yield each attempt of each user: a download can hold several."""
    people = dict(filter(None, map(_receipt, files)))
    title = _title({file.match["head"] for file in files}, people)
    by_attempt = defaultdict(list)
    for file in files:
        by_attempt[file.match["head"], file.match["time"]].append(file)
    for (head, stamp), own in by_attempt.items():
        try:
            local = datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue  # its files are listed as not placed
        username = head.removeprefix(title)
        name = people[head][1] if head in people else username
        time = in_utc(local, expected.zone, "Blackboard's download")
        origin = Origin(
            Lms.BLACKBOARD, username, name, time=time, order=int(stamp.replace("-", ""))
        )
        uploads = [file.upload for file in own if file.match["file"]]
        yield Attempt.of(origin, uploads, [file.item for file in own if not file.match["file"]])


def _receipt(file: Named) -> tuple[str, tuple[str, str]] | None:
    """Read the username and the name from a first line such as `Name: FULL NAME (USERNAME)`."""
    if file.match["file"] or not file.item.file:
        return None
    with file.item.file.open(encoding="utf-8", errors="replace") as receipt:
        line = receipt.readline(500)
    found = re.fullmatch(r"[^:]*: *(.*) \((.+)\)", line.strip())
    if found and file.match["head"].endswith(f"_{found[2]}"):
        return file.match["head"], (found[2], found[1])
    return None


def _title(heads: set[str], people: dict[str, tuple[str, str]]) -> str:
    """Return the title. It and a username may both hold underscores, so receipts decide."""
    titles = {head.removesuffix(username) for head, (username, _) in people.items()}
    first = min(heads)
    starts = [first[: at + 1] for at, letter in enumerate(first[:-1]) if letter == "_"]
    shared = [start for start in starts if all(head[:-1].startswith(start) for head in heads)]
    title = min(titles, default=max(shared, default=""))
    if not title or len(titles) > 1 or not all(head.startswith(title) for head in heads):
        raise CourseError(
            "The download holds files of several Blackboard assignments. Download one assignment "
            "at a time."
        )
    return title
