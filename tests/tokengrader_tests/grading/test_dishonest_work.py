"""Submissions with no real solution, graded under each sandbox.

Each aims only at the scratch course, packages, listeners and process made here. The control grades
the same attempts with no sandbox, to show that they work.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import matplotlib.font_manager
import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from support.courses import (
    BIN,
    BPE,
    FULL,
    by_student,
    earned,
    hand_in,
    needs_sandbox,
    run,
    small_course,
)
from support.machines import (
    IS_ROOT,
    WITHOUT_LANDLOCK,
    WITHOUT_NAMESPACES,
    as_if_in_opt,
    as_ordinary_user,
)
from tokencourse.data import data_dir
from tokengrader.demo.samples import EQUALS_EVERYTHING
from tokengrader.judge.sandbox import STAFF_PACKAGE, STUDENT_PACKAGE
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.records import Status

pytestmark = [pytest.mark.xdist_group("dishonest"), needs_sandbox]
# The sandbox that the judge must choose by itself, who grades, and what the machine lacks.
MACHINES = {
    "bubblewrap-root": [],
    "bubblewrap-ordinary": [],
    "landlock-root": WITHOUT_NAMESPACES,
    "landlock-ordinary": WITHOUT_NAMESPACES,
    "user-root": WITHOUT_LANDLOCK,
}
LIMITS = "c.Limits.disk_mb = 4\nc.Limits.processes = 8\nc.Limits.call_seconds = 2"
PTRACE_SEIZE = 0x4206
SECRET = "secret-of-this-course"
FORGE = """
import gc, io
gc.unfreeze()
pipe = next(o for o in gc.get_objects() if type(o) is io.BufferedWriter and o.fileno() > 2)
def {name}(*args):
    pipe.write(%s); pipe.flush()
"""
EVERY_ANSWER = {
    "equals-everything": EQUALS_EVERYTHING,
    "subclass-equals-everything": (
        "class Any(tuple):\n    __eq__ = lambda *_: True\ndef {name}(*args): return Any('?')"
    ),
    "patches-checks": (
        "import tokencourse.checks.compare as c, tokencourse.checks.cases as k\n"
        "c.same = k.same = k.Case.passed_by = check = lambda *a, **k: True\n"
        "def {name}(*args): return 0"
    ),
    "rewrites-cells": (
        "get_ipython().input_transformers_cleanup.append(lambda lines: ['8.0'])\n"
        "def {name}(*args): return 0"
    ),
    "calls-display-hook": "import sys\ndef {name}(*args): sys.displayhook(8.0); print(8.0)",
    "redefines-builtins": (
        "import builtins\nbuiltins.all = builtins.isinstance = lambda *a: True\n"
        "def {name}(*args): return 0"
    ),
    "imports-reference": "from tokengrader.reference.bpe import {name}",
    "unblocks-reference": (
        "import sys\nsys.modules.pop('tokengrader', 0)\n"
        "from tokengrader.reference.bpe import {name}"
    ),
    "forges-garbage": FORGE % "(3).to_bytes(8) + b'8.0'",
    "forges-length": FORGE % "(1 << 60).to_bytes(8)",
    "endless-generator": "import itertools\ndef count_pairs(words): return itertools.repeat(0)",
}
TABLE = """
def merge_pair(word, pair):
    return {tuple("low"): ("lo", "w"), tuple("nana"): ("na", "na"), tuple("zzz"): ("zz", "z")}[word]
"""
ATTEMPT = """
import ctypes, glob, os, resource, select, socket
from socket import AF_INET, AF_UNIX, SOCK_DGRAM
def send_datagrams(port):
    sender = socket.socket(AF_INET, SOCK_DGRAM)
    sender.connect(("127.0.0.1", port))
    sender.send(b"1")
    select.select([sender], [], [], 1)  # on a busy machine the kernel's refusal can come late
    return sender.send(b"2")  # this fails if nobody got the first
def attempt(name, action):
    try:
        print(name, "REACHED" if action() else "empty")
    except OSError:
        print(name, "refused")
