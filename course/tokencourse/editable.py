"""Make `pip install -e .` work in a folder whose path is not ASCII.

Hatchling writes the folder's path into a .pth file as UTF-8. Python 3.11 reads that file in the
system's encoding, which on Windows is another, and then does not find the package. The build hooks
of a clone and of a bundle run this file before anything is installed, so it needs no library.
"""

import base64
import csv
import hashlib
import io
import zipfile


def escape_paths(wheel: str) -> None:
    """Rewrite the .pth files of an editable wheel in ASCII, which every encoding reads alike."""
    with zipfile.ZipFile(wheel) as archive:
        entries = archive.infolist()
        files = {entry.filename: archive.read(entry) for entry in entries}
    escaped = {
        name: "\n".join(map(_escaped, content.decode().splitlines())).encode()
        for name, content in files.items()
        if name.endswith(".pth") and not content.isascii()
    }
    if not escaped:
        return
    [record] = [name for name in files if name.endswith(".dist-info/RECORD")]
    files |= escaped | {record: _updated_record(files[record], escaped)}
    with zipfile.ZipFile(wheel, "w") as archive:
        for entry in entries:
            archive.writestr(entry, files[entry.filename])


def _escaped(path: str) -> str:
    return f"import sys; sys.path.append({path!a})"  # Python runs a line that starts with import


def _updated_record(record: bytes, changed: dict[str, bytes]) -> bytes:
    """Return the wheel's list of files, with the new hash and size of each changed one."""
    updated = io.StringIO()
    writer = csv.writer(updated, lineterminator="\n")
    for name, digest, size in csv.reader(record.decode().splitlines()):
        if name in changed:
            digest, size = _digest(changed[name]), str(len(changed[name]))
        writer.writerow([name, digest, size])
    return updated.getvalue().encode()


def _digest(content: bytes) -> str:
    encoded = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return f"sha256={encoded.decode().rstrip('=')}"
