"""Pack a still picture, a script and the script's data into one output that needs no kernel.

Python draws every part, with the course's displays. The script only chooses which parts to show.
"""

import base64
import gzip
import json
from collections.abc import Mapping
from importlib.resources import files

from tokencourse.display.markup import View, styled


def note(html: str) -> str:
    """Return this HTML as a paragraph in smaller type."""
    return styled("div", "font-size:90%;margin:6px 0", html)


def embed(script: str, still: View, parts: Mapping[str, object]) -> View:
    """Return one output that shows `still`, and replaces it where scripts may run.

    `script` names a file here that defines `start(root, parts)`. Strings in `parts` are HTML.
    """
    code = _read(script) + _read("embed.js")
    # The parts repeat themselves, so they pack well. Base64 also cannot end the script's tag.
    content = json.dumps({"style": _read("embed.css"), **parts}, ensure_ascii=False).encode()
    packed = base64.b64encode(gzip.compress(content, mtime=0)).decode()
    advice = note("<i>This is a still picture. To play, allow scripts or run the cell.</i>")
    call = f'(() => {{\n{code}\nmount(document.currentScript.parentElement, "{packed}");\n}})();'
    return View(
        f'<div class="tokencourse-play">{still.html}{advice}<script>{call}</script></div>',
        still.text,
    )


def _read(name: str) -> str:
    return files("tokencourse.play").joinpath(name).read_text(encoding="utf-8")
