"""Follow a learner's route on any system, and check what each step gives.

Run it with the Python that has the course: `python .ci/learner_route.py [STEP ...]`.
It works in a temporary copy of the course, and fetches the data that it lacks.
"""

import argparse
import io
import json
import platform
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import psutil
from nbclient import NotebookClient

from tokencourse import workspace
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.folder import Course

ROOT = Path(__file__).resolve().parents[1]
COPIED = ["course/lessons", "release", "source"]
LESSONS = ["02-bpe", "09-shipping"]  # between them, every tokenizer library, and plots
ASSIGNMENT, NOTEBOOK = "02-bpe", "work/02-bpe/bpe.ipynb"
PATIENCE = 600  # seconds for one cell or command: only so that a failure ends

# It passes the examples, but also merges the end of one symbol with the start of the next.
WRONG_MERGE_PAIR = """\
def merge_pair(word, pair):
    return tuple(" ".join(word).replace(" ".join(pair), "".join(pair)).split())
"""
# No other exercise calls this one, so `check` waits for few time limits.
ENDLESS_DECODE = """\
def decode(ids, vocabulary):
    pieces, text, position = list(vocabulary), "", 0
    while position < len(ids):
        text = pieces[ids[position]]
    return text
"""


def expect(text: str, *phrases: str, without: str | None = None) -> None:
    for phrase in phrases:
        assert phrase in text, f"Expected {phrase!r} in:\n{text}"
    assert without is None or without not in text, f"Did not expect {without!r} in:\n{text}"


def program(name: str) -> str:
    """Return the installed command, which is found even if its environment is not activated."""
    path = shutil.which(name, path=sysconfig.get_path("scripts"))
    assert path, f"{name} is not installed for {sys.executable}"
    return path


def run(folder: Path, name: str, *arguments: str, status: int = 0) -> str:
    command = [program(name), *arguments]
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=PATIENCE
    )
    output = result.stdout + result.stderr
    assert result.returncode == status, f"{command} exited with {result.returncode}:\n{output}"
    expect(output, without="Traceback")
    return output


def save_answers(folder: Path, **answers: str) -> Draft:
    """Save the learner's notebook with right answers, except for those that are given."""
    draft = Draft(Course.open(folder).master(ASSIGNMENT)).solve()
    for name, source in answers.items():
        draft.write(name, source)
    (folder / NOTEBOOK).write_bytes(bytes(draft))
    return draft


def execute(notebook: nbformat.NotebookNode, folder: Path, *, allow_errors: bool = False) -> str:
    """Run a notebook in a real kernel, and return what it printed, with its errors."""
    client = NotebookClient(notebook, timeout=PATIENCE, allow_errors=allow_errors)
    client.execute(cwd=str(folder))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.get("evalue", "") for output in outputs)


def answer_at_the_cell(folder: Path, name: str, source: str) -> str:
    """Run the answer and its examples, and then a cell that shows that the kernel still works."""
    draft = save_answers(folder, **{name: source})
    cells = [draft.cell(cell_id) for cell_id in ("setup", name, f"{name}-visible")]
    draft.notebook.cells = [*cells, nbformat.v4.new_code_cell("print('still alive')")]
    output = execute(draft.notebook, (folder / NOTEBOOK).parent, allow_errors=True)
    expect(output, "still alive", without="Practice stopped early")
    return output


