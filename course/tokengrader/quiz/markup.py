"""A question's Markdown as HTML that needs no style sheet, since an LMS keeps none."""

from functools import cache

from markdown_it import MarkdownIt

CELL = "border:1px solid #888;padding:2px 8px;text-align:left"
STYLES = {
    "<table>": '<table style="border-collapse:collapse;margin:6px 0">',
    "<th>": f'<th style="{CELL}">',
    "<td>": f'<td style="{CELL}">',
    "<pre>": '<pre style="white-space:pre-wrap">',
}


def block(markdown: str) -> str:
    """Return Markdown as HTML, with inline styles on its tables and code."""
    html = bare_block(markdown)
    for plain, styled in STYLES.items():
        html = html.replace(plain, styled)
    return html


def bare_block(markdown: str) -> str:
    """Return Markdown as HTML without styles, for a page that has its own."""
    return _left_to_right(_parser().render(markdown))


def line(markdown: str) -> str:
    """Return one line of Markdown as HTML, with no paragraph around it."""
    return _left_to_right(_parser().renderInline(markdown))


@cache
def _parser() -> MarkdownIt:
    """This preset shows a tag, such as `<unk>`, as it was typed."""
    return MarkdownIt("js-default").disable("image")


def _left_to_right(html: str) -> str:
    """Code keeps its direction, also beside text in a right-to-left script."""
    return html.strip() if html.isascii() else html.replace("<code>", '<code dir="ltr">').strip()
