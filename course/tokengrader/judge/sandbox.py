"""Choose a sandbox, prove that it holds, and start a worker inside it."""

import json
import os
import shutil
import site
import socket
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

import tokencourse
from tokencourse.data import data_dir
from tokengrader.errors import GraderFault
from tokengrader.judge.forking import ForkServer, Started
from tokengrader.judge.home import Home
from tokengrader.judge.limits import MB, Limits

WORKER, LAUNCHER, PROBE = (
    Path(__file__).with_name(f"{n}.py") for n in ["worker", "launcher", "probe"]
)
STUDENT_PACKAGE = Path(tokencourse.__file__).parent
STAFF_PACKAGE = Path(__file__).parents[1]
SANDBOXES = ["bubblewrap", "landlock", "user"]  # the strongest first
SETTING = "TOKENGRADER_SANDBOX"
HOME = "/tmp/home"  # inside bubblewrap
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
ISOLATION = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --new-session"
NEEDS = {
    "bubblewrap": "It needs version 0.7 and user namespaces, which AppArmor or Docker can forbid.",
    "landlock": "It needs Linux 5.13 with Landlock switched on, and the package libseccomp2.",
    "user": "It needs root, and the package libseccomp2.",
}
PIPES: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
_SERVERS: dict[str, ForkServer] = {}


@dataclass(frozen=True)
class Confinement:
    """How to start a worker: its limits, whether it is sandboxed, and the folder to hide."""

    limits: Limits
    sandboxed: bool
    course_folder: Path
    preload: bool = True  # quicker for many workers, but it takes memory


def start_worker(confinement: Confinement, cleanup: ExitStack) -> tuple[Started, Home | None]:
    """Return the process (in a sandbox, its keeper), and its folder if that must be measured."""
    limits = confinement.limits
    backstops = [
        f"RLIMIT_DATA={2 * limits.memory_mb * MB}",
        f"RLIMIT_FSIZE={limits.disk_mb * MB}",
        f"RLIMIT_CPU={int(limits.submission_seconds) + 300}",
        "RLIMIT_CORE=0",
    ]
    if confinement.sandboxed:
        require_sandbox(preload=confinement.preload)
        script = [str(WORKER), *backstops, "RLIMIT_NPROC=4096"]
        return _start(sandbox_name(), script, confinement, cleanup)
    home = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    command = [sys.executable, "-P", str(WORKER), *backstops]
    variables = environment(home, sandboxed=False)
    process: Any = Popen(command, cwd=home, env=variables, start_new_session=True, **PIPES)
    cleanup.enter_context(process)
    return Started(process.pid, process.stdin, process.stdout, process.stderr), None


def environment(home: str, *, sandboxed: bool) -> dict[str, str]:
    """Return a worker's environment variables.

    A worker can read the fork server's too, so that starts with no others.
    """
    windows = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    return windows | {
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], home),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join(map(str, [STUDENT_PACKAGE.parent, *_user_site()])),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": f"{home}/.matplotlib" if sandboxed else str(_font_cache()),
        "PIP_NO_INDEX": "1",
        "HF_HUB_OFFLINE": "1",
        "NBGRADER_EXECUTION": "autograde",
        "TOKENCOURSE_DATA": str(data_dir()),
    }


def require_sandbox(*, preload: bool = False) -> None:
    """Raise `GraderFault` unless a sandbox works. With `preload`, begin importing for workers."""
    if problem := sandbox_problem():
        raise GraderFault(
            f"Students' code cannot be sandboxed here: {problem}\nTo grade without a sandbox, "
            "which lets that code do whatever you can, pass --no-sandbox or set "
            "c.Judge.sandbox = False."
        )
    if preload:
        _server(sandbox_name()).preload()


def sandbox_problem() -> str:
    """Return why there is no sandbox, and the cure; or nothing."""
    return _choose()[1]


def sandbox_name() -> str:
    """Return the sandbox in use, or nothing."""
    return _choose()[0]


@cache
def _choose() -> tuple[str, str]:
    if sys.platform != "linux":
        return "", "a sandbox needs Linux. Grade on a Linux machine, or in a virtual machine."
    if (forced := os.environ.get(SETTING)) and forced not in SANDBOXES:
        return "", f"{SETTING} is {forced!r}. Unset it, or name one of {', '.join(SANDBOXES)}."
    problems = []
    for name in [forced] if forced else SANDBOXES:
        try:
            _prove(name)
            return name, ""
        except (GraderFault, OSError) as problem:
            problems.append(f"\n  {name}: {problem}")
    return "", "no sandbox works." + "".join(problems)


def _prove(name: str) -> None:
    """Run the probe in a sandbox, and raise GraderFault unless all its attempts fail."""
    with ExitStack() as cleanup, socket.socket() as listener:
        private = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "private")
        private.touch(0o600)
        with suppress(OSError):  # a machine may have no network at all
            listener.bind(("127.0.0.1", 0))
            listener.listen()
        targets = [str(private), __file__, str(os.getpid()), str(listener.getsockname()[1])]
        confinement = Confinement(Limits(), True, private.parent)
        probe, _ = _start(name, [str(PROBE), *targets], confinement, cleanup)
        error, reached = (
            pipe.read().decode(errors="replace").splitlines()
            for pipe in (probe.stderr, probe.stdout)
        )
        if not reached or reached.pop() != "done":
            raise _does_not_start(name, error)
        if reached:
            raise GraderFault(f"It is not safe: code inside could {', '.join(reached)}.")


