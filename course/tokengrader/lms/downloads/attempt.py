"""What every format is read into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.downloads.unpack import DownloadItem
from tokengrader.lms.origin import Lms, Origin


class Expected(NamedTuple):
    """What a reader must know beside the files."""

    assignment: str
    notebook: str  # the master's name, without .ipynb
    zone: tzinfo | None = None


class Named(NamedTuple):
    """A file with an LMS's name for it, or for a folder or zip that holds it."""

    item: DownloadItem
    depth: int
    match: re.Match[str]

    @property
    def upload(self) -> "Upload":
        """The file as the student uploaded it, without the LMS's part of its path."""
        name, folders = self.item.parts[-1], self.item.parts[self.depth + 1 : -1]
        if self.depth == len(self.item.parts) - 1:
            name = self.match["file"] or name
        return Upload(name, self.item, self.item.dates[self.depth], folders)


class Upload(NamedTuple):
    """One file that a student handed in."""

    name: str  # the student's own name for the file
    item: DownloadItem
    date: str
    folders: tuple[str, ...] = ()  # the student's own folders and zips around the file


@dataclass(frozen=True)
class Attempt:
    """The files that one student or group handed in at one time."""

    origin: Origin
    uploads: list[Upload]
    notes: tuple[DownloadItem, ...] = ()  # a receipt or a timestamp: about the work, not part of it

    @classmethod
    def of(
        cls, origin: Origin, uploads: list[Upload], notes: Iterable[DownloadItem] = ()
    ) -> "Attempt":
        """Return an attempt whose origin has the date of its newest file."""
        modified = max((upload.date for upload in uploads if upload.item.file), default="")
        return cls(replace(origin, modified=modified), uploads, tuple(notes))


def only_name(lms: Lms, user: str, names: Iterable[str]) -> str:
    """Return the name on a user's files. Two names would merge two people, so they are refused."""
    first, *others = sorted(set(names))
    if others:
        raise CourseError(
            f"The files look like {lms.title()}'s, but {first!r} and {others[0]!r} would both be "
            f"user {user}. If they are one person, rename the files to agree. If this is not "
            f"a {lms.title()} download, add `--from plain`."
        )
    return first


def named(items: Iterable[DownloadItem], pattern: re.Pattern[str]) -> list[Named]:
    """Match each path at its outermost LMS name: the student chooses the names below it."""
    found = []
    for item in items:
        matches = ((depth, pattern.fullmatch(part)) for depth, part in enumerate(item.parts))
        found += [Named(item, depth, match) for depth, match in matches if match][:1]
    return found
