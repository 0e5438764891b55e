"""Turn what a worker says a cell showed into outputs that are small, valid and safe to open."""

import re
from typing import Any

import nh3
from nbformat import NotebookNode

from tokengrader.judge.limits import KB, MB, Limits
from tokengrader.notebooks.text import BASE64, IMAGE_TYPES, writable

CUT = "\n[Cut: too much output.]\n"
OVERHEAD = 100  # bytes that an empty output takes in the file
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_INLINE_IMAGE = re.compile(rf"data:(?:{'|'.join(IMAGE_TYPES)});base64,{BASE64.pattern}")
# Enough for the course's displays and pandas, and nothing that can cover or fetch anything.
_STYLES = """align-items background background-color border border-bottom border-collapse
    border-radius border-top color display flex-basis flex-grow flex-wrap font-family font-size
    font-style font-weight height line-height margin max-width padding padding-right text-align
    vertical-align white-space width word-break word-wrap"""


def _attribute(_tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _INLINE_IMAGE.fullmatch(value) else None
    return None if name == "style" and re.search(r"url|image|\\|:\s*-|\s-", value, re.I) else value


_HTML = nh3.Cleaner(
    attributes={"*": {"style", "dir"}, "img": {"src", "alt", "width"}}
    | {cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    attribute_filter=_attribute,
    filter_style_properties=set(_STYLES.split()),
    url_schemes={"data"},
)


def printed(text: str, stream: str = "stdout") -> NotebookNode:
    """Return a cell output that holds printed text."""
    return NotebookNode(output_type="stream", name=stream, text=writable(text))


def error(name: str, text: str) -> NotebookNode:
    """Return a cell output that holds an error, without terminal colour codes."""
    lines = writable(_COLOUR_CODE.sub("", text)).splitlines()
    return NotebookNode(output_type="error", ename=writable(name[:100]), evalue="", traceback=lines)


class Screen:
    """One submission's allowance of output."""

    def __init__(self, limits: Limits) -> None:
        self.text_room = limits.cell_text_kb * KB
        self.room = limits.output_mb * MB

    def accept(self, items: list[Any]) -> list[NotebookNode]:
        """Return a worker's outputs as notebook outputs, cleaned, and cut to the room left."""
        outputs: list[NotebookNode] = []
        text_room, cut = self.text_room, False
        for item in items:
            if self.room <= 0:
                return [*outputs, printed(CUT)]
            match item:
                case ["stdout" | "stderr" as stream, str(text)]:
                    encoded = writable(text[: text_room + 1]).encode()
                    kept = encoded[:text_room]
                    cut, text_room = cut or len(kept) < len(encoded), text_room - len(kept)
                    self._print(outputs, stream, kept.decode(errors="ignore"))
                case ["error", [str(name), str(text)]]:
                    outputs.append(error(name, text[-8000:]))
                    self.room -= OVERHEAD + len(text[-8000:])
                case ["display", dict(forms)]:
                    outputs.append(self._display(forms))
        return [*outputs, printed(CUT)] if cut else outputs

    def _print(self, outputs: list[NotebookNode], stream: str, text: str) -> None:
        self.room -= len(text.encode())
        if outputs and outputs[-1].get("name") == stream:
            outputs[-1].text += text
        elif text:
            self.room -= OVERHEAD
            outputs.append(printed(text, stream))

    def _display(self, forms: dict[Any, Any]) -> NotebookNode:
        data = {}
        for kind, content in forms.items():
            if not isinstance(content, str) or len(content) > self.room:
                continue
            if kind == "text/plain":
                data[kind] = writable(content[: self.text_room])
            elif kind == "text/html" and content.count("<") < 20_000:  # deep nesting parses slowly
                data[kind] = _HTML.clean(writable(content))
            elif kind in IMAGE_TYPES and BASE64.fullmatch(content):
                data[kind] = content
        self.room -= OVERHEAD + sum(len(content.encode()) for content in data.values())
        if not data:
            return printed(CUT)
        return NotebookNode(output_type="display_data", data=NotebookNode(data), metadata={})
