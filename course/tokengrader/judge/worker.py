"""The student's side: run cells and call functions on request. Nothing here is trusted.

This file runs as a script, inside the sandbox, so it may import tokencourse but not tokengrader.
A frame is a length and that many bytes. A request is two frames, and its reply is one.
Start-up can be paid once for each student, so what this imports must load its libraries lazily.
"""

# ruff: noqa: E402
import ast
import base64
import builtins
import gc
import importlib
import io
import os
import random
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO, NoReturn

# Imports make many objects and little garbage, and looking for it takes long.
gc.set_threshold(50_000)

import numpy.random
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from tokencourse.checks import wire
from tokencourse.checks.outcome import Outcome, attempt, describe_error

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
INSTALLING = re.compile(rf"\b({'|'.join(INSTALLERS)}|apt)\S*\s.*install\b")
SHOWN = ("text/plain", "text/html", "image/png", "image/jpeg")


class Outputs:
    """What the running cell has shown, as (kind, content). It keeps little of a flood."""

    def __init__(self) -> None:
        self.start(0, 0)

    def start(self, text_room: int, display_room: int) -> None:
        """Forget what was shown, and set how much the next cell may show."""
        self.items: list[tuple[str, Any]] = []
        # One more than the judge keeps, so that it sees that something was cut.
        self.text_room, self.display_room = text_room + 1, display_room

    def write(self, stream: str, text: str) -> None:
        if kept := text[: self.text_room]:
            self.text_room -= len(kept)
            self.items.append((stream, kept))

    def display(self, data: dict[str, Any]) -> None:
        forms = {kind: _as_text(data[kind]) for kind in SHOWN if kind in data}
        size = 100 + sum(map(len, forms.values()))
        if size <= self.display_room:
            self.display_room -= size
            self.items.append(("display", forms))
        else:
            self.write("stdout", "[A display was left out: too much output.]\n")


OUTPUTS = Outputs()  # a process has one shell, and IPython builds the hooks that fill this


def _as_text(content: object) -> str:
    return base64.b64encode(content).decode() if isinstance(content, bytes) else str(content)


class Stream(io.TextIOBase):
    """Stands for stdout or stderr, and writes to `OUTPUTS`."""

    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        OUTPUTS.write(self.name, text)
        return len(text)


class Hook(DisplayHook):
    """Sends the value of a cell's last line to `OUTPUTS`."""

    def write_output_prompt(self) -> None:
        """A notebook has no `Out[1]:` among its prints."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        OUTPUTS.display(format_dict)


class Publisher(DisplayPublisher):
    """Sends what `display` shows to `OUTPUTS`."""

    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        OUTPUTS.display(data)

    def clear_output(self, wait: bool = False) -> None:
        OUTPUTS.items.clear()


class Shell(InteractiveShell):
    """IPython without a kernel or a terminal. It runs one statement at a time."""

    cell_name = "<cell>"
    stand_ins: Mapping[str, object] = {}  # right functions, which the student's cannot replace

    def load_stand_ins(self, source: str, functions: list[str]) -> BaseException | None:
        """Run `source`, and let these functions of it replace the student's. Return any error."""
        names = dict(self.user_ns)  # as the set-up left them
        try:
            exec(source, names)
            self.stand_ins = {name: names[name] for name in functions}
        except Exception as error:
            return error
        self.user_ns.update(self.stand_ins)
        return None

    def start_cell(self, code: str, text_room: int, display_room: int) -> None:
        """Begin a cell. Its code is kept, so that tracebacks can show its lines."""
        OUTPUTS.start(text_room, display_room)
        importlib.invalidate_caches()  # the cell above may have written a module
        self.fire_cell_events()
        self.execution_count += 1
        self.cell_name = self.compile.cache(code, self.execution_count)

    def fire_cell_events(self) -> None:
        """Run an empty cell, so that matplotlib shows its figures and autoreload reloads."""
        self.run_cell("pass")  # type: ignore[no-untyped-call]

    def run_statement(self, text: str, line: int, is_last: bool) -> BaseException | None:
        """Run one statement of the current cell, and return its error."""
        try:
            nodes = ast.increment_lineno(ast.parse(text), line - 1).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            # IPython shows the error, or knows a magic without its %, as in `pip install x`.
            result = self.run_cell(text)  # type: ignore[no-untyped-call]
        else:
            result, shown = ExecutionResult(None), "last_expr" if is_last else "none"
            running = self.run_ast_nodes(nodes, self.cell_name, shown, self.compile, result)
            with self.builtin_trap, self.display_trap, suppress(StopIteration):
                if self.should_run_async(text, transformed_cell=text):
                    self.loop_runner(running)
                else:
                    running.send(None)  # it awaits nothing, so this runs it to its end
        self.user_ns.update(self.stand_ins)
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error

    def system(self, command: str) -> None:
        """Run a `!command`, unless it installs something."""
        if INSTALLING.search(command):
            skip_install()
        else:
            # IPython's own way needs a terminal, which not every sandbox has.
            command = self.var_expand(command, depth=1)  # type: ignore[no-untyped-call]
            pipes: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            result = subprocess.run(command, shell=True, text=True, errors="replace", **pipes)
            self.user_ns["_exit_code"] = result.returncode
            print(result.stdout, end="")

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        OUTPUTS.items.append(("error", [etype.__name__, "\n".join(stb)[-8000:]]))

    def enable_gui(self, gui: Any = None) -> None:
        """Do nothing. `%matplotlib inline` calls this, and there is no window."""

    def ask_exit(self) -> None:
        """Ignore `exit()`, since the cells below it may hold answers."""


