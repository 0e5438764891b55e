"""Where the data lives, and whether a file there is sound."""

import hashlib
import os
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from tokencourse.data.items import File, Item

ALWAYS_HASH_BELOW = 6_000_000  # bytes: a few milliseconds
# Read before prepare_tiktoken changes it.
_USERS_CACHE = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR")


class State(StrEnum):
    """Whether a data file can be used. The states are in order, from best to worst."""

    READY = "ready"
    MISSING = "missing"
    CORRUPT = "corrupt"
    UNREADABLE = "unreadable"


def data_dir() -> Path:
    """Return the folder named by TOKENCOURSE_DATA, else the user's cache. It may not exist yet."""
    if chosen := os.environ.get("TOKENCOURSE_DATA"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("tokencourse", appauthor=False)


def users_copy(url: str) -> Path:
    """Return where the user's own tiktoken would have kept this download."""
    import tempfile

    folder = _USERS_CACHE or Path(tempfile.gettempdir(), "data-gym-cache")
    return Path(folder, hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest())


def item_state(item: Item, *, rehash: bool = False) -> State:
    """Return the state of the item's worst file."""
    states = [file_state(file, rehash=rehash) for file in item.files]
    return max(states, key=list(State).index)


def file_state(file: File, *, rehash: bool = False) -> State:
    """Check a file. A large one is hashed only if it changed since it last passed, or on demand."""
    try:
        return State.READY if _is_sound(file, rehash) else State.CORRUPT
    except (FileNotFoundError, NotADirectoryError):
        return State.MISSING
    except OSError:
        return State.UNREADABLE


def matches(path: Path, file: File) -> bool:
    """Tell whether the content at `path` has the SHA-256 that `file` should have."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _is_sound(file: File, rehash: bool) -> bool:
    path = data_dir() / file.path
    if file.size < ALWAYS_HASH_BELOW:
        return matches(path, file)
    status = path.stat()
    stamp = path.with_name(f"{path.name}.checked")
    expected = f"{file.sha256} {status.st_size} {status.st_mtime_ns}".encode()
    with suppress(OSError):
        if not rehash and stamp.read_bytes() == expected:
            return True
    sound = matches(path, file)
    with suppress(OSError):  # a read-only folder costs a hash per process, nothing worse
        if sound:
            stamp.write_bytes(expected)
        else:
            stamp.unlink()
    return sound
