import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from support.courses import run
from tokencourse import terminal
from tokencourse.files import write_atomically

PROGRAM = r"""
import sys, rich, typer
from tokencourse.errors import CourseError
from tokencourse.terminal import new_app, run

TEXT = "<\u2581low \u674e jos\udce9>"  # the last is a file name that is not UTF-8
app = new_app("")

@app.command()
def show():
    print(TEXT)
    typer.echo(TEXT)
    typer.echo(TEXT, err=True)
    rich.print(TEXT)
    raise CourseError(TEXT)

run(app)
"""


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "ascii", "utf-8"])
def test_any_text_is_printed_in_any_encoding(encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    command = [sys.executable, "-c", PROGRAM, "show"]
    result = subprocess.run(command, env=environment, capture_output=True)
    assert (result.stdout.count(b"low "), result.stderr.count(b"low ")) == (3, 2)
    shown = "<▁low 李 jos\udce9>".encode(encoding, "backslashreplace")
    assert result.stdout.startswith(shown)
    assert result.stderr.splitlines()[-1] == b"Error: " + shown


@pytest.mark.parametrize("program", ["tokencourse", "tokengrader"])
def test_version_and_help(program, tmp_path):
    assert run(tmp_path, program, "--version") == f"tokencourse {version('tokencourse')}\n"
    assert "Usage" in run(tmp_path, program, "--help", PYTHONIOENCODING="ascii", COLUMNS="20")


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("folder", "folder is a folder, but a file is needed"),
        ("file/grades.csv", "file is a file, but a folder is needed"),
    ],
)
def test_a_path_of_the_wrong_kind_is_explained(output, message, tmp_path, monkeypatch):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    app = terminal.new_app("")
    app.command("write")(lambda: write_atomically(tmp_path / output, b""))
    monkeypatch.setattr(sys, "argv", ["program", "write"])
    with pytest.raises(SystemExit, match=message):
        terminal.run(app)