def request(url: str, method: str = "GET") -> bytes:
    opener = build_opener(ProxyHandler({}))  # the server is on this machine
    with opener.open(Request(url, method=method), timeout=PATIENCE) as response:
        return bytes(response.read())


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def started(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Start a server. After a failure, show its log, and end it with its children."""
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    with ThreadPoolExecutor(1) as reader:  # a full pipe would block the server
        assert process.stdout
        log = reader.submit(process.stdout.read)
        try:
            yield process
        except BaseException:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()
            print(log.result().decode("ascii", "backslashreplace"))
            raise


def wait_for(url: str, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            request(url)
            return
        time.sleep(0.5)
    raise AssertionError("JupyterLab did not start")


def doctor(folder: Path) -> None:
    expect(run(folder, "tokencourse", "doctor"), "Nothing needs fixing.")


def lab(folder: Path) -> None:
    port, token = free_port(), secrets.token_hex()
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"]
    command = [program("tokencourse"), "lab", *options, f"--IdentityProvider.token={token}"]

    def url(path: str) -> str:
        return f"http://127.0.0.1:{port}/{path}?token={token}"

    with started(command, folder) as server:
        wait_for(url("api/status"), server)
        expect(request(url("lab")).decode(), "JupyterLab")
        for page in ("work/contents.ipynb", NOTEBOOK):
            assert json.loads(request(url(f"api/contents/{page}")))["content"]["cells"]
        request(url("api/shutdown"), "POST")
        assert server.wait(PATIENCE) == 0


def lessons(folder: Path) -> None:
    for name in LESSONS:
        path = folder / workspace.LESSONS / f"{name}.ipynb"
        execute(nbformat.read(path, as_version=4), path.parent)


def cell_right(folder: Path) -> None:
    output = execute(save_answers(folder).notebook, (folder / NOTEBOOK).parent)
    expect(output, "merge_pair: all 3 examples passed.", without="very slow")
    expect(output, "practice cases passed.", without="practice cases failed")
    expect(output, "Well done.", without="Practice stopped early")  # the last cell's verdict


def cell_wrong(folder: Path) -> None:
    output = answer_at_the_cell(folder, "merge_pair", WRONG_MERGE_PAIR)
    expect(output, "practice cases failed", "Likely cause")


def cell_endless(folder: Path) -> None:
    output = answer_at_the_cell(folder, "decode", ENDLESS_DECODE)
    expect(output, "endless loop", "line 3: while position")


def check_right(folder: Path) -> None:
    save_answers(folder)
    expect(run(folder, "tokengrader", "check", ASSIGNMENT), "Well done.", without="very slow")


def check_wrong(folder: Path) -> None:
    save_answers(folder, merge_pair=WRONG_MERGE_PAIR)
    output = run(folder, "tokengrader", "check", ASSIGNMENT, status=1)
    expect(output, "Likely cause", "count_pairs: 10 of 10 points", "Next: merge_pair.")


def check_endless(folder: Path) -> None:
    save_answers(folder, decode=ENDLESS_DECODE)
    output = run(folder, "tokengrader", "check", ASSIGNMENT, status=1)
    expect(output, "ran out of time", "count_pairs: 10 of 10 points", "Next: decode.")


STEPS: dict[str, Callable[[Path], None]] = {
    "doctor": doctor,
    "lab": lab,
    "lessons": lessons,
    "cell-right": cell_right,
    "cell-wrong": cell_wrong,
    "cell-endless": cell_endless,
    "check-right": check_right,
    "check-wrong": check_wrong,
    "check-endless": check_endless,
}


@contextmanager
def course_copy() -> Iterator[Path]:
    """Give a course folder with a space and an accent in its path, as many people's have."""
    with TemporaryDirectory(prefix="Zoë Smith ", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        for part in COPIED:
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "nbgrader_config.py", folder)
        yield folder


def passes(name: str) -> bool:
    start = time.monotonic()
    try:
        with course_copy() as folder:
            if name != "lab":  # which must make these copies itself
                list(workspace.copy_assignments(folder))
            STEPS[name](folder)
    except Exception:
        print(f"FAILED  {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"passed  {name} ({time.monotonic() - start:.0f} s)", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", help=f"any of: {', '.join(STEPS)}. Default: all")
    names = parser.parse_args().steps or list(STEPS)
    if unknown := set(names) - set(STEPS):
        parser.error(f"there is no step {min(unknown)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows is not UTF-8
    # On Windows, zmq says that it starts a thread of its own. That is harmless.
    warnings.filterwarnings("ignore", "Proactor event loop")
    print(f"Python {platform.python_version()} on {platform.platform()}", flush=True)
    failed = [name for name in names if not passes(name)]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
