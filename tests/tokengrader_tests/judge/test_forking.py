"""Workers are forks of one process. Each must still be as much on its own as a new program."""

import os
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from support.courses import needs_sandbox
from support.sessions import call, in_both, session
from tokencourse.checks import wire
from tokengrader.errors import GraderFault
from tokengrader.judge import forking, sandbox
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import CRASHED, Confinement
from tokengrader.judge.session import Session

pytestmark = needs_sandbox
NAMESPACES = ["cgroup", "ipc", "mnt", "net", "pid", "user", "uts"]
LOOK = """
import os, subprocess, sys, tempfile
from pathlib import Path
def look(expression):
    return eval(expression)
def attempt(action, *args):
    try:
        return action(*args)
    except OSError:
        return None
"""


@pytest.fixture
def new_server(monkeypatch):
    monkeypatch.setattr(sandbox, "_SERVERS", {})


def look(student, expression):
    student.run(LOOK)
    return call(student, "look", expression)


def server_of(name):
    return psutil.Process(sandbox._SERVERS[name]._process.pid)


@in_both
def test_a_worker_inherits_nothing_from_an_earlier_one(force, tmp_path, name):
    force(name)
    traces = "[hasattr(sys.modules['numpy'], 'mine'), 'MINE' in os.environ, Path('mine').exists()]"
    with session(tmp_path) as first:
        first.run("import numpy, os; numpy.mine = os.environ['MINE'] = '1'; open('mine', 'w')")
        assert look(first, traces) == [True] * 3
        with session(tmp_path) as beside:
            assert look(beside, traces) == [False] * 3
    with session(tmp_path) as later:
        assert look(later, traces) == [False] * 3


@in_both
def test_a_worker_has_no_channel_to_the_server_or_to_other_forks(force, tmp_path, name):
    force(name)
    with session(tmp_path) as student:
        student.run("import os")
        keeper = psutil.Process(student._worker._process.pid)
        worker = max(keeper.children(), key=psutil.Process.num_threads)
        targets = [str(link.readlink()) for link in Path(f"/proc/{worker.pid}/fd").iterdir()]
        assert sorted(t.partition(":")[0] for t in targets if t != os.devnull) == ["pipe", "pipe"]
        modes = {mapping.perms for mapping in worker.memory_maps(grouped=False)}
        assert {mode for mode in modes if "w" in mode} <= {"rw-p", "rwxp"}  # none is shared


def test_each_worker_has_all_the_namespaces_of_a_sandbox_of_its_own(force, tmp_path):
    force("bubblewrap")
    spaces = f"{{os.readlink(f'/proc/%s/ns/{{name}}') for name in {NAMESPACES}}}"
    judges = {str(Path("/proc/self/ns", name).readlink()) for name in NAMESPACES}
    with session(tmp_path) as first, session(tmp_path) as second:
        own, others = look(first, spaces % "self"), look(second, spaces % "self")
        assert own == look(first, spaces % 1)
    assert len(own | others | judges) == 3 * len(NAMESPACES)


def test_a_new_program_gains_no_capability(force, tmp_path):
    force("bubblewrap")
    with session(tmp_path) as student:
        status = look(student, "subprocess.check_output(['cat', '/proc/self/status'], text=True)")
    assert all(f"{kind}:\t{0:016}\n" in status for kind in ["CapInh", "CapPrm", "CapEff", "CapAmb"])


def test_the_files_that_the_server_loaded_cannot_be_reached_for_writing(force, tmp_path):
    force("bubblewrap")
    links = "[Path('/proc/self', link) for link in ['exe', 'cwd/../..', 'root']]"
    links += " + list(Path('/proc/self/map_files').iterdir())"
    with session(tmp_path) as student:
        flags = look(student, f"[(s := attempt(os.statvfs, p)) and s.f_flag for p in {links}]")
    assert len(flags) > 50 and all(flag is None or flag & os.ST_RDONLY for flag in flags)


@in_both
def test_the_instructors_settings_stay_outside(force, new_server, monkeypatch, tmp_path, name):
    import matplotlib

    (settings := tmp_path / "settings").mkdir()
    (settings / "matplotlibrc").write_text("lines.linewidth: 77")
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        (settings / fonts.name).symlink_to(fonts)
    monkeypatch.setenv("MPLCONFIGDIR", str(settings))
    monkeypatch.setenv("TOKENGRADER_SECRET", "of this course")
    force(name)
    with session(tmp_path) as student:
        assert look(student, "sys.modules['matplotlib'].rcParams['lines.linewidth']") == 1.5
        assert "TOKENGRADER_SECRET" not in server_of(name).environ() | look(
            student, "{**os.environ}"
        )
        assert look(student, "tempfile.gettempdir() == os.environ['HOME'] == os.getcwd()")


@in_both
def test_a_crash_is_noticed_although_a_child_holds_the_pipes(force, tmp_path, name):
    force(name)
    with session(tmp_path) as student:
        student.run("import os, time\ndef f():\n    os.fork() or time.sleep(99)\n    os._exit(1)")
        assert student.call("f", wire.encode(()), 10, None).problem == CRASHED


@in_both
def test_a_server_that_is_killed_costs_no_student_anything(force, new_server, tmp_path, name):
    force(name)
    with session(tmp_path) as first:
        first.run("x = 1")
        (server := server_of(name)).kill()
        server.wait()
        with session(tmp_path) as second:
            assert look(second, "'matplotlib.figure' in sys.modules")
        assert look(first, "x") == 1


def test_a_server_that_cannot_start_says_why(force, new_server, monkeypatch, tmp_path):
    (broken := tmp_path / "server.py").write_text("raise SystemExit('the cause')")
    monkeypatch.setattr(forking, "SERVER", broken)
    force("landlock")
    with pytest.raises(GraderFault, match=r"starts workers has ended.*the cause"):
        sandbox.require_sandbox()


def test_without_preloading_the_server_stays_small_and_plots_work(force, new_server, tmp_path):
    force("landlock")
    with closing(Session([], Confinement(Limits(), True, tmp_path, preload=False))) as student:
        assert not look(student, "'matplotlib' in sys.modules")
        assert student.run("import matplotlib.pyplot as plt; plt.plot([1]); plt.savefig('a')")[0]
        assert not any("numpy" in mapping.path for mapping in server_of("landlock").memory_maps())
