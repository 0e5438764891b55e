"""TeX as MathML, which a browser draws with no script and no network."""

import re

from latex2mathml.converter import convert


def to_mathml(tex: str, display: str) -> str:
    """Return a TeX formula as MathML. `display` is "inline" or "block"."""
    markup = convert(tex, display=display)
    # As in TeX, a slash is set tight, and a name such as "sin" gets room (from the style sheet).
    markup = markup.replace("<mo>&#x0002F;", '<mo lspace="0" rspace="0" stretchy="false">/')
    return re.sub(r"<mi>(?=[a-z]{2})", '<mi class="function">', markup)


def unknown_command(mathml: str) -> str | None:
    """Return the first command that the converter did not know, and so passed through."""
    found = re.search(r"\\[A-Za-z]+", mathml)
    return found[0] if found else None
