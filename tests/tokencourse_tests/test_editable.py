import base64
import hashlib
import site
import sys
import zipfile

import pytest

from tokencourse.editable import escape_paths

PTH, RECORD = "_course.pth", "course-1.dist-info/RECORD"


def write_wheel(path, folder):
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(PTH, folder)
        wheel.writestr(RECORD, f"{PTH},sha256=old,1\n{RECORD},,\n")
    return path


@pytest.mark.parametrize("folder", [r"C:\Users\Zoë O'Neil\course", r"C:\Users\李明\course"])
def test_a_path_is_found_whatever_encoding_python_reads_it_in(tmp_path, monkeypatch, folder):
    wheel = write_wheel(tmp_path / "course.whl", folder)
    escape_paths(str(wheel))
    zipfile.ZipFile(wheel).extractall(tmp_path)
    content = (tmp_path / PTH).read_bytes()
    assert content.isascii()

    monkeypatch.setattr(sys, "path", sys.path.copy())
    site.addsitedir(str(tmp_path))
    assert folder in sys.path

    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    lines = (tmp_path / RECORD).read_text().splitlines()
    assert lines == [f"{PTH},sha256={digest},{len(content)}", f"{RECORD},,"]


def test_a_plain_path_stays_as_editors_can_read_it(tmp_path):
    wheel = write_wheel(tmp_path / "course.whl", "/home/ada/course")
    before = wheel.read_bytes()
    escape_paths(str(wheel))
    assert wheel.read_bytes() == before
