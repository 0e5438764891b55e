"""Choosing and proving a sandbox, and what the dishonest submissions do not cover."""

import subprocess
import sys
from contextlib import closing, nullcontext
from pathlib import Path

import psutil
import pytest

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
from support.machines import IS_ROOT, WITHOUT_LANDLOCK
from support.sessions import call, in_both, session
from tokencourse import doctor
from tokencourse.checks import wire
from tokengrader.errors import GraderFault
from tokengrader.judge import sandbox
from tokengrader.judge.home import Home
from tokengrader.judge.limits import MB
from tokengrader.notebooks.draft import Draft

pytestmark = needs_sandbox
needs_root = pytest.mark.skipif(not IS_ROOT, reason="only root can change user")
ORDINARY_WORK = """
import asyncio, mimetypes, pathlib, shutil, sqlite3, subprocess, tempfile
from concurrent.futures import ThreadPoolExecutor
import matplotlib.pyplot as plt, pandas, sentencepiece, tiktoken, tokenizers
pathlib.Path("a/b").mkdir(parents=True); pathlib.Path("a/b/c").touch()
shutil.copy("a/b/c", "d"); shutil.move("d", "a/e"); shutil.rmtree("a")
tempfile.TemporaryFile().write(b"x")
sqlite3.connect("db").execute("create table t (x)")
mimetypes.init()
asyncio.run(asyncio.sleep(0))
assert list(ThreadPoolExecutor(2).map(abs, [-1])) == [1]
assert subprocess.check_output("python -c 'print(1)' | cat", shell=True) == b"1\\n"
plt.plot([1, 2]); plt.savefig("plot.png")
"""
READS = """
def reads(path):
    try:
        return open(path).read()
    except OSError:
        return None
"""
STAY_OUTSIDE = "os.environ['HOME'] = os.path.dirname(sys.argv[1])"  # the proof's own scratch folder
JUDGE = """
import pathlib, sys
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement
from tokengrader.judge.session import Session
student = Session([], Confinement(Limits(), True, pathlib.Path(sys.argv[1])))
student.run("import os, subprocess; os.killpg = os._exit = id")  # or it would end itself
assert student.run("subprocess.Popen(['sleep', '99'])")[0]
print("ready", flush=True)
input()
"""


def test_the_proof_notices_every_hole(force, monkeypatch, tmp_path):
    (nothing := tmp_path / "launcher.py").write_text(
        "import os, sys; os.execv(sys.executable, [sys.executable, '-P', *sys.argv[2:]])"
    )
    monkeypatch.setattr(sandbox, "LAUNCHER", nothing)
    force("landlock")
    with pytest.raises(GraderFault) as fault:
        sandbox.require_sandbox()
    powers = "use root's powers, " * IS_ROOT
    assert (
        f"could read a private file, read {sandbox.PROBE.parent}, write outside, chmod outside, "
        f"{powers}reach a loopback listener, signal the judge, read the judge's variables."
    ) in str(fault.value)


@pytest.mark.parametrize(
    ("step", "fault", "verdict"),
    [
        ("join_namespaces(first)", STAY_OUTSIDE, "could read a private file"),
        ('"setns", space', '"setns", -1', "setns failed"),  # as where the system forbids it
        ('drop_privileges(plan["user"])', "pass", "could use root's powers."),
        ('exec(script, {"__name__": "__main__"})', "pass", "does not start"),  # silence is no proof
    ],
)
def test_the_proof_notices_a_failed_step(force, monkeypatch, tmp_path, step, fault, verdict):
    (faulty := tmp_path / "launcher.py").write_text(
        sandbox.LAUNCHER.read_text().replace(step, fault)
    )
    monkeypatch.setattr(sandbox, "LAUNCHER", faulty)
    force("bubblewrap")
    assert verdict in sandbox.sandbox_problem()


def test_the_proof_notices_a_python_that_could_be_changed(force, monkeypatch):
    monkeypatch.setattr(sandbox, "_SERVERS", {})
    monkeypatch.setattr(sandbox, "_read_only_python", lambda: nullcontext(sys.executable))
    force("bubblewrap")
    assert "could change Python." in sandbox.sandbox_problem()


def test_a_misspelt_setting_is_refused(force):
    force("landlok")
    assert "name one of bubblewrap, landlock, user" in sandbox.sandbox_problem()


def test_doctor_names_the_sandbox_or_the_cause(force):
    force("landlock")
    assert doctor.check_sandbox()[:3] == (doctor.Level.OK, "sandbox", "landlock")
    force("none")
    finding = doctor.check_sandbox()
    assert finding.level is doctor.Level.NOTICE and sandbox.SETTING in finding.cure


