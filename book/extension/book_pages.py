"""Gather the book's pages from the lessons, the released assignments and the glossary.

Sphinx reads one folder, so the pages are copied into the build folder, with their links fixed.
Only what `pages` lists is copied, which keeps source/ out of the site.
"""

import base64
import posixpath
import re
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx
from sphinx.config import Config

import book_exercises
from tokencourse.contents import CHAPTER_ID
from tokengrader.course.bundle import ALONE

OURS = Path(__file__).parents[2]  # the checkout, or the wheel's copy of it
FRONT_PAGE = "course/lessons/00-contents.ipynb"
GLOSSARY = "book/glossary.md"

# Code comes first, so that what looks like a link inside it is passed over. A path has no colon,
# which leaves other hosts alone; a heading, as Jupyter names it, may have colons and brackets.
_LINK = re.compile(
    r"(`+).*?\1|(?<!!)\[(?P<text>[^\[\]]*)\]"
    r"\((?P<target>(?!\))[^\s():#]*(#([^\s()]|\([^\s()]*\))*)?)\)",
    re.DOTALL,
)

# The link holds the file itself: from disk, a browser would show a linked notebook and not save it.
_DOWNLOAD = """\
:::{{note}}
:class: for-reading
This page is for reading. To solve the assignment, open `work/{chapter}/{name}` in the course's
JupyterLab. You can also <a download="{name}" href="{address}">download the notebook</a>,
which needs the `tokencourse` package to run.
:::"""


@dataclass(frozen=True)
class Book:
    root: Path  # a course folder
    assignments: list[str]  # all, and all lessons, if none is named
    lessons: list[str]

    @cached_property
    def names(self) -> dict[str, str]:
        """For each file of the course that is in the book, its name there."""
        lessons = self.root.glob("course/lessons/*.ipynb")
        released = self.root.glob("release/[!.]*/*.ipynb")
        names = {p: p.name for p in lessons if not p.stem[0].isdigit() or self.has(p.stem)}
        for path in released:
            if path.parent.name in self.assignments or not self.assignments:
                names[path] = f"assignment-{path.parent.name}.ipynb"
        found = {path.relative_to(self.root).as_posix(): name for path, name in names.items()}
        return found | {FRONT_PAGE: "index.ipynb", GLOSSARY: "glossary.md"}

    def has(self, chapter: str) -> bool:
        return chapter in self.lessons + self.assignments or not self.assignments

    def path(self, origin: str) -> Path:
        """A course folder has no glossary, unless its instructor wrote one."""
        return (self.root if (self.root / origin).exists() else OURS) / origin

    def relink(self, markdown: str, origin: str) -> str:
        """Make the links of the file `origin` lead to pages, and other links plain text.

        In our own checkout, a link to no file at all stays, for Sphinx to report.
        """

        def fix(link: re.Match[str]) -> str:
            if not link["target"]:
                return link[0]
            path, mark, heading = unquote(link["target"]).partition("#")
            folder, name = posixpath.split(origin)
            target = posixpath.normpath(posixpath.join(folder, path or name))
            target = re.sub("^work/", "release/", target)  # that copy exists only in JupyterLab
            if target in self.names:
                return f"[{link['text']}]({self.names[target]}{mark}{default_slugify(heading)})"
            return link["text"] if self.root != OURS or (OURS / target).exists() else link[0]

        return _LINK.sub(fix, markdown)

    def contents(self) -> str:
        """The side bar."""
        names = sorted(self.names.values(), key=_by_number)
        lessons = [name for name in names if name[0].isdigit()]
        assignments = [name for name in names if name.startswith("assignment-")]
        others = [name for name in reversed(names) if name not in [*lessons, *assignments]]
        others.remove(self.names[FRONT_PAGE])
        parts = {"Lessons": lessons, "Explore": others, "Assignments": assignments}
        return "\n".join(
            "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", "", *part, "```"])
            for caption, part in parts.items()
        )

    def page(self, origin: str) -> nbformat.NotebookNode:
        notebook: nbformat.NotebookNode = nbformat.read(self.path(origin), as_version=4)
        notebook.metadata.pop("widgets", None)
        language = notebook.metadata.setdefault("language_info", {"name": "python"})
        language["pygments_lexer"] = "ipython3"
        if origin == FRONT_PAGE:
            notebook.cells = list(filter(self._is_on_front_page, notebook.cells))
            notebook.cells.append(nbformat.v4.new_markdown_cell(self.contents()))
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self.relink(cell.source, origin)
        if origin.startswith("release/"):
            _add_download_note(notebook, self.root / origin)
            book_exercises.mark_answers(notebook)
        return notebook

    def _is_on_front_page(self, cell: nbformat.NotebookNode) -> bool:
        if ALONE in cell.metadata.get("tags", []):
            return self.root == OURS
        return not CHAPTER_ID.match(cell.get("id", "")) or self.has(cell.id)


def _by_number(name: str) -> str:
    """A key by which 9 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def _add_download_note(notebook: nbformat.NotebookNode, path: Path) -> None:
    if notebook.cells[0].cell_type != "markdown" or not notebook.cells[0].source.startswith("# "):
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(f"# {path.parent.name}"))
    address = "data:application/x-ipynb+json;base64," + base64.b64encode(path.read_bytes()).decode()
    note = _DOWNLOAD.format(chapter=path.parent.name, name=path.name, address=address)
    title, _, rest = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{note}\n{rest}"


def gather(app: Sphinx, config: Config) -> None:
    chosen = (
        list(filter(None, names.split("/"))) for names in (config.assignments, config.lessons)
    )
    book = Book(Path(config.course_folder or OURS), *chosen)
    folder = Path(app.doctreedir) / "pages"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for origin, name in book.names.items():
        if origin.endswith(".ipynb"):
            nbformat.write(book.page(origin), folder / name)
        else:
            text = book.path(origin).read_text(encoding="utf-8")
            (folder / name).write_text(book.relink(text, origin), encoding="utf-8")
    app.srcdir = folder


def keep_scratch_in_build_folder(app: Sphinx) -> None:
    """myst-nb would leave a folder called jupyter_execute beside the site."""
    settings = vars(app.env)["mystnb_config"]
    settings.output_folder = str(Path(app.doctreedir) / "outputs")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("course_folder", "", "env")
    app.add_config_value("assignments", "", "env")  # with "/" between them
    app.add_config_value("lessons", "", "env")
    app.connect("config-inited", gather)
    app.connect("builder-inited", keep_scratch_in_build_folder, priority=900)
    return {"parallel_read_safe": True}