def skip_install(_line: str = "") -> None:
    """Print a note in place of running `%pip` or another installer."""
    print("Skipped: nothing is installed during grading. The course's packages are already here.")


def no_input(*_: object) -> NoReturn:
    """Raise in place of `input()`, which would wait for ever."""
    raise EOFError("nobody can answer input() during grading. Use the function's arguments.")


def new_shell() -> Shell:
    """Return the shell, with output captured, and `input`, installers and tokengrader blocked."""
    settings: Any = {"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Plain"}}
    settings["InteractiveShell"]["display_page"] = True  # `name?` has no pager to open
    shell: Shell = Shell.instance(
        config=Config(settings), displayhook_class=Hook, display_pub_class=Publisher, cache_size=0
    )
    shell.display_formatter.active_types = list(SHOWN)  # type: ignore[union-attr]
    for installer in INSTALLERS:
        shell.register_magic_function(skip_install, magic_name=installer)
    sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
    builtins.input = no_input
    sys.modules["tokengrader"] = None  # type: ignore[assignment]  # without a sandbox, too
    return shell


def seed() -> None:
    """Reset the random generators, so that grading the same work gives the same result."""
    random.seed(0)
    numpy.random.seed(0)


def add_files(files: dict[str, bytes]) -> None:
    """Write the student's side files. Their folder is searched last, so they replace no library."""
    for name, content in files.items():
        with suppress(OSError, ValueError):  # the code that needs the file then says so
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
    sys.path += ["", str(Path.cwd())]


def answer(shell: Shell, request: tuple[Any, ...], payload: bytes) -> object:
    """Carry out one request of the judge, and return the reply."""
    kind, *arguments = request
    if kind == "call":
        return call(shell, payload, *arguments)
    if kind in ("program", "lines", "edit"):
        return EDITS.answer(shell, kind, arguments, payload)
    if kind in ("statement", "stand-ins"):
        run: Any = shell.run_statement if kind == "statement" else shell.load_stand_ins
        error = run(*arguments)
        return error and [part[:500] for part in astuple(describe_error(error, None))]
    if kind == "end":
        shell.fire_cell_events()
        return OUTPUTS.items
    actions: dict[str, Any] = {"files": add_files, "cell": shell.start_cell}
    return actions[kind](*arguments)


def call(
    shell: Shell, payload: bytes, name: str, cpu_seconds: float | None, keywords: list[str]
) -> object:
    """Call the student's function `name`, and return the reply. None if it is not defined."""
    seed()
    if not callable(function := shell.user_ns.get(name)):
        # A call with no arguments reads a plain variable.
        is_variable = name in shell.user_ns and payload == wire.encode(())
        return as_reply(attempt(lambda: function, payload, None)) if is_variable else None
    OUTPUTS.start(0, 0)  # what a call prints could show hidden inputs

    def by_keyword(*values: Any) -> Any:
        split = len(values) - len(keywords)
        return function(*values[:split], **dict(zip(keywords, values[split:], strict=True)))

    return as_reply(attempt(by_keyword if keywords else function, payload, cpu_seconds))


def as_reply(outcome: Outcome) -> object:
    """Return an outcome as plain data, which `session.as_outcome` reads back."""
    raised = outcome.raised and [part[:500] for part in astuple(outcome.raised)]
    return outcome.value, raised, outcome.problem, outcome.stopped, outcome.mutated, outcome.seconds


class Edits:
    """Makes and runs edits of a function, for the judge's search for a faulty line."""

    def answer(self, shell: Shell, kind: str, arguments: list[Any], payload: bytes) -> object:
        from tokencourse.checks.program import Program  # late: right answers never need it

        if kind == "program":
            name, exercises, loose = arguments
            try:
                self.program = Program(shell.user_ns[name], exercises, loose)
            except Exception:
                return False
            return True
        if kind == "lines":
            return self.program.lines()
        version, calls = arguments
        seed()
        return as_reply(self.program.attempt(version, payload, calls))


EDITS = Edits()


def listen(pipe: BinaryIO, frames: SimpleQueue[bytes]) -> None:
    """Pass on the judge's frames. When it has gone, end at once, whatever is running."""
    while length := pipe.read(8):
        frames.put(pipe.read(int.from_bytes(length)))
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def set_limits(limits: list[str]) -> None:
    """Set the system's resource limits, each given as NAME=VALUE.

    They catch what happens between two checks by the watchdog.
    """
    for name, _, value in (limit.partition("=") for limit in limits):
        with suppress(ImportError, ValueError, OSError):  # not every system has every limit
            import resource

            resource.setrlimit(getattr(resource, name), (int(value), int(value)))


def main() -> None:
    """Answer the judge's requests until it closes the pipe."""
    globals()["__name__"] = "worker"  # frames of __main__ are taken for the student's
    set_limits(sys.argv[1:])
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    shell = new_shell()
    seed()
    gc.freeze()  # IPython stays to the end, and searching it for garbage costs every submission
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    frames: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=listen, args=(requests, frames), daemon=True).start()
    while True:
        reply = wire.encode(answer(shell, wire.decode(frames.get()), frames.get()))
        replies.write(len(reply).to_bytes(8) + reply)
        replies.flush()


if __name__ == "__main__":
    main()
