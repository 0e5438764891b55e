"""Import the libraries once, and fork a process for each script that the judge asks for.

This file runs as a script, with the judge's socket as its standard input. Every fork inherits what
this process holds, so it is told no secret, and never sees a student's code or a test.
"""

import gc
import json
import os
import runpy
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

REQUEST_BYTES = 1 << 17
JUDGE = 3  # a request brings the three standard streams, and this line to the judge
# Importing these anew would take a quarter of a submission's time.
LIBRARIES = """
    numpy.random IPython.core.interactiveshell IPython.core.completerlib IPython.core.application
    matplotlib.figure matplotlib.style matplotlib.backends.backend_agg PIL.TiffImagePlugin
    tokencourse.checks tokencourse.display pyseccomp landlock
"""


def preload(variables: dict[str, str]) -> None:
    """Set these environment variables, and import the libraries that every worker needs."""
    os.environ.update(variables)
    for name in LIBRARIES.split():
        with suppress(Exception):  # a worker that needs it will say what is wrong
            import_module(name)
    gc.freeze()  # a search for garbage would make each fork copy all these pages


def run(request: dict[str, Any], descriptors: list[int]) -> NoReturn:
    """In a fork: become what `python SCRIPT ARGUMENTS...` would be."""
    pid = os.getpid()
    try:
        for number, descriptor in enumerate(descriptors):
            os.dup2(descriptor, number)
        os.closerange(JUDGE + 1, max(descriptors) + 1)
        os.write(JUDGE, pid.to_bytes(8))
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.setsid()
        os.environ.clear()
        os.environ.update(request["variables"])
        tempfile.tempdir = None  # a library may have looked it up
        sys.argv = request["arguments"]
        runpy.run_path(sys.argv[0], run_name="__main__")
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            if os.getpid() == pid:  # the id stays in use for as long as the judge may look it up
                os.closerange(0, JUDGE)
                os.closerange(JUDGE + 1, 1024)  # but nothing else may wait for this process
                os.read(JUDGE, 1)
        os._exit(0)


def main() -> None:
    """Serve the judge's requests until its socket closes."""
    judge = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that forks leave no zombies
    os.dup2(1, 2)  # the end of its errors tells the judge that it has started
    while True:
        message, descriptors, *_ = socket.recv_fds(judge, REQUEST_BYTES, JUDGE + 1)
        if not message:
            return
        request = json.loads(message)
        if not descriptors:
            preload(request)
        elif not os.fork():
            run(request, descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main()
