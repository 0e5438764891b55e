"""Brightspace: `USER-NUMBER - NAME - Mar 1, 2027 905 AM`, as a folder or before ` - FILE`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from tokencourse.errors import CourseError
from tokengrader.lms.downloads.attempt import Attempt, Expected, Named, only_name
from tokengrader.lms.origin import Lms, Origin
from tokengrader.times import in_utc

PATTERN = re.compile(
    r"(?P<user>[0-9]+)-[0-9]+ - (?P<name>.+?) ?- (?P<day>[^-]*?[0-9]{4}) "
    r"(?P<hour>[0-9]{1,2})[:_]?(?P<minute>[0-9]{2})\s?(?P<half>[AP]M)?(?: - (?P<file>.+))?",
    re.DOTALL | re.IGNORECASE,
)


def read(files: list[Named], expected: Expected) -> Iterator[Attempt]:
    """Yield an attempt for each user and time of submission."""
    by_user: dict[str, dict[datetime, list[Named]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        by_user[file.match["user"]][_local_time(file.match)].append(file)
    for user, attempts in by_user.items():
        names = (file.match["name"] for own in attempts.values() for file in own)
        name = only_name(Lms.BRIGHTSPACE, user, names)
        for local, own in attempts.items():
            time = in_utc(local, expected.zone, "Brightspace's download")
            origin = Origin(
                Lms.BRIGHTSPACE, user, name, time=time, order=int(f"{local:%Y%m%d%H%M}")
            )
            yield Attempt.of(origin, [file.upload for file in own])


def _local_time(match: re.Match[str]) -> datetime:
    # The colon goes back in first: strptime would read 105 as 10:05.
    text = f"{match['day'].replace(',', '')} {match['hour']}:{match['minute']}{match['half'] or ''}"
    for day in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"):
        with suppress(ValueError):
            return datetime.strptime(text, f"{day} {'%I:%M%p' if match['half'] else '%H:%M'}")
    raise CourseError(
        f"The date in {match.string!r} is not like `Mar 1, 2027 905 AM`. Set your Brightspace "
        "account's language to English, and download again."
    )
