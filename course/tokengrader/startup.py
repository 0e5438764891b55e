"""What a process of ours does first."""

import gc
import os
import sys


def start_quickly() -> None:
    """Set up the process to import quickly and fork safely.

    Call this first, and only in a process that runs nothing but our code.
    """
    skip_slow_imports()
    gc.set_threshold(50_000)  # imports and cases make many objects, and little garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads: no threads at a fork


def skip_slow_imports() -> None:
    """Keep jsonschema from loading its parser of web addresses.

    That parser takes as long as all other imports together, and no notebook's schema uses it. Call
    this before nbgrader is imported, and only in a process that runs nothing but our code.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def restart_in_utf8_mode() -> None:
    """Start this command again in Python's UTF-8 mode, unless file names are UTF-8 already.

    Under a locale such as Latin-1, Python could not name a folder after every student.
    """
    if sys.getfilesystemencoding() != "utf-8":
        os.environ.setdefault("PYTHONIOENCODING", sys.stdout.encoding)  # the terminal's stays
        os.environ["PYTHONUTF8"] = "1"  # for the processes that this one starts
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
