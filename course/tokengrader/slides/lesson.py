"""Read a lesson as sections, each a row of blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from html import escape
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode

from tokencourse.errors import CourseError
from tokengrader.slides.markup import markdown

_FOLDED = re.compile(r"<details>\s*<summary>.*?</summary>(.*?)</details>", re.S)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Kind(Enum):
    """What a block of a lesson is."""

    HEADING = auto()
    PARAGRAPH = auto()
    LIST = auto()
    DISPLAY = auto()  # a table, a formula, a quoted rule, or code in the prose
    EXERCISE = auto()  # a question with a folded answer
    SETUP = auto()  # code that shows nothing
    PRINTED = auto()  # code that shows only plain text
    PICTURE = auto()  # code that shows a plot, a table or tokens
    PLAY = auto()  # code that shows a thing to play with


OUTPUTS = (Kind.PRINTED, Kind.PICTURE, Kind.PLAY)
_KINDS = {
    "heading_open": Kind.HEADING,
    "paragraph_open": Kind.PARAGRAPH,
    "bullet_list_open": Kind.LIST,
    "ordered_list_open": Kind.LIST,
}


@dataclass(frozen=True)
class Block:
    """One paragraph, list, exercise or code cell of a lesson."""

    kind: Kind
    source: str  # Markdown, or Python
    result: str = ""  # an exercise's answer in Markdown, or a cell's output in HTML


@dataclass
class Section:
    """A heading, and the blocks up to the next heading."""

    title: str
    parent: str = ""  # the title of the section that a subsection is in
    blocks: list[Block] = field(default_factory=list)


def read_lesson(path: Path) -> list[Section]:
    """Return a lesson's sections. The first has the lesson's title, and its introduction."""
    sections: list[Section] = []
    parent = ""
    for block in (block for cell in _cells(path) for block in _blocks(cell)):
        if block.kind is Kind.HEADING:
            title = block.source.splitlines()[0].strip("# ")
            is_subsection = block.source.startswith("###")
            sections.append(Section(title, parent if is_subsection else ""))
            parent = parent if is_subsection else title
        elif sections:
            sections[-1].blocks.append(block)
    if not sections:
        raise CourseError(f"{path} has no heading. Begin it with its title, as in `# Title`.")
    return sections


def _cells(path: Path) -> list[NotebookNode]:
    try:
        cells = list(nbformat.reads(path.read_text("utf-8-sig"), 4).cells)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise CourseError(f"{path} is not a notebook that can be read. Restore it.") from None
    code = [cell for cell in cells if cell.cell_type == "code"]
    if code and not any(cell.get("outputs") for cell in code):
        raise CourseError(f"{path} has no outputs. Run all its cells, save it, and try again.")
    return cells


def _blocks(cell: NotebookNode) -> Iterator[Block]:
    if cell.cell_type == "code":
        yield _code_block(cell)
    elif cell.cell_type == "markdown":
        *exercises, rest = _FOLDED.split(cell.source)
        for before, answer in zip(exercises[::2], exercises[1::2], strict=True):
            blocks = list(_prose_blocks(before))
            start = max((n + 1 for n, b in enumerate(blocks) if b.kind is Kind.HEADING), default=0)
            yield from blocks[:start]
            question = "\n\n".join(block.source for block in blocks[start:])
            yield Block(Kind.EXERCISE, question, answer.strip())
        yield from _prose_blocks(rest)


def _prose_blocks(text: str) -> Iterator[Block]:
    lines = text.split("\n")
    for token in markdown().parse(text):
        if token.level == 0 and token.map and token.type != "hr":
            source = "\n".join(lines[slice(*token.map)]).strip()
            kind = _KINDS.get(token.type, Kind.DISPLAY)
            yield Block(kind, source.replace("\n", " ") if kind is Kind.PARAGRAPH else source)


def _code_block(cell: NotebookNode) -> Block:
    shown = [html for html in map(_output_html, cell.get("outputs", [])) if html]
    if not shown:
        kind = Kind.SETUP
    elif any("<script" in html for html in shown) or _has_widget(cell):
        kind = Kind.PLAY
    elif all(html.startswith("<pre>") for html in shown):
        kind = Kind.PRINTED
    else:
        kind = Kind.PICTURE
    return Block(kind, cell.source, "".join(f'<div class="output">{html}</div>' for html in shown))


def _has_widget(cell: NotebookNode) -> bool:
    return any("widget-view" in kind for output in cell.outputs for kind in output.get("data", {}))


def panels(html: str) -> list[str]:
    """Cut an output that has three or more panels, each under a rule, into its panels."""
    page = BeautifulSoup(html, "html.parser")
    found = page.select(".output > div > div[style*='border-top']")
    is_all = "".join(panel.get_text() for panel in found) == page.get_text()
    return [str(panel) for panel in found] if is_all and len(found) >= 3 else [html]


def _output_html(output: NotebookNode) -> str:
    """Return "" for what shows nothing without a kernel, and for warnings."""
    data = output.get("data", {})
    if html := data.get("text/html"):
        page = BeautifulSoup(html, "html.parser")
        return str(html) if page.get_text().strip() or page.select("img, svg, script") else ""
    if png := data.get("image/png"):
        alt = escape(data.get("text/plain", ""))
        return f'<img src="data:image/png;base64,{escape(png)}" alt="{alt}" width="640">'
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    else:
        text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
    return f"<pre>{escape(_TERMINAL_COLOUR.sub('', text).rstrip())}</pre>" if text.strip() else ""
