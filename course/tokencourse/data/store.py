"""Get an item into the data folder: once, whole, and checked."""

import errno
import shutil
from pathlib import Path

from tokencourse.data.folder import State, data_dir, file_state, item_state, matches
from tokencourse.data.items import DataError, File, Item, SourceError, megabytes
from tokencourse.data.licence import add_licence_files
from tokencourse.data.manifest import MANIFEST
from tokencourse.data.progress import Report, progress_bar


def find_item(name: str) -> Item:
    """Return the manifest's item of this name, or raise `DataError` with the names there are."""
    if name not in MANIFEST:
        raise DataError(f"There is no data item {name!r}. The items are: {', '.join(MANIFEST)}.")
    return MANIFEST[name]


def fetch(name: str, *, rehash: bool = False) -> Path:
    """Return the path of a data item's file, and fetch it first if it is missing or corrupt.

    Of gpt2's two files, the path is that of the merges. An item that is already there needs no
    network, writes no lock and prints nothing.
    """
    return fetch_item(find_item(name), f"tokencourse data {name}", rehash=rehash)


def fetch_item(item: Item, command: str, *, rehash: bool = False) -> Path:
    """Do what `fetch` does, for an item that need not be in the manifest.

    An error tells the user to try again with `command`.
    """
    state = item_state(item, rehash=rehash)
    if state is State.UNREADABLE:
        raise DataError(
            f"The data item {item.name!r} in {data_dir()} cannot be read. Check the permissions of "
            f"{' and '.join(file.path for file in item.files)} there, and of the folder."
        )
    if state is not State.READY:
        try:
            _install(item)
        except (SourceError, OSError) as error:
            raise DataError(_explain(item, state, error, f"`{command}`")) from None
    if rehash or state is not State.READY:
        add_licence_files(item)
    return data_dir() / item.files[0].path


def _install(item: Item) -> None:
    from filelock import FileLock

    scratch = data_dir() / ".fetching"
    scratch.mkdir(parents=True, exist_ok=True)
    with FileLock(scratch / f"{item.name}.lock"):
        # Another process may have done the work while this one waited.
        wanted = [file for file in item.files if file_state(file) is not State.READY]
        for file in wanted:
            with progress_bar(item.name, file.size) as report:
                _install_file(file, scratch / item.name, report)


def _install_file(file: File, scratch: Path, report: Report) -> None:
    from tokencourse.data.download import download  # slow to import, and seldom needed

    failures = []
    for source in file.sources:
        shutil.rmtree(scratch, ignore_errors=True)  # left by a process that was killed
        scratch.mkdir()
        try:
            if download(source, scratch / "download", report):
                return _move_in(scratch / "download", file)
        except SourceError as error:
            failures.append(str(error))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    raise SourceError("; ".join(failures) or "it has no source on this machine")


def _move_in(download: Path, file: File) -> None:
    if not matches(download, file):
        raise SourceError("what arrived does not have the expected SHA-256, so it was discarded")
    target = data_dir() / file.path
    target.parent.mkdir(parents=True, exist_ok=True)
    download.replace(target)  # atomic: a reader sees the whole file or none of it
    file_state(file)  # stamps a large file now, before the folder is made read-only


def _explain(item: Item, state: State, error: SourceError | OSError, command: str) -> str:
    if isinstance(error, SourceError):
        cause = str(error)
        cure = (
            f"Check the network and run {command}. Or run that on a machine that is online, and "
            f"copy {' and '.join(file.path for file in item.files)} from its data folder to this "
            "one."
        )
    elif error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = "the disk is full"
        cure = f"Free some space, or set TOKENCOURSE_DATA to another folder, and run {command}."
    else:
        cause = f"the folder cannot be written ({error.strerror or error})"
        cure = f"Have its owner run {command}, or set TOKENCOURSE_DATA to a folder of your own."
    return (
        f"The data item {item.name!r} ({megabytes(item.size)}) is {state} in {data_dir()}, "
        f"and could not be fetched: {cause}.\n{cure}"
    )
