"""What the manifest is made of: items, their files, and the places they come from."""

from typing import NamedTuple

from tokencourse.errors import CourseError


class DataError(CourseError):
    """Data that cannot be had, or a request that the data cannot meet."""


class SourceError(Exception):
    """One source did not deliver. The next may."""


class HubFile(NamedTuple):
    """A file of a Hugging Face model."""

    repo: str
    revision: str
    name: str


class HubTensors(NamedTuple):
    """Some tensors of a safetensors file, one after the other, without a header."""

    file: HubFile
    names: tuple[str, ...]


class Url(NamedTuple):
    url: str


class Wheel(NamedTuple):
    """A Python wheel, or one member of it, or the first lines of that member."""

    requirement: str
    member: str | None = None
    lines: int | None = None
    options: tuple[str, ...] = ()  # for pip, to ask for another platform's wheel


class FirstLines(NamedTuple):
    """The first lines of another file in the data folder, if that file is there."""

    path: str
    lines: int


class TiktokenCache(NamedTuple):
    """A file that the user's own tiktoken has downloaded before."""

    url: str


class Tarball(NamedTuple):
    """The files in one folder of a tarball, joined in the order of their names."""

    origin: "NpmPackage | Url"
    folder: str


class NpmPackage(NamedTuple):
    spec: str


class JsRanks(NamedTuple):
    """An encoding's ranks from the npm package js-tiktoken, written as tiktoken's own file."""

    package: NpmPackage
    encoding: str


Source = (
    HubFile | HubTensors | Url | Wheel | FirstLines | TiktokenCache | Tarball | NpmPackage | JsRanks
)


class File(NamedTuple):
    path: str  # within the data folder
    size: int
    sha256: str
    sources: tuple[Source, ...]  # tried in order


class Item(NamedTuple):
    name: str
    title: str
    files: tuple[File, ...]
    source: str  # for people; each file has the exact places
    licence: str
    credit: str
    on_request: bool = False  # left out of "fetch everything"
    lesson: str = ""  # the one lesson that needs an item that comes on request

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 100_000 else f"{size / 1e3:.0f} kB"
