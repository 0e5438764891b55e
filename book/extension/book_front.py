"""Make the front page: the playground, what a reader can do here, and then the contents page."""

import re
from collections.abc import Collection
from pathlib import Path

import jinja2
import nbformat

import book_playground

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
)


def add_welcome(
    contents: nbformat.NotebookNode, lessons: Collection[str], *, is_live: bool, is_ours: bool
) -> None:
    """Put the welcome under the title of the contents page. `lessons` are those on the site."""
    welcome = _TEMPLATES.get_template("front.md").render(
        lessons={int(number[0]): name for name in lessons if (number := re.match(r"\d+", name))},
        first_lesson=next((f"{name}.ipynb" for name in lessons), ""),
        articles=book_playground.ARTICLES,
        is_live=is_live,
        is_ours=is_ours,
    )
    add_under_title(contents, welcome, "Contents")
    contents.metadata["html_theme.sidebar_secondary.remove"] = True  # the playground needs the room


def add_under_title(notebook: nbformat.NotebookNode, markdown: str, default_title: str) -> None:
    """Insert `markdown` after the notebook's title. A notebook with none gets `default_title`."""
    first = next(iter(notebook.cells), None)
    if first is None or first.cell_type != "markdown" or not first.source.startswith("# "):
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(f"# {default_title}"))
    title, _, rest = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{markdown}\n{rest}"
