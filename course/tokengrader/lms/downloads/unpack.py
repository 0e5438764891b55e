"""List the files of a zip or a folder, and of the zips in it.

What is unpacked gets a number for a name, so no path in an archive ever reaches the disk.
"""

import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tokencourse.errors import CourseError


class Size(NamedTuple):
    """An amount of content, or a limit on it."""

    megabytes: float
    files: int


DOWNLOAD = Size(4000, 100_000)
STUDENTS_ZIP = Size(100, 2000)
FILE_MB = 100
MAX_DEPTH = 3

CLUTTER = "left by an editor or an operating system"
CHECKPOINT = "a checkpoint"
ESCAPES = "its path leaves the folder"
_CLUTTER_NAMES = {
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git", ".venv"),
    *(".idea", ".vscode", ".virtual_documents", ".attempts", ".collected.json", ".receipt.txt"),
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@dataclass(frozen=True)
class DownloadItem:
    """One file of a download: where its content is on disk, or why it cannot be used."""

    parts: tuple[str, ...]  # its path, in which a zip counts as a folder
    dates: tuple[str, ...]  # for each part, the file's date in the archive that holds that part
    file: Path | None = None
    problem: str = ""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.parts[-1].lower() and not self.is_zip

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")


class _Member(NamedTuple):
    item: DownloadItem
    size: int
    fetch: Callable[[], Path]


class _Refused(Exception):
    """A file cannot be unpacked. The message continues a sentence about it."""


def unpack(source: Path, scratch: Path) -> list[DownloadItem]:
    """Return every file of a zip or a folder. What is zipped is unpacked into `scratch`."""
    if not (source.is_dir() or source.is_file()):
        raise CourseError(
            f"There is no file or folder {source}. Give the path of the LMS's zip, or of a folder "
            "of submissions."
        )
    unpacker = _Unpacker(scratch)
    try:
        if source.is_dir():
            return unpacker.take(list(_walk(source)), DOWNLOAD, depth=0)
        return unpacker.open_zip(source, DOWNLOAD, depth=0)
    except _Refused as refusal:
        raise CourseError(
            f"{source} {refusal}. If it is the zip of the submissions, download it again, in "
            "parts if it is large. Or put the submissions in a folder, and collect that folder."
        ) from None


class _Unpacker:
    def __init__(self, scratch: Path) -> None:
        self._places = (scratch / str(number) for number in count())
        self._left = DOWNLOAD

    def open_zip(self, path: Path, limit: Size, depth: int) -> list[DownloadItem]:
        try:
            archive = zipfile.ZipFile(path)
        except _DAMAGE:
            raise _Refused("is not a zip, or is cut short") from None
        with archive:
            members = [
                _Member(_zipped(info), info.file_size, partial(self._extract, archive, info))
                for info in archive.infolist()
                if not info.filename.endswith(("/", "\\"))
            ]
            return self.take(members, limit, depth)

    def take(self, members: list[_Member], limit: Size, depth: int) -> list[DownloadItem]:
        wanted = [member for member in members if not member.item.problem]
        self._spend(Size(sum(member.size for member in wanted) / 1e6, len(wanted)), limit)
        work = [m for m in wanted if m.item.is_zip or m.item.is_notebook]
        # A zip with no other work beside it is the download itself, packed once more.
        whole = work[0] if len(work) == 1 and work[0].item.is_zip and limit is DOWNLOAD else None
        items = [member.item for member in members if member.item.problem]
        for member in wanted:
            items += self._fetch(member, DOWNLOAD if member is whole else STUDENTS_ZIP, depth)
        return sorted(items, key=lambda item: item.parts)

    def _spend(self, size: Size, limit: Size) -> None:
        if size.megabytes > limit.megabytes or size.files > limit.files:
            raise _Refused(f"holds more than {limit.megabytes:,} MB or {limit.files:,} files")
        left = Size(self._left.megabytes - size.megabytes, self._left.files - size.files)
        if min(left) < 0:
            raise _Refused("makes the download larger than its size limit")
        self._left = left

    def _fetch(self, member: _Member, limit: Size, depth: int) -> list[DownloadItem]:
        item = member.item
        try:
            if member.size > FILE_MB * 1e6 and limit is not DOWNLOAD:
                raise _Refused(f"is larger than {FILE_MB} MB")
            item = replace(item, file=(file := member.fetch()))
            if not item.is_zip:
                return [item]
            if depth == MAX_DEPTH:
                raise _Refused(f"is nested more than {MAX_DEPTH} zips deep")
            inside = self.open_zip(file, limit, depth + 1)
        except _Refused as refusal:
            return [replace(item, problem=f"it {refusal}")]
        joined = [
            replace(i, parts=item.parts + i.parts, dates=item.dates + i.dates) for i in inside
        ]
        if not any(each.file for each in inside):
            joined.append(replace(item, problem="it holds nothing that can be unpacked"))
        return joined

    def _extract(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Path:
        place = next(self._places)
        try:
            if info.header_offset < 0:
                raise zipfile.BadZipFile
            # zipfile stops at the size that the archive declared, and we have checked that.
            with archive.open(info) as packed, place.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except _DAMAGE:
            raise _Refused("is damaged in the zip") from None
        return place


def _zipped(info: zipfile.ZipInfo) -> DownloadItem:
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    item = _item(
        re.split(r"[/\\]", name), "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
    )
    problems = {
        ESCAPES: ".." in item.parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", name),
        item.problem: item.problem,
        "it is a link": stat.S_ISLNK(info.external_attr >> 16),
        "it needs a password": info.flag_bits & 1,
        # zipfile cannot bound the memory that the other methods take.
        "it is packed by an unusual method": info.compress_type
        not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED),
    }
    return replace(item, problem=next((why for why, found in problems.items() if found), ""))


def _walk(folder: Path, above: tuple[str, ...] = ()) -> Iterator[_Member]:
    for path in folder.iterdir():
        status, parts = path.lstat(), [*above, path.name]
        item = _item(parts, f"{datetime.fromtimestamp(status.st_mtime):%Y-%m-%d %H:%M:%S}")
        if stat.S_ISDIR(status.st_mode) and item.problem != CLUTTER:
            yield from _walk(path, tuple(parts))
            continue
        if not item.problem and not stat.S_ISREG(status.st_mode):
            item = replace(item, problem="it is a link")
        elif not item.problem and not os.access(path, os.R_OK):
            item = replace(item, problem="you have no permission to read it")
        yield _Member(item, status.st_size, partial(Path, path))


def _item(names: list[str], date: str) -> DownloadItem:
    # A name from a disk may hold bytes that are not UTF-8. Escaped, they still tell people apart.
    names = [name.encode(errors="backslashreplace").decode() for name in names]
    parts = tuple(unicodedata.normalize("NFC", n) for n in names if n not in ("", ".")) or ("?",)
    problem = CHECKPOINT if ".ipynb_checkpoints" in parts else ""
    if _CLUTTER_NAMES.intersection(parts) or parts[-1].startswith("._"):
        problem = CLUTTER
    return DownloadItem(parts, (date,) * len(parts), problem=problem)
