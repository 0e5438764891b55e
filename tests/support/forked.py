"""Run a command in a fork of a process that has done what every command would do first.

Tests of an installed package, and every test that sets a variable, start the command itself.
"""

import multiprocessing
import multiprocessing.forkserver
import os
import pkgutil
import sys
import tempfile
from unittest.mock import patch

from tokengrader.grading.pool import PRELOAD

PROGRAMS = {"tokengrader": "tokengrader.cli:main", "nbgrader": "nbgrader.apps.nbgraderapp:main"}


def can_run(program):
    return program in PROGRAMS and sys.platform == "linux"


def start_server(variables):
    """Start this process's one fork server, unless it runs. It gets no variable of a test's own."""
    if sys.platform == "linux":
        multiprocessing.set_forkserver_preload([PRELOAD, "warm_start"])
        with patch.dict(os.environ, variables, clear=True):
            multiprocessing.forkserver.ensure_running()


def run(folder, command, variables):
    """Return the exit status, and what it printed."""
    start_server(variables)
    context = multiprocessing.get_context("forkserver")
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as output:
        process = context.Process(target=_main, args=(folder, command, variables, output.name))
        process.start()
        process.join()
        return process.exitcode, output.read()


def _main(folder, command, variables, output):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    for stream in (1, 2):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = command
    pkgutil.resolve_name(PROGRAMS[command[0]])()
