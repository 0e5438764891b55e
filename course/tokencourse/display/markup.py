"""The HTML that the displays share.

Styles are inline and plain, because JupyterLab strips style sheets from a notebook that it has not
run. Text takes the page's colour and tints are translucent, so both light and dark themes work.
"""

from dataclasses import dataclass
from html import escape
from itertools import groupby

from tokencourse.display.spelling import Piece, spell, visible

BLUE = "rgba(86,180,233,.25)"
ORANGE = "rgba(230,159,0,.25)"
GREY = "rgba(128,128,128,.12)"

_BOX = "display:inline-block;margin:1px;padding:0 3px;border:1px solid gray;border-radius:3px"
BOXES = "font-family:monospace;line-height:1.6;word-break:break-all"


@dataclass(frozen=True, repr=False)
class View:
    """Something that shows as HTML in a notebook and as plain text anywhere else."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        # Without these classes MathJax would typeset a token such as "$x$".
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.html}</div>'

    def __repr__(self) -> str:
        return self.text


def styled(tag: str, style: str, content: str) -> str:
    """Return an HTML element with an inline style. `content` is HTML, and is not escaped."""
    return f'<{tag} style="{style}">{content}</{tag}>'


def box(piece: Piece, tint: str, caption: str | None = None) -> str:
    """A piece in a bordered box, with an optional caption (its id) underneath."""
    style, content = f"{_BOX};background:{tint}", _spelled(piece)
    if caption is not None:
        style += ";text-align:center"
        content += styled("span", "display:block;font-size:80%", escape(caption))
    return styled("span", style, content)


def bracketed(piece: Piece) -> str:
    """Return a piece in brackets, which stand for its box in plain text."""
    return f"[{visible(piece)}]"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 token" or "1,200 tokens"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def _spelled(piece: Piece) -> str:
    parts = []
    for is_escape, glyphs in groupby(spell(piece), key=lambda glyph: glyph.is_escape):
        text = escape("".join(glyph.text for glyph in glyphs))
        # An escape reads from left to right whatever script surrounds it.
        parts.append(
            f'<bdi dir="ltr" style="font-style:italic">{text}</bdi>' if is_escape else text
        )
    return "".join(parts) or "&nbsp;"
