"""Reach the network through the user's own clients, so their mirrors and proxies apply."""

import errno
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tokencourse.data.items import HubFile, SourceError
from tokencourse.data.transfer import Transfer

CLIENT_SECONDS = 900  # for pip or npm to fetch a few megabytes on a poor line


def hub_url(file: HubFile) -> str:
    """Return the address of a file on the Hugging Face Hub, or on the user's mirror of it."""
    from huggingface_hub import hf_hub_url

    return hf_hub_url(file.repo, file.name, revision=file.revision)


def stream(url: str, span: range | None = None) -> Iterator[bytes]:
    """Yield the body of a URL in chunks, or only a span of its bytes."""
    return Transfer(url).read(span)


def pip_download(requirement: str, folder: Path, *more_options: str) -> Path:
    """Download one wheel. It is only read as a zip: nothing is built, installed or run."""
    options = ["--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--no-input"]
    options += more_options
    command = [sys.executable, "-m", "pip", "download", *options, "--retries=2", "--dest=."]
    return _run(f"pip download {requirement}", [*command, requirement], folder, "*.whl")


def npm_pack(spec: str, folder: Path) -> Path:
    """Download one npm package into `folder`, and return its archive. No script of it runs."""
    npm = shutil.which("npm")
    if npm is None:
        raise SourceError("npm is not installed")
    retries = ["--fetch-retries=2", "--fetch-retry-mintimeout=1000", "--fetch-retry-factor=4"]
    command = [npm, "pack", "--ignore-scripts", *retries, spec]
    return _run(f"npm pack {spec}", command, folder, "*.tgz")


def _run(label: str, command: list[str], folder: Path, product: str) -> Path:
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=CLIENT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SourceError(f"`{label}` did not finish in {CLIENT_SECONDS} seconds") from None
    except OSError as error:
        raise SourceError(f"`{label}` did not start ({error})") from error
    if result.returncode == 0 and (path := next(folder.glob(product), None)):
        return path
    if "no space left on device" in result.stderr.lower():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    if "No module named pip" in result.stderr:
        raise SourceError("this Python has no pip (`python -m ensurepip` adds it)")
    raise SourceError(f"`{label}` failed ({_first_error(result.stderr)})")


def _first_error(stderr: str) -> str:
    errors = (line for line in stderr.splitlines() if line.lower().startswith(("error", "npm err")))
    return next(errors, "it gave no reason")[:200]
