"""Fetch the libraries that the site runs on by their hashes, and lay them out for a browser."""

import json
import re
import tarfile
from pathlib import Path

from tokencourse.data.items import File, Item, NpmPackage, Wheel
from tokencourse.data.store import fetch_item

_LINES = (Path(__file__).parents[1] / "runtime.txt").read_text("utf-8").splitlines()[1:]
PINS = {re.split("(?<=.)@|==", line)[0]: line.split() for line in _LINES}
MODULES = [name for name in PINS if name not in ("pyodide", "numpy")]
EDITOR = [name for name in MODULES if not name.startswith("@huggingface/")]
# CodeMirror's modules import each other by package name, which this map resolves with no bundler.
IMPORTS = {name: f"./runtime/{name.lstrip('@')}.js" for name in EDITOR}

PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
PYODIDE_FILES += ["pyodide-lock.json", "python_stdlib.zip"]
FOR_PYODIDE = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")
CREDITS = """\
{pyodide}: Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/), with its source at
https://github.com/pyodide/pyodide. It holds Python, under the PSF License.

{numpy}: its licences are in numpy.whl.
"""


def _fetched(name: str) -> Path:
    spec, size, sha256 = PINS[name]
    source = Wheel(spec, options=FOR_PYODIDE) if name == "numpy" else NpmPackage(spec)
    stem = re.sub(r"[^\w.]+", "-", spec).strip("-")
    file = File(f"site/{stem}.{'whl' if name == 'numpy' else 'tgz'}", int(size), sha256, (source,))
    return fetch_item(Item(stem, spec, (file,), "", "", ""), "tokengrader site")


def _unpacked(name: str) -> dict[str, bytes]:
    with tarfile.open(_fetched(name)) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {path.partition("/")[2]: file.read() for path, file in files if file}


def files() -> dict[str, bytes]:
    pyodide = _unpacked("pyodide")
    # Some hosts do not know .mjs, and a browser refuses a module of the wrong type.
    found = {f"pyodide/{name.replace('.mjs', '.js')}": pyodide[name] for name in PYODIDE_FILES}
    found["numpy.whl"] = _fetched("numpy").read_bytes()
    credits = [CREDITS.format(pyodide=PINS["pyodide"][0], numpy=PINS["numpy"][0])]
    for name in MODULES:
        package = _unpacked(name)
        about = json.loads(package["package.json"])
        module = (about.get("module") or about["main"]).removeprefix("./")
        found[f"{name.lstrip('@')}.js"] = package[module]
        credits.append(f"{PINS[name][0]}:\n\n{package['LICENSE'].decode()}")
    return found | {"LICENSES.txt": "\n".join(credits).encode()}
