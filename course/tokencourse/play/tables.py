"""The explorer's table. Its styles are inline, so the still picture can use it too."""

from collections.abc import Iterable
from html import escape

from tokencourse.display.markup import View, styled
from tokencourse.play.survey import Count

_CELL = "padding:2px 4px;border:0;vertical-align:baseline"
_LEFT, _RIGHT = f"{_CELL};text-align:left", f"{_CELL};text-align:right"
_BAR = "display:inline-block;height:9px;background:#56b4e9"
_LONGEST_BAR = 50  # per cent of its cell, as in the script


def table(groups: Iterable[str]) -> str:
    """Return the table as HTML, with its titles above these groups of rows."""
    titles = [(_LEFT, 27, "Language"), (_RIGHT, 19, "Tokens"), (_RIGHT, 17, "Cost")]
    cells = "".join(styled("th", f"{side};width:{width}%", text) for side, width, text in titles)
    cells += styled("th", f"{_LEFT};padding-left:1em", "Premium")
    style = "width:100%;max-width:50em;margin:0;border-collapse:collapse;font-size:inherit"
    return styled("table", style, f"<thead><tr>{cells}</tr></thead>{''.join(groups)}")


def group_heading(name: str) -> str:
    """Return the row that names a tokenizer, as HTML."""
    style = f"{_LEFT};padding-top:8px;border-top:1px solid gray"
    return f'<tr><th colspan="4" scope="rowgroup" style="{style}">{escape(name)}</th></tr>'


def row(language: str, count: Count, price: float, highest: float) -> View:
    """Draw one language's tokens, cost and premium.

    A lossy count is struck out and gets no bar, since it would look like a bargain.
    """
    figures = [f"{count.tokens:,}", f"{count.cost(price):,.2f}", f"{count.premium:.2f}"]
    tag = "s" if count.is_lossy else "span"
    tokens = f"<{tag}>{figures[0]}</{tag}>"
    cost = f'<{tag} data-cents="{count.cents}">{figures[1]}</{tag}>'
    premium = styled(tag, "display:inline-block;min-width:2.9em", figures[2])
    if not count.is_lossy:
        style = f"{_BAR};width:{_LONGEST_BAR * count.premium / highest:.1f}%"
        premium += f'<span data-premium="{count.premium:.2f}" style="{style}"></span>'
    if warning := _warning(count):
        premium += " " + styled("small", "display:inline-block", warning)
    cells = [
        styled("td", _LEFT, escape(language)),
        styled("td", _RIGHT, tokens),
        styled("td", _RIGHT, cost),
        styled("td", f"{_LEFT};padding-left:1em", premium),
    ]
    text = f"  {language}: {figures[0]} tokens, cost {figures[1]}, premium {figures[2]}"
    return View(f"<tr>{''.join(cells)}</tr>", f"{text} ({warning})" if warning else text)


def _warning(count: Count) -> str:
    if count.is_lossy:
        return f"not really cheap: {count.lost_share:.1%} lost"
    return "under 1% lost" if count.lost_share else ""
