"""Run a script in a confined process, and stay outside as its keeper. Any failure ends both.

The fork server runs this file as a script: `launcher.py PLAN SCRIPT ARGUMENTS...`. PLAN is JSON.
"""

import ctypes
import errno
import fcntl
import json
import os
import select
import shutil
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

# Every other system call fails. Among them are those that open a socket, trace a process, leave the
# process group, share memory between users, or change a file in a way that Landlock does not see.
ALLOWED = """
    read readv pread64 write writev pwrite64 lseek sendfile copy_file_range ftruncate fsync
    fdatasync close close_range dup dup2 dup3 pipe pipe2 sendto recvfrom shutdown getsockname
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64 getcwd
    chdir fchdir readlink readlinkat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    symlink symlinkat poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    eventfd2 brk mmap munmap mremap mprotect madvise msync futex set_robust_list set_tid_address
    rseq arch_prctl fork vfork execve wait4 waitid exit exit_group sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause
    restart_syscall alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times getrusage getrlimit setrlimit getrandom uname sysinfo getpid getppid
    gettid getpgrp getuid geteuid getresuid getgid getegid getresgid getgroups
"""
CLONE_PARENT, CLONE_NAMESPACES = 0x8000, 0x7E020000
FIONBIO, FIONCLEX, FIOCLEX = 0x5421, 0x5450, 0x5451
FCNTL_COMMANDS = [*range(8), 1030]  # flags, copies and locks; not F_SETOWN, which sends signals
PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION = 36, 38, 0x20080522
NAMESPACES, NS_GET_USERNS = ["mnt", "cgroup", "ipc", "net", "pid", "uts", "user"], 0xB701
JUDGE = 3  # a socket, on which the judge sends one byte when it has finished with the worker
LIBC = ctypes.CDLL(None, use_errno=True)


def call_libc(name: str, *arguments: object) -> None:
    """Call a function of the C library, and raise OSError unless it returns 0."""
    if getattr(LIBC, name)(*arguments):
        raise OSError(f"{name} failed: {os.strerror(ctypes.get_errno())}")


def start_bubblewrap(command: list[str]) -> tuple[Popen[bytes], int]:
    """Return a new sandbox in which only `cat` runs, and the id of its first process."""
    reading, writing = os.pipe()
    command = [*command, "--info-fd", str(writing), "cat"]
    sandbox = Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, pass_fds=[writing])
    os.close(writing)
    assert sandbox.stdin and sandbox.stdout
    with suppress(BrokenPipeError):
        sandbox.stdin.write(b".")
    if not sandbox.stdout.read(1):  # the echo shows that every mount is in place
        sys.exit()  # bubblewrap has said why
    with os.fdopen(reading) as facts:
        return sandbox, json.load(facts)["child-pid"]


def join_namespaces(pid: int) -> None:
    """Enter that process's sandbox, as `nsenter` does. Only our children get its process ids."""
    joined = {path.stat().st_ino for path in Path("/proc/self/ns").iterdir()}
    spaces = [os.open(f"/proc/{pid}/ns/{name}", os.O_RDONLY) for name in NAMESPACES]
    # For an ordinary user, bubblewrap nests two user namespaces. The outer one owns the others.
    for space in [fcntl.ioctl(spaces[0], NS_GET_USERNS), *spaces]:
        if (identity := os.fstat(space).st_ino) not in joined:
            call_libc("setns", space, 0)
            joined.add(identity)


def restrict_files(shown: list[str], hidden: list[str]) -> None:
    """Allow reading in `shown`, except in `hidden`, and writing in the working folder."""
    from landlock import FSAccess, Ruleset

    closed = {Path(path).resolve() for path in hidden}
    around = {parent for path in closed for parent in path.parents}

    def readable(path: Path) -> Iterable[Path]:
        # Landlock cannot make an exception, so allow all that lies beside a hidden folder.
        if path in closed or path.is_symlink() or not path.exists():
            return []
        return chain(*map(readable, path.iterdir())) if path in around else [path]

    rules, read = Ruleset(), FSAccess.READ_FILE | FSAccess.EXECUTE
    for outer in [*shown, "/dev/urandom", "/etc/mime.types", "/proc/self"]:
        for path in readable(Path(outer).resolve()):
            rules.allow(path, rules=read | FSAccess.READ_DIR if path.is_dir() else read)
    rules.allow(*filter(os.path.isdir, sys.path), rules=FSAccess.READ_DIR)  # `import` lists them
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(".")
    rules.apply()


