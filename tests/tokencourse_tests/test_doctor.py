import json
import os
import shutil
import sys

import pytest
from typer.testing import CliRunner

from tokencourse import cli, doctor
from tokencourse.data import MANIFEST, DataError, fetch
from tokencourse.doctor import Level


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A data folder that holds only bert."""
    shutil.copytree(fetch("bert").parent, tmp_path / "data" / "bert")
    monkeypatch.setenv("TOKENCOURSE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def fetched(monkeypatch):
    """The names that the command asks for. Only t5 fails."""
    names = []

    def pretend(name, rehash):
        names.append(name)
        if name == "t5":
            raise DataError("t5 is out of reach")

    monkeypatch.setattr(cli, "fetch", pretend)
    return names


def run(*arguments):
    return CliRunner().invoke(cli.app, arguments)


def test_missing_items_are_only_notices(folder):
    result = run("doctor")
    assert result.exit_code == 0, result.output
    assert "ok     bert" in result.output
    assert "notice t5" in result.output
    assert "`tokencourse data t5`" in result.output
    assert [path.name for path in folder.iterdir()] == ["bert"]


def test_a_corrupt_item_fails(folder):
    (folder / "bert" / "tokenizer.json").write_text("{}")
    result = run("doctor")
    assert result.exit_code == 1
    assert "failed bert" in result.output
    assert "`tokencourse data bert`" in result.output


def test_a_file_in_place_of_the_folder_fails(folder, monkeypatch):
    monkeypatch.setenv("TOKENCOURSE_DATA", str(folder / "bert" / "tokenizer.json"))
    assert doctor.check_folder().level is Level.FAILED


def test_a_read_only_folder_is_a_notice_unless_it_is_absent(folder, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert doctor.check_folder().level is Level.NOTICE
    monkeypatch.setenv("TOKENCOURSE_DATA", str(folder / "absent"))
    assert doctor.check_folder().level is Level.FAILED


def test_a_nearly_full_disk_is_a_notice(folder, monkeypatch):
    usage = shutil.disk_usage(folder)._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert "1.0 MB free" in doctor.check_folder().detail


@pytest.mark.parametrize(
    ("line", "words"),
    [("not-a-course-package", "not installed"), ("numpy<1", "the course needs <1")],
)
def test_a_missing_or_wrong_package_fails_with_its_cure(line, words):
    finding = doctor.check_requirement(line)
    assert finding.level is Level.FAILED
    assert words in finding.detail
    assert f'pip install "{line}"' in finding.cure


def test_a_kernel_of_another_python_fails(tmp_path, monkeypatch):
    spec = {"argv": [str(tmp_path / "python")], "display_name": "Other", "language": "python"}
    (tmp_path / "kernels" / "python3").mkdir(parents=True)
    (tmp_path / "kernels" / "python3" / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    finding = doctor.check_kernel()
    assert finding.level is Level.FAILED
    assert "ipykernel install" in finding.cure


def test_no_npm_is_a_notice(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert doctor.check_npm().level is Level.NOTICE


def test_data_says_what_is_ready_and_where(folder):
    result = run("data", "bert")
    assert result.exit_code == 0
    assert result.output.startswith("ready  bert")
    assert str(folder) in result.output


def test_data_takes_all_that_the_course_uses_and_goes_on_after_a_failure(fetched):
    result = run("data")
    assert fetched == [name for name in MANIFEST if name not in ("o200k_base", "gpt2-rest")]
    assert "t5 is out of reach" in result.output
    assert "Not fetched: t5." in str(result.exception)


def test_the_weights_of_one_lesson_are_named_but_not_fetched(folder, monkeypatch):
    monkeypatch.setattr(cli, "fetch", lambda name, rehash: None)
    for command in ("data", "doctor"):
        assert "`tokencourse data gpt2-rest`" in run(command).output
    assert "gpt2-rest" not in run("data", "bert").output
    assert "ready  gpt2-rest" in run("data", "gpt2-rest").output


def test_a_misspelt_name_is_one_message_before_any_download(fetched, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["tokencourse", "data", "bert", "brt"])
    with pytest.raises(SystemExit, match="Error: There is no data item 'brt'"):
        cli.main()
    assert fetched == []
