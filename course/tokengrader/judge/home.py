"""A worker's folder on the real disk, and the user id that it has to itself."""

import random
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tokengrader.errors import GraderFault

USER_IDS = range(61000, 65500)  # above those of people, and within what a container can map
OPEN_TO_ALL = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"]
BLOCK = 4096  # the least that a file counts for, so that empty ones are limited too


class Home:
    """A worker's temporary folder. With `own_user`, it also reserves a user id for the worker."""

    def __init__(self, *, own_user: bool) -> None:
        self.user = _reserve_user() if own_user else None
        self.path = _folder(self.user) if self.user else Path(tempfile.mkdtemp(prefix="worker-"))

    def exceeds(self, limit: int) -> bool:
        """Return whether the worker's files take more than `limit` bytes, or cannot be measured."""
        waiting = self._belongings()
        while waiting and limit >= 0:
            path = waiting.pop()
            try:
                limit -= max(BLOCK, path.lstat().st_blocks * 512)
                if not path.is_symlink() and path.is_dir():
                    waiting += path.iterdir()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return True
        return limit < 0

    def close(self) -> None:
        """Delete the folder, and whatever else the worker's user has written."""
        # Unlike shutil.rmtree, these cope with any depth, and with folders made unreadable.
        remove = 'rm -rf "$@" || { chmod -R u+rwx "$1" && rm -rf "$1"; }'
        subprocess.run(
            ["/bin/sh", "-c", remove, "sh", *self._belongings()], capture_output=True, env={}
        )

    def _belongings(self) -> list[Path]:
        """Return the folder, and what its user has written where only Landlock could prevent it."""
        found = [self.path]
        for path in (
            path for folder in OPEN_TO_ALL if self.user for path in Path(folder).glob("*")
        ):
            with suppress(OSError):
                if path != self.path and path.lstat().st_uid == self.user:
                    found.append(path)
        return found


def _folder(user: int) -> Path:
    return Path(f"/tmp/worker-{user}")  # not TMPDIR: every judge must look in the same place


def _reserve_user() -> int:
    """Return an id that no account and no other worker has. Its folder is the reservation."""
    import pwd

    taken = {account.pw_uid for account in pwd.getpwall()}
    for user in set(random.SystemRandom().sample(USER_IDS, 100)) - taken:
        with suppress(FileExistsError):
            _folder(user).mkdir(0o700)
            return user
    raise GraderFault("No user id is free for a worker. Remove the folders /tmp/worker-*.")
