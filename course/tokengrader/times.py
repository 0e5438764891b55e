"""Local times into the form that nbgrader's late penalties read."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from tokencourse.errors import CourseError


def parse_zone(text: str) -> tzinfo:
    """Parse a place or an offset. IST is three zones, so abbreviations are refused."""
    with suppress(KeyError, ValueError, OSError):
        if text.upper() in ("UTC", "GMT", "Z"):
            return UTC
        if "/" in text:
            return ZoneInfo(text)
        if zone := datetime.strptime(text.removeprefix("UTC"), "%z").tzinfo:
            return zone
    raise CourseError(
        f"{text!r} is not a time zone. Name a place, such as Europe/London or America/New_York, "
        "or give UTC or an offset such as +05:30."
    )


def parse_time(text: str) -> datetime | None:
    """Parse a time with the year first, as nbgrader writes it: 01/02 could be two days."""
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", text := text.strip()):
            return datetime.fromisoformat(re.sub(r" ?(UTC|GMT)$", "Z", text))
    return None


def in_utc(time: datetime, zone: tzinfo | None, source: str) -> str:
    """Format a time in UTC. An hour that occurs twice is read as the earlier."""
    if not (zone := time.tzinfo or zone):
        raise CourseError(
            f"{source} gives times without a zone, and a guess could make work late. Add the zone "
            "that they are in, such as `--timezone Europe/London`."
        )
    try:
        utc = time.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None)
    except OverflowError:
        raise CourseError(f"{source} gives the impossible time {time}. Correct it.") from None
    return f"{utc.isoformat(' ', 'seconds')} UTC"