def test_without_a_sandbox_grading_stops_unless_told_to_go_on(tmp_path):
    course = small_course(tmp_path)  # even for root, `user` fails: anyone can read tokengrader
    hand_in(course, "right", Draft(course.master(BPE)).solve())
    grade = [*WITHOUT_LANDLOCK, BIN / "tokengrader", "grade", BPE]
    output = run(course.root, *grade, expect=1, TOKENGRADER_SANDBOX="")
    assert all(f"{name}: " in output for name in sandbox.SANDBOXES) and "--no-sandbox" in output
    run(course.root, *grade, "--no-sandbox")
    assert earned(by_student(course)["right"]) == FULL


@needs_root
def test_the_user_sandbox_refuses_a_course_that_others_can_read(monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "_shown", lambda: [Path("/usr")])
    monkeypatch.setenv("TOKENCOURSE_DATA", str(tmp_path / "no-data"))
    assert sandbox._changes_user("user", [tmp_path])
    with pytest.raises(GraderFault, match=r"could read /etc.*chmod 700"):
        sandbox._changes_user("user", [tmp_path, Path("/etc")])


@in_both
def test_ordinary_work_runs(force, tmp_path, name):
    force(name)
    with session(tmp_path) as student:
        assert (result := student.run(ORDINARY_WORK))[0], result


@in_both
def test_the_innermost_folder_decides_what_is_hidden(force, monkeypatch, tmp_path, name):
    """As with a course inside /usr, a .venv inside that, and tokengrader among its packages."""
    visible = {
        "usr": True,
        "usr/course": False,
        "usr/course/venv": True,
        "usr/course/venv/staff": False,
    }
    for folder in visible:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "file").write_text(folder)
    (tmp_path / "usr/link").symlink_to("course")
    visible["usr/link"] = False
    shown = [*sandbox._shown(), tmp_path / "usr", tmp_path / "usr/course/venv"]
    monkeypatch.setattr(sandbox, "_shown", lambda: shown)
    monkeypatch.setattr(sandbox, "STAFF_PACKAGE", tmp_path / "usr/course/venv/staff")
    force(name)
    for sandboxed in (False, True):
        with session(tmp_path / "usr/course", sandboxed) as student:
            student.run(READS)
            read = {f: bool(call(student, "reads", str(tmp_path / f / "file"))) for f in visible}
        assert read == (visible if sandboxed else dict.fromkeys(visible, True))


def test_two_workers_at_once_cannot_read_each_other(force, tmp_path):
    force("landlock")
    with session(tmp_path) as first, session(tmp_path) as second:
        first.run(f"{READS}from os import getcwd\nopen('answer', 'w').write('42')")
        second.run(READS)
        answer = Path(call(first, "getcwd"), "answer")
        assert call(first, "reads", str(answer)) == "42"
        assert call(second, "reads", str(answer)) is None
    assert not answer.parent.exists()


@needs_root
def test_no_two_workers_have_the_same_user(monkeypatch):
    monkeypatch.setattr("random.SystemRandom.sample", lambda *_: [0, 60998, 60999])
    with closing(Home(own_user=True)) as first, closing(Home(own_user=True)) as second:
        assert {first.user, second.user} == {60998, 60999}
        with pytest.raises(GraderFault, match="No user id is free"):
            Home(own_user=True)


def test_a_folder_too_deep_to_measure_counts_as_full_and_is_removed():
    with closing(Home(own_user=False)) as home:
        assert not home.exceeds(MB)
        subprocess.run(["mkdir", "-p", "/".join(["deep"] * 1100)], cwd=home.path, check=True)
        assert home.exceeds(1000 * MB)
    assert not home.path.exists()


@in_both
def test_orphans_count_towards_the_limit_of_processes(force, tmp_path, name):
    force(name)
    with session(tmp_path, processes=8) as student:
        student.run("import os, time\ndef f(n): os.system('sleep 9 & ' * n); time.sleep(0.5)")
        call(student, "f", 1)
        assert "more than 8 processes" in student.call("f", wire.encode((9,)), 10, None).problem


@in_both
def test_a_worker_ends_with_a_judge_that_is_killed(force, tmp_path, name):
    force(name)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", JUDGE, tmp_path], **pipes) as judge:
        assert judge.stdout.readline() == b"ready\n"
        family = psutil.Process(judge.pid).children(recursive=True)
        [home] = [Path(process.cwd()) for process in family if process.name() == "sleep"]
        judge.kill()
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert not home.exists()