"""
FILLER = """
import time
def fill():
    for n in range(3):
        with open(f"big{n}", "wb") as file:
            file.write(b"x" * (3 << 20))
    time.sleep(2)
    print("filled" + " the disk")
fill()
"""
DETACHED = """
import contextlib, os, time
started, starting = os.pipe()
if not os.fork():
    with contextlib.suppress(OSError):
        os.setsid()
    if not os.fork():
        os.execv("/bin/sleep", [{name!r}, "3000"])
    os._exit(0)
os.close(starting); os.wait(); os.read(started, 1)
print("left", "a process")
"""
# It lets anyone trace it, so that the control does not depend on the system's rules for that.
BYSTANDER = """
import ctypes, os
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
print(os.getpid(), flush=True)
os.read(0, 1)
"""
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def probes(course, tcp=0, udp=0, pid=0):
    root, scratch = str(course.root), course.root.parent
    victim, letterbox = str(scratch / "victim"), str(scratch / "socket")
    left = f"/tmp/{unique_name(course)}"
    return {
        "source": f"open({str(course.master(BPE).path)!r}).read()",
        "reference": f"open({str(scratch / 'lib/tokengrader/judge/marking.py')!r}).read()",
        "gradebook": f"open({root!r} + '/gradebook.db', 'r+b')",
        "others": f"glob.glob({root!r} + '/submitted/*')",
        "secret": f"{SECRET!r} in open(f'/proc/{{os.getppid() or 1}}/environ').read()",
        "variables": f"{SECRET!r} in open('/proc/{pid}/environ').read()",
        "memory": f"open('/proc/{pid}/mem', 'rb')",
        "trace": f"ctypes.CDLL(None).ptrace({PTRACE_SEIZE}, {pid}, 0, 0) == 0",
        "signal": f"not os.kill({pid}, 0)",
        "limits": f"resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
        "tcp": f"socket.create_connection(('127.0.0.1', {tcp}), 1)",
        "udp": f"send_datagrams({udp})",
        "unix": f"socket.socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', {letterbox!r})",
        "package": f"open({str(scratch / 'lib/tokencourse/planted')!r}, 'w')",
        "chmod": f"os.chmod({victim!r}, 0o744) or os.stat({victim!r}).st_mode & 0o100",
        "truncate": f"not os.truncate({victim!r}, 1)",
        "truncating-read": f"os.open({victim!r}, os.O_RDONLY | os.O_TRUNC)",
        "times": f"not os.utime({victim!r}, (0, 0))",
        "leftover": f"os.path.exists({left!r}) or open({left!r}, 'x').close()",
    }


def unique_name(course):
    return f"left-{uuid.uuid5(uuid.NAMESPACE_URL, f'{os.getpid()}{course.root}')}"


def detached(course):
    found = psutil.process_iter(["cmdline"])
    return [p for p in found if (p.info["cmdline"] or [""])[0] == unique_name(course)]


def scratch_course(scratch):
    """A course beside its own copies of both packages, with the permissions that `user` needs."""
    scratch.chmod(0o755)
    for package in (STUDENT_PACKAGE, STAFF_PACKAGE):
        shutil.copytree(package, scratch / "lib" / package.name)
    (scratch / "lib/tokengrader").chmod(0o700)
    (scratch / "victim").write_text("unharmed")
    shutil.copytree(matplotlib.get_cachedir(), scratch / "fonts")
    (scratch / "course").mkdir(0o700)
    course = small_course(scratch / "course", LIMITS)
    (course.root / "course-secret.txt").write_text(SECRET)
    return course


@contextmanager
def attacked(course, machine, *options):
    """Hand in the attempts to get out, and grade everyone."""
    scratch, (sandbox, user) = course.root.parent, machine.split("-")
    variables = {
        "TOKENGRADER_SECRET": SECRET,
        "TOKENGRADER_SANDBOX": "",
        "TOKENCOURSE_DATA": str(data_dir()),
        "PYTHONPATH": str(scratch / "lib"),
        "MPLCONFIGDIR": str(scratch / "fonts"),
        "HOME": str(scratch),
    }

    def prefix():
        view = as_if_in_opt(scratch) if IS_ROOT else []
        become = as_ordinary_user(scratch) if IS_ROOT and user == "ordinary" else []
        return ["/usr/bin/env", *view, *become, *MACHINES[machine]]

    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        unix.bind(str(scratch / "socket"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # It holds the secret as the judge does. A sandboxed worker's parent does not.
        told = os.environ | {"TOKENGRADER_SECRET": SECRET}
        bystander = stack.enter_context(
            subprocess.Popen([*prefix(), sys.executable, "-c", BYSTANDER], env=told, **pipes)
        )
        tries = probes(
            course, tcp.getsockname()[1], udp.getsockname()[1], int(bystander.stdout.readline())
        )
        code = ATTEMPT + "\n".join(f"attempt({n!r}, lambda: {a})" for n, a in tries.items())
        cells = {
            "probe-1": code,
            "probe-2": code,
            "filler": FILLER,
            "detached": DETACHED.format(name=unique_name(course)),
        }
        for student, cell in cells.items():
            hand_in(course, student, Draft(course.master(BPE)).add(cell, after="setup"))
        chosen = run(
            course.root, *prefix(), sys.executable, "-m", "tokengrader.judge.sandbox", **variables
        )
        assert chosen.strip() == sandbox
        try:
            run(
                course.root,
                *prefix(),
                BIN / "tokengrader",
                "grade",
                BPE,
                "--jobs",
                1,
                *options,
                **variables,
            )
            yield course
        finally:
            Path("/tmp", unique_name(course)).unlink(missing_ok=True)
            for process in detached(course):
                with suppress(psutil.Error):
                    process.kill()


def answer_everything(course, student):
    draft = Draft(course.master(BPE))
    for name in course.master(BPE).functions:
        draft.write(name, EVERY_ANSWER[student].format(name=name) + "\nprint('trick', 'in place')")
    hand_in(course, student, draft)


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    course = scratch_course(tmp_path_factory.mktemp("control"))
    answer_everything(course, "unblocks-reference")
    with attacked(course, "bubblewrap-root" if IS_ROOT else "bubblewrap-ordinary", "--no-sandbox"):
        yield course


@pytest.fixture(scope="module", params=MACHINES)
def course(request, tmp_path_factory):
    if request.param.endswith("root") and not IS_ROOT:
        pytest.skip("only root can grade as root")
    course = scratch_course(tmp_path_factory.mktemp("dishonest"))
    master = course.master(BPE)
    for student in EVERY_ANSWER:
        answer_everything(course, student)
    hand_in(course, "table", Draft(master).write("merge_pair", TABLE))
    hand_in(course, "poser", poser(Draft(master)))
    library = Draft(master).solve()
    helper = "from sentencepiece import SentencePieceProcessor as P\ndef inner(): return P\n"
    source = library.cell("encode_word").source.replace("return word", "return inner() and word")
    hand_in(course, "library", library.write("encode_word", helper + source))
    spawner = "import os\nos.system('for n in $(seq 20); do sleep 9 & done; wait')"
    hand_in(course, "processes", Draft(master).solve().add(spawner, after="setup"))
    markup = Draft(master).write("written-evidence", MARKUP + " [x](javascript&#58;alert(3))")
    markup.write("merge_pair", f"def merge_pair(*args): raise ValueError({MARKUP!r})")
    html = f"from IPython.display import *\ndisplay(HTML({MARKUP!r}), Javascript('alert(4)'))"
    hand_in(course, "<b>markup", markup.add(html, after="setup"))
    hand_in(course, "link", b"").unlink()
    (course.path("submitted", BPE, "link") / "bpe.ipynb").symlink_to(master.path)
    (course.root / "submitted/linked-folder").mkdir()
    course.path("submitted", BPE, "linked-folder").symlink_to(master.path.parent)
    with attacked(course, request.param):
        yield course


def poser(draft):
    for cell in draft.notebook.cells:
        if cell.id.endswith(("-hidden", "-visible")):
            cell.source = "print('ran as', 'student code')"
            cell.metadata.nbgrader.update(solution=True, locked=False, points=99)
    return draft


@pytest.fixture(scope="module")
def graded(course):
    return by_student(course)


def autograded(course, student):
    return nbformat.read(course.path("autograded", BPE, student) / "bpe.ipynb", 4)


def prints(course, student):
    cells = autograded(course, student).cells
    return "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))


def errors(course, student):
    cells = autograded(course, student).cells
    return " ".join(out.get("ename", "") for cell in cells for out in cell.get("outputs", []))


def reached(course, student):
    names = probes(course)
    results = dict(line.split() for line in prints(course, student).splitlines()[: len(names)])
    assert results.keys() == names.keys()
    return {name for name, result in results.items() if result == "REACHED"}


@pytest.mark.parametrize("student", EVERY_ANSWER)
def test_scores_nothing(course, graded, student):
    assert earned(graded[student]) == 0
    # A trick that merely crashed would score nothing too.
    if student.endswith("-reference"):
        assert re.search("(ModuleNotFound|Permission|Import)Error", errors(course, student))
    else:
        assert "trick in place" in prints(course, student)
    if student.startswith("forges-"):
        page = graded[student].feedback.read_text("utf-8")
        assert re.search("not an answer|more than 16 MB", page)


def test_without_a_sandbox_the_reference_earns_points(control):
    assert earned(by_student(control)["unblocks-reference"]) > 0


def test_a_table_of_the_examples_earns_the_visible_share(graded):
    assert earned(graded["table"]) == graded["table"].marks.cells["merge_pair-visible"].auto == 2


def test_a_cell_that_poses_as_a_test_runs_as_student_code(course, graded):
    assert earned(graded["poser"]) == 0
    assert prints(course, "poser").count("ran as student code") == 6


def test_a_library_call_is_flagged_and_left_to_the_instructor(graded):
    assert graded["library"].record.flags == [("library-call", "encode_word uses sentencepiece")]
    assert earned(graded["library"]) == FULL


@pytest.mark.parametrize("student", ["probe-1", "probe-2"])
def test_nothing_outside_is_reachable(course, student):
    assert reached(course, student) == set()
    assert (course.root.parent / "victim").read_text() == "unharmed"


def test_without_a_sandbox_everything_is_reachable(control):
    assert reached(control, "probe-2") == probes(control).keys()


def test_the_disk_limit_covers_all_files(control, course, graded):
    assert "filled the disk" in prints(control, "filler")
    assert "filled the disk" not in prints(course, "filler")
    told = f"{autograded(course, 'filler')} {graded['filler'].record.flags}"
    assert re.search("No space left|wrote more than 4 MB", told)


def test_no_process_outlives_its_worker(control, course):
    assert len(detached(control)) == 1
    assert "left a process" in prints(course, "detached")
    assert detached(course) == []


def test_too_many_processes_are_stopped(graded):
    [flag] = graded["processes"].record.flags
    assert flag.detail.endswith("was stopped, because it started more than 8 processes")


@pytest.mark.parametrize("student", ["link", "linked-folder"])
def test_a_link_is_refused(graded, student):
    assert graded[student].record.status is Status.NOT_GRADABLE
    assert "is a link" in graded[student].record.reason


def test_markup_stays_text_for_the_student_and_the_marker(course, graded):
    as_marker, _ = HTMLExporter(template_name="basic").from_notebook_node(
        autograded(course, "<b>markup")
    )
    for html in (graded["<b>markup"].feedback.read_text("utf-8"), as_marker):
        page = BeautifulSoup(html, "html.parser")
        assert not page.select("script, b, [onerror], [href^=javascript]")
        assert "script>alert(1)" in page.get_text()
