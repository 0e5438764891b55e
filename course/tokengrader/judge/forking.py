"""The judge's side of the fork server: start it once, and ask it for processes."""

import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, NamedTuple

from tokengrader.errors import GraderFault

SERVER = Path(__file__).with_name("forkserver.py")
FONT_CACHE = ["HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR"]


class Started(NamedTuple):
    """A process that has been started, and the pipes to it."""

    pid: int
    stdin: IO[bytes]
    stdout: IO[bytes]
    stderr: IO[bytes]


class ForkServer:
    """A process that has imported the libraries, and forks a worker on request.

    It ends when its socket closes. Forks of the judge share it: a request is one packet.
    """

    def __init__(self, python: str, variables: dict[str, str]) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        streams: dict[str, Any] = {"stdin": theirs, "stdout": DEVNULL, "stderr": PIPE}
        options: dict[str, Any] = {"executable": python, "cwd": "/", "start_new_session": True}
        with theirs:
            self._process = Popen(
                [sys.executable, "-P", SERVER], env=variables, **options, **streams
            )
        assert self._process.stderr
        with self._process.stderr as errors:
            self._errors = errors.read().decode(errors="replace")
        self._is_preloaded = False

    def has_ended(self) -> bool:
        return bool(wait([self._socket], 0))  # it sends nothing but its end

    def preload(self) -> None:
        """Have it import the libraries. This does not wait, but the next `start` does."""
        if not self._is_preloaded:
            # With these, matplotlib finds its list of fonts, and not the instructor's settings.
            variables = {name: os.environ[name] for name in FONT_CACHE if name in os.environ}
            self._send(variables | {"MATPLOTLIBRC": os.devnull}, [])
            self._is_preloaded = True

    @contextmanager
    def start(self, arguments: list[str], variables: dict[str, str]) -> Iterator[Started]:
        """Run a script in a fork. On leaving, tell it to end, and wait until it has."""
        (in_r, in_w), (out_r, out_w), (err_r, err_w) = os.pipe(), os.pipe(), os.pipe()
        line, far_end = socket.socketpair()
        with (
            line,
            os.fdopen(in_w, "wb") as stdin,
            os.fdopen(out_r, "rb") as stdout,
            os.fdopen(err_r, "rb") as stderr,
        ):
            request = {"arguments": arguments, "variables": variables}
            self._send(request, [in_r, out_w, err_w, far_end.detach()])
            if not (pid := int.from_bytes(line.recv(8))):
                raise GraderFault(f"The process that starts workers has ended. {self._errors}")
            try:
                yield Started(pid, stdin, stdout, stderr)
            finally:
                with suppress(OSError):
                    line.send(b".")
                    line.shutdown(socket.SHUT_WR)
                    line.recv(1)

    def _send(self, request: object, descriptors: list[int]) -> None:
        """Hand over the descriptors. If the server has ended, that closes them for good."""
        try:
            with suppress(ConnectionError):
                socket.send_fds(self._socket, [json.dumps(request).encode()], descriptors)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)
