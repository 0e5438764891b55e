"""Gather the book's pages from the lessons, the released assignments, the glossary and the manual.

Sphinx reads one folder, so the pages are copied into the build folder, with their links fixed.
Only what `pages` lists is copied, which keeps source/ out of the site.
"""

import base64
import posixpath
import re
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx
from sphinx.config import Config

import book_exercises
import book_front
from tokencourse.contents import CHAPTER_ID
from tokengrader.course.bundle import ALONE

OURS = Path(__file__).parents[2]  # the checkout, or the wheel's copy of it
FRONT_PAGE = "course/lessons/00-contents.ipynb"
GLOSSARY = "book/glossary.md"
MANUAL = "docs/README.md"  # its links give the order of the manual's pages
READERS_GUIDES = ["docs/site.md", "docs/playground.md"]  # all that a class's site has of the manual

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
    is_live: bool  # with the playground and the editors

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
        return found | self.manual | {FRONT_PAGE: "index.ipynb", GLOSSARY: "glossary.md"}

    @cached_property
    def manual(self) -> dict[str, str]:
        """The same for the manual's pages, in the order of the side bar."""
        if self.root != OURS or not (OURS / MANUAL).exists():
            origins = [origin for origin in READERS_GUIDES if (OURS / origin).exists()]
        else:
            links = re.findall(r"\]\(([^)#]+\.md)\)", (OURS / MANUAL).read_text("utf-8"))
            origins = [MANUAL, *(posixpath.normpath(f"docs/{link}") for link in links)]
        names = {origin: f"manual-{Path(origin).name.lower()}" for origin in origins}
        return {origin: "manual.md" if origin == MANUAL else names[origin] for origin in names}

    def has(self, chapter: str) -> bool:
        return chapter in self.lessons + self.assignments or not self.assignments

    def path(self, origin: str) -> Path:
        """A course folder has no glossary, unless its instructor wrote one."""
        is_theirs = origin not in self.manual and (self.root / origin).exists()
        return (self.root if is_theirs else OURS) / origin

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

    def side_bar(self) -> str:
        """Each assignment follows its lesson, so that Next leads through the course in order."""
        names = set(self.names.values()) - {self.names[FRONT_PAGE], *self.manual.values()}
        chapters = {name for name in names if name[0].isdigit() or name.startswith("assignment-")}
        parts = {
            "Chapters": sorted(chapters, key=_in_course_order),
            "Explore": sorted(names - chapters, reverse=True),
            "Help": [self.manual[MANUAL]] if MANUAL in self.manual else list(self.manual.values()),
        }
        return "\n".join(_toctree(part, caption) for caption, part in parts.items() if part)

    def text_page(self, origin: str) -> str:
        text = self.relink(self.path(origin).read_text(encoding="utf-8"), origin)
        if origin == MANUAL:
            text += _toctree([name for page, name in self.manual.items() if page != MANUAL])
        return text

    def page(self, origin: str) -> nbformat.NotebookNode:
        notebook: nbformat.NotebookNode = nbformat.read(self.path(origin), as_version=4)
        notebook.metadata.pop("widgets", None)
        language = notebook.metadata.setdefault("language_info", {"name": "python"})
        language["pygments_lexer"] = "ipython3"
        if origin == FRONT_PAGE:
            notebook.cells = list(filter(self._is_on_front_page, notebook.cells))
            notebook.cells.append(nbformat.v4.new_markdown_cell(self.side_bar()))
            names = sorted(self.names.values(), key=_in_course_order)
            lessons = [name.removesuffix(".ipynb") for name in names if name[0].isdigit()]
            is_ours = MANUAL in self.manual
            book_front.add_welcome(notebook, lessons, is_live=self.is_live, is_ours=is_ours)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = self.relink(cell.source, origin)
        if origin.startswith("release/"):
            _add_download_note(notebook, self.root / origin)
            book_exercises.mark_answers(notebook)
        return notebook

    def _is_on_front_page(self, cell: nbformat.NotebookNode) -> bool:
        if ALONE in cell.metadata.get("tags", []) or cell.source in _about_jupyterlab():
            return False
        return not CHAPTER_ID.match(cell.get("id", "")) or self.has(cell.id)


@cache
def _about_jupyterlab() -> list[str]:
    """Return our contents page's section on JupyterLab. An instructor's edit of it is kept."""
    cells = nbformat.read(OURS / FRONT_PAGE, as_version=4).cells
    return [cell.source for cell in cells if cell.get("id") == "how"]


def _toctree(names: list[str], caption: str = "") -> str:
    options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
    return "\n".join(["", "```{toctree}", *options, "", *names, "```", ""])


def _in_course_order(name: str) -> tuple[str, bool]:
    """A key by which 9 comes before 10, and a lesson just before its assignment."""
    chapter = name.removeprefix("assignment-")
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), chapter), chapter != name


def _add_download_note(notebook: nbformat.NotebookNode, path: Path) -> None:
    address = "data:application/x-ipynb+json;base64," + base64.b64encode(path.read_bytes()).decode()
    note = _DOWNLOAD.format(chapter=path.parent.name, name=path.name, address=address)
    book_front.add_under_title(notebook, note, path.parent.name)


def gather(app: Sphinx, config: Config) -> None:
    assignments, lessons = (
        list(filter(None, names.split("/"))) for names in (config.assignments, config.lessons)
    )
    book = Book(Path(config.course_folder or OURS), assignments, lessons, bool(config.checks))
    folder = Path(app.doctreedir) / "pages"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for origin, name in book.names.items():
        if origin.endswith(".ipynb"):
            nbformat.write(book.page(origin), folder / name)
        else:
            (folder / name).write_text(book.text_page(origin), encoding="utf-8")
    (folder / "pictures").mkdir()
    for picture in OURS.glob("docs/pictures/*.png"):  # Sphinx publishes those that a page shows
        shutil.copy(picture, folder / "pictures")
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
