"""A question's Markdown as HTML that needs no style sheet, since an LMS keeps none."""

from functools import cache

from markdown_it import MarkdownIt

CELL = "border:1px solid #888;padding:2px 8px;text-align:left"
STYLES = {
    "<table>": '<table style="border-collapse:collapse;margin:6px 0">',
    "<th>": f'<th style="{CELL}">',
    "<td>": f'<td style="{CELL}">',
    "<pre>": '<pre style="white-space:pre-wrap">',
    # Otherwise a right-to-left token would take its neighbours' places.
    "<code>": '<code dir="ltr">',
}


def block(markdown: str) -> str:
    return _styled(_parser().render(markdown))


def line(markdown: str) -> str:
    return _styled(_parser().renderInline(markdown))


@cache
def _parser() -> MarkdownIt:
    """This preset shows a tag, such as `<unk>`, as it was typed."""
    return MarkdownIt("js-default").disable("image")


def _styled(html: str) -> str:
    for plain, styled in STYLES.items():
        html = html.replace(plain, styled)
    return html.strip()
