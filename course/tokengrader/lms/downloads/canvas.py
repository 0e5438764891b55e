"""Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, or [LATE_]anon_ID_ATTACHMENT_FILE."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import log2
from statistics import median_low

from tokengrader.lms.downloads.attempt import Attempt, Expected, Named, only_name
from tokengrader.lms.origin import Lms, Origin

PATTERN = re.compile(
    r"(?:(?P<anon_late>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<user>[1-9][0-9]*))"
    r"_(?P<attachment>[0-9]{1,20})_(?P<file>.+)",
    re.DOTALL,
)
_NUMBERED_NAME = re.compile(PATTERN.pattern.replace(".*?", ".*?_[0-9]+"), re.DOTALL)
SMALLEST_LIKELY_USER_ID = 100
# What Canvas adds to a file's name when the student has uploaded that name before.
_ADDED = re.compile(r"-([1-9][0-9]?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w+)*$)")


def read(files: list[Named], _: Expected) -> Iterator[Attempt]:
    """Yield one attempt for each user or group: a download holds only the current one."""
    by_user = defaultdict(list)
    for file in _resolve_numbers(files):
        by_user[file.match["user"] or file.match["anon"]].append(file)
    for user, own in by_user.items():
        name = only_name(Lms.CANVAS, user, map(_name, own))
        late = any(file.match["late"] or file.match["anon_late"] for file in own)
        own.sort(key=_attachment, reverse=True)
        main = max(own, key=lambda file: file.item.is_notebook)
        origin = Origin(
            Lms.CANVAS,
            user,
            name,
            late,
            order=_attachment(own[0]),
            attachment=_attachment(main),
            attachment_name=main.match["file"],
        )
        yield Attempt.of(origin, [file.upload for file in own])


def original_name(name: str) -> str:
    """Return helpers.py for helpers-1.py."""
    return _ADDED.sub("", name)


def _resolve_numbers(files: list[Named]) -> list[Named]:
    """Choose each file's reading. Attachments to one assignment have numbers of a similar size."""
    readings = [_readings(file) for file in files]
    typical = median_low(_attachment(likeliest) for likeliest, *_ in readings)

    def doublings_from_typical(file: Named) -> int:
        return int(abs(log2((_attachment(file) + 1) / (typical + 1))))

    return [min(options, key=doublings_from_typical) for options in readings]


def _readings(file: Named) -> list[Named]:
    """Return the likeliest first. In a_1_2_3_b, either the name is a_1 or the file is 3_b."""
    first, other = file.match, _NUMBERED_NAME.fullmatch(file.match.string)
    if not other or other["name"] != f"{first['name']}_{first['user']}":
        return [file]
    if other["attachment"].startswith("0"):
        return [file]
    options = [file, file._replace(match=other)]
    # In team_1_4321_901_bpe.ipynb, either the name is team_1 or the file is 901_bpe.ipynb. A first
    # number that is small, and below the other two, is more likely part of the name than a user's
    # id. This order decides only where the usual size of the attachment numbers does not.
    ends_name = int(first["user"]) < min(SMALLEST_LIKELY_USER_ID, *map(_attachment, options))
    return options[::-1] if ends_name else options


def _name(file: Named) -> str:
    return "anon" if file.match["anon"] else file.match["name"]


def _attachment(file: Named) -> int:
    return int(file.match["attachment"])
