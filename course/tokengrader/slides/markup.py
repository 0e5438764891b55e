"""A lesson's Markdown and code as HTML that needs nothing from outside the page."""

from functools import cache
from typing import Any

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tokencourse.errors import CourseError
from tokengrader.pages.maths import to_mathml, unknown_command


@cache
def markdown() -> MarkdownIt:
    """Return the Markdown parser, which knows tables and turns formulas into MathML."""
    return MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_formula)


def _formula(tex: str, options: dict[str, Any]) -> str:
    cure = "Write it in another way in the lesson."
    try:
        mathml = to_mathml(tex, "block" if options["display_mode"] else "inline")
    except Exception:  # the converter's errors have no common base
        raise CourseError(f"The formula ${tex}$ cannot be read. {cure}") from None
    if unknown := unknown_command(mathml):
        raise CourseError(f"A slide cannot show {unknown}, in the formula ${tex}$. {cure}")
    return mathml


def prose_html(text: str) -> str:
    """Return Markdown as HTML.

    A link to another file of the course would lead nowhere, so only its words stay.
    """
    page = BeautifulSoup(markdown().render(text), "html.parser")
    for link in page.select("a:not([href^='http'])"):
        link.unwrap()
    return str(page)


def code_html(code: str) -> str:
    """Return Python code as HTML, with syntax colours."""
    return str(highlight(code, PythonLexer(), HtmlFormatter()))


def code_style() -> str:
    """Return the CSS for `code_html`."""
    return str(HtmlFormatter(style="xcode").get_style_defs(".highlight"))