def drop_privileges(user: int | None) -> None:
    """Become `user`, if one is given, and give up all capabilities for good."""
    if user is not None:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    os.umask(0o077)
    call_libc("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
    call_libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # or root's would return with a new program


def call_filter() -> Any:
    """Return a seccomp filter, not yet loaded, that allows only the system calls a worker needs."""
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))  # libraries then try an older call

    def allow(name: str, argument: int, *values: int, mask: int = 0xFFFFFFFF) -> None:
        for value in values:
            calls.add_rule(
                seccomp.ALLOW, name, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)
            )

    for name in ALLOWED.split():
        calls.add_rule(seccomp.ALLOW, name)
    for name, flags in [("open", 1), ("openat", 2)]:  # early Landlock lets a reader truncate
        allow(name, flags, os.O_WRONLY, os.O_RDWR, mask=os.O_ACCMODE)
        allow(name, flags, os.O_RDONLY, mask=os.O_ACCMODE | os.O_TRUNC)
    for name in ["kill", "tgkill", "prlimit64"]:
        allow(name, 0, 0, os.getpid())
    allow("clone", 0, 0, mask=CLONE_PARENT | CLONE_NAMESPACES)
    allow("socketpair", 1, 1, mask=0xF)  # a stream, for asyncio; a datagram could go anywhere
    allow("fcntl", 1, *FCNTL_COMMANDS)
    allow("ioctl", 1, FIONBIO, FIONCLEX, FIOCLEX)
    for name in ["chmod", "fchmod", "fchmodat"]:  # succeed and do nothing, so that copying works
        calls.add_rule(seccomp.ERRNO(0), name)
    return calls


def confine(plan: dict[str, Any]) -> None:
    """Put this process under the plan's restrictions on files, privileges and system calls."""
    os.setsid()
    os.chdir(os.environ["HOME"])
    calls = None if plan["bubblewrap"] else call_filter()
    if plan["landlock"]:
        restrict_files(plan["shown"], plan["hidden"])
    drop_privileges(plan["user"])
    if calls:
        calls.load()
    os.closerange(JUDGE, 1024)  # all that was opened outside


def keep(worker: int, others: list[int]) -> bool:
    """Kill all inside when the worker or the judge ends. Return whether the judge still lives."""
    os.closerange(0, JUDGE)
    has_ended = os.WEXITED | os.WNOHANG | os.WNOWAIT  # unreaped, so that nobody else gets its id
    while not (select.select([JUDGE], [], [], 0.05)[0] or os.waitid(os.P_PID, worker, has_ended)):
        pass
    for target in [worker, -worker, *others]:  # without namespaces, nothing can leave the group
        with suppress(ProcessLookupError):
            os.kill(target, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    with suppress(ConnectionError):
        return bool(os.read(JUDGE, 1))
    return False


def main() -> None:
    """Run the script in a confined fork, and wait outside to clean up after it."""
    plan, sys.argv = json.loads(sys.argv[1]), sys.argv[2:]
    script = compile(Path(sys.argv[0]).read_bytes(), "/worker.py", "exec")  # it will be hidden
    call_libc("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans stay in the watchdog's sight
    others = []
    if plan["bubblewrap"]:
        _sandbox, first = start_bubblewrap(plan["bubblewrap"])  # it ends when its pipes close
        join_namespaces(first)
        others = [first]  # its end is that of every process in the sandbox
    if not (worker := os.fork()):
        confine(plan)
        exec(script, {"__name__": "__main__"})
    elif not keep(worker, others) and not plan["bubblewrap"]:
        shutil.rmtree(os.environ["HOME"])


if __name__ == "__main__":
    main()
