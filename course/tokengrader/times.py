"""Read and write times. Due dates, extensions and timestamp.txt all use this one parser."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from math import ceil
from zoneinfo import ZoneInfo

from tokencourse.errors import CourseError

DAY = timedelta(days=1)
_TIME = re.compile(
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:T|\s+)"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"\s*(?:(?P<half>[AaPp][Mm])\b)?\s*(?P<zone>\S*)"
)
_OFFSET = re.compile(r"(?:UTC|GMT)?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?")


def parse_zone(text: str) -> tzinfo:
    """Parse a place or an offset. IST is three zones, so abbreviations are refused."""
    with suppress(KeyError, ValueError, OSError):
        if text.upper() in ("UTC", "GMT", "Z"):
            return UTC
        if "/" in text:
            return ZoneInfo(text)
        if found := _OFFSET.fullmatch(text.replace("−", "-")):
            offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
            return timezone(-offset if found["sign"] == "-" else offset)
    raise CourseError(
        f"{text!r} is not a time zone. Name a place, such as Europe/London or America/New_York, "
        "or give UTC or an offset such as +05:30."
    )


def parse_time(text: str, home: tzinfo | None = None) -> datetime | None:
    """Parse a time with the year first, since 01/02 could be two days. The zone is optional.

    An abbreviation, such as CEST, is understood only if it is what the zone `home` is then called.
    """
    if not (found := _TIME.fullmatch(text.strip())):
        return None
    try:
        time = _clock_time(found)
    except ValueError:
        return None
    if not found["zone"]:
        return time
    for fold in (0, 1):  # an hour comes twice when the clocks go back
        if home and (local := time.replace(tzinfo=home, fold=fold)).tzname() == found["zone"]:
            return local
    return time.replace(tzinfo=parse_zone(found["zone"]))


def _clock_time(found: re.Match[str]) -> datetime:
    hour = int(found["hour"])
    if found["half"]:
        hour = datetime.strptime(f"{hour} {found['half']}", "%I %p").hour
    return datetime(
        int(found["year"]),
        int(found["month"]),
        int(found["day"]),
        hour,
        int(found["minute"]),
        int(found["second"] or 0),
        int((found["fraction"] or "").ljust(6, "0")[:6]),
    )


def parse_deadline(text: str) -> datetime:
    """Parse a time that must have a zone, and return it in that zone. Raise if it is not one."""
    time = parse_time(text)
    if not time or not time.tzinfo or not 1970 < time.year < 9000:
        raise CourseError(
            f"{text!r} is not a valid date and time, with the year first and a time zone. Write "
            "it like 2027-03-01 17:00 Europe/London, or 2027-03-01 17:00 +05:30."
        )
    return time


def show_deadline(time: datetime) -> str:
    """Return a deadline as text, in its own zone and in UTC."""
    utc = f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    return utc if time.tzinfo is UTC else f"{time:%Y-%m-%d %H:%M} {time.tzinfo} ({utc})"


def show_duration(duration: timedelta) -> str:
    """Return text such as "1 d 3 h 5 min", rounded up to whole minutes."""
    hours, minutes = divmod(ceil(duration.total_seconds() / 60), 60)
    days, hours = divmod(hours, 24)
    parts = [(days, "d"), (hours, "h"), (minutes, "min")]
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount)


def elapsed(start: datetime, end: datetime) -> timedelta:
    """Return the real time between two. Within one zone, Python subtracts as a wall clock does."""
    return end.astimezone(UTC) - start.astimezone(UTC)


def in_utc(time: datetime, zone: tzinfo | None, source: str) -> str:
    """Format a time in UTC, for timestamp.txt. An hour that occurs twice is read as the earlier."""
    if not (zone := time.tzinfo or zone):
        raise CourseError(
            f"{source} gives times without a zone, and a wrong guess could make work look late. "
            "Add the time zone that they are in, such as `--timezone Europe/London`."
        )
    try:
        utc = time.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None)
    except OverflowError:
        raise CourseError(f"{source} gives the impossible time {time}. Correct it.") from None
    return f"{utc.isoformat(' ', 'seconds')} UTC"
