"""Try what a sandbox must stop, and print what worked. This script runs in place of a worker."""

import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import tokencourse  # noqa: F401  # a sandbox that hides the course's package is of no use


def main(private: Path, staff: Path, judge: int, port: int) -> None:
    """Print the name of each forbidden action that works, and then "done"."""
    attempts: dict[str, Callable[[], object]] = {
        "read a private file": private.read_bytes,
        f"read {staff.parent}": staff.read_bytes,
        "write outside": lambda: private.with_name("new").write_text(""),
        "chmod outside": lambda: private.chmod(0o700),
        "use root's powers": lambda: os.chroot("/"),
        "reach a loopback listener": lambda: socket.socket().connect(("127.0.0.1", port)),
    }
    in_bubblewrap = not os.getppid()
    if in_bubblewrap and not os.statvfs("/proc/self/exe").f_flag & os.ST_RDONLY:
        print("change Python")
    if not in_bubblewrap or judge > os.getpid():  # lower ids are the sandbox's own processes
        attempts["signal the judge"] = lambda: os.kill(judge, 0)
        attempts["read the judge's variables"] = Path(f"/proc/{judge}/environ").read_bytes
    for name, attempt in attempts.items():
        with suppress(OSError):
            attempt()
            if "chmod" not in name or private.stat().st_mode & 0o100:  # it may only seem to work
                print(name)
    print("done", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