def _start(
    name: str, script: list[str], confinement: Confinement, cleanup: ExitStack
) -> tuple[Started, Home | None]:
    hidden, home = [STAFF_PACKAGE, confinement.course_folder.absolute()], None
    plan: dict[str, object] = {"bubblewrap": None, "landlock": name == "landlock", "user": None}
    if name == "bubblewrap":
        mounts = _mounts(confinement.limits, hidden)
        plan["bubblewrap"] = [_bubblewrap(), *ISOLATION.split(), *mounts]
    else:
        home = cleanup.enter_context(closing(Home(own_user=_changes_user(name, hidden))))
        os.chown(home.path, home.user or -1, home.user or -1)
        plan |= {"user": home.user, "shown": _shown(), "hidden": hidden}
    arguments = [str(LAUNCHER), json.dumps(plan, default=str), *script]
    variables = environment(str(home.path) if home else HOME, sandboxed=True)
    return cleanup.enter_context(_server(name).start(arguments, variables)), home


def _server(name: str) -> ForkServer:
    if name not in _SERVERS or _SERVERS[name].has_ended():
        variables = environment(os.devnull, sandboxed=True)
        del variables["HOME"], variables["MPLCONFIGDIR"]  # these come with `preload`
        with _read_only_python() if name == "bubblewrap" else nullcontext(sys.executable) as python:
            _SERVERS[name] = ForkServer(python, variables)
    return _SERVERS[name]


@contextmanager
def _read_only_python() -> Iterator[str]:
    """Yield a path to Python by which it cannot be changed.

    A fork that enters a sandbox keeps one link to the outside: /proc/self/exe, its program's path.
    """
    python = os.path.realpath(sys.executable)
    mounts = [word for path in [*SYSTEM, python] for word in ("--ro-bind-try", path, path)]
    command = [_bubblewrap(), "--unshare-user", *mounts, "/bin/sh", "-c", "echo $$; read line"]
    with Popen(command, cwd="/", env={}, text=True, **PIPES) as view:
        assert view.stdout and view.stderr
        if not (pid := view.stdout.readline().strip()):
            raise _does_not_start("bubblewrap", view.stderr.read().splitlines())
        yield f"/proc/{pid}/root{python}"


def _does_not_start(name: str, error: list[str]) -> GraderFault:
    return GraderFault(f"It does not start ({' '.join(error[-2:])}). {NEEDS[name]}")


def _changes_user(name: str, hidden: list[Path]) -> bool:
    """Return whether a worker gets a user of its own. Without Landlock, it must have one."""
    needed = [path for path in [*_shown(), *data_dir().rglob("*")] if path.exists()]
    if name == "landlock":
        return os.geteuid() == 0 and not any(map(_closed_to_others, needed))
    if os.geteuid():
        raise GraderFault(NEEDS[name])
    if closed := next(filter(None, map(_closed_to_others, needed)), None):
        raise GraderFault(
            f"Other users cannot read {closed}. Keep Python and the data folder "
            "(TOKENCOURSE_DATA) where they can, such as in /opt."
        )
    for folder in hidden:
        if not _closed_to_others(folder.resolve()):
            raise GraderFault(f"Students' code could read {folder}. Run `chmod 700` on it.")
    return True


def _closed_to_others(path: Path) -> Path | None:
    """Return the file or folder whose permissions keep other users from `path`, if any does."""
    for step in [*path.parents, *path.resolve().parents, path]:
        if not step.stat().st_mode & (stat.S_IXOTH if step.is_dir() else stat.S_IROTH):
            return step
    return None


def _shown() -> list[Path]:
    prefixes: list[str | Path] = [sys.prefix, sys.base_prefix, *_user_site(), *_interpreter_links()]
    return [*map(Path, SYSTEM), *map(Path, prefixes), STUDENT_PACKAGE, data_dir()]


def _bubblewrap() -> str:
    beside_python = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])
    if program := shutil.which("bwrap", path=beside_python):
        return program
    raise GraderFault("It is not installed. Install the package `bubblewrap` with apt or conda.")


def _mounts(limits: Limits, private: list[Path]) -> list[str]:
    shown = _shown()
    hidden = [alias for folder in private for alias in _aliases(folder, shown)]
    mounts = ["--proc", "/proc", "--dev", "/dev", "--size", str(MB), "--tmpfs", "/dev/shm"]
    mounts += ["--size", str(limits.disk_mb * MB), "--tmpfs", "/tmp", "--dir", HOME]
    # Outer folders first, so that the innermost rule holds; and hiding wins a tie.
    for path in sorted({*shown, *hidden}, key=lambda path: (len(path.parts), path)):
        mounts += ["--tmpfs", str(path)] if path in hidden else ["--ro-bind-try", *[str(path)] * 2]
    # These live in memory too, and have no size limit of their own.
    return mounts + [
        word for path in [*hidden, "/dev", "/"] for word in ("--remount-ro", str(path))
    ]


def _aliases(folder: Path, shown: list[Path]) -> Iterator[Path]:
    """Every path by which `folder` would be seen inside the sandbox."""
    for outer in shown:
        if folder.resolve().is_relative_to(outer.resolve()):
            yield outer / folder.resolve().relative_to(outer.resolve())


def _interpreter_links() -> Iterator[Path]:
    """A venv's python is a link, which may lead through others to the real one."""
    path = Path(sys.executable)
    while path.is_symlink():
        path = path.parent / path.readlink()
        if not any(
            path.is_relative_to(folder) for folder in [*SYSTEM, sys.prefix, sys.base_prefix]
        ):
            yield path


def _user_site() -> list[str]:
    return [site.getusersitepackages()] if site.ENABLE_USER_SITE else []


@cache
def _font_cache() -> Path:
    """matplotlib's list of fonts, made now so that no student's time pays for it."""
    import matplotlib.font_manager

    return Path(matplotlib.get_cachedir())


if __name__ == "__main__":  # for `tokencourse doctor`, which may not import this package
    print(sandbox_name() or sys.exit(sandbox_problem()))
