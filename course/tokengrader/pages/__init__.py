"""Templates. The HTML pages stand alone: they run no script and fetch nothing."""

import io
import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

# marking.js has these two patterns as well.
_PICTURE = re.compile(r"!\[[^\]\n]{0,300}\]\((data:image/(?:png|jpeg);base64,[A-Za-z0-9+/=\n]+)\)")
_TIMES = re.compile(r"(?<=[A-Za-z0-9)\]])\*+(?=[A-Za-z0-9(\[])")
# A cause was wrapped for a notebook's width. Its later lines are indented by two more spaces.
_WRAPPED_CAUSE = re.compile(r"(?m)^( *)Likely cause \(.*(\n\1  \S.*)+")


def render(template: str, **values: object) -> str:
    """Fill in a template of this folder. In HTML and XML, values are escaped."""
    return _environment().get_template(template).render(**values)


def render_large(template: str, **values: object) -> bytes:
    """Return a page as UTF-8. As one string, a page for a large class takes far more memory."""
    content = io.BytesIO()
    stream = _environment().get_template(template).stream(**values)
    stream.dump(content, "utf-8", errors="backslashreplace")
    return content.getvalue()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=select_autoescape(["html", "xml"]),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = lambda value: f"{round(value, 2):g}"
    # This preset shows tags, such as `<unk>`, as they were typed, and refuses links to scripts.
    markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")
    markdown.inline.ruler.before("emphasis", "times", _keep_times_sign)
    environment.filters["sentence"] = lambda text: text[:1].upper() + text[1:]
    environment.filters["split_at_pictures"] = _PICTURE.split
    environment.filters["rejoin_causes"] = _rejoin_causes
    environment.filters["markdown"] = lambda text: Markup(markdown.render(text))
    return environment


def _rejoin_causes(verdict: str) -> str:
    """Put each likely cause on one line, so that a narrow page does not wrap it a second time."""
    return _WRAPPED_CAUSE.sub(lambda cause: re.sub(r"\n +", " ", cause[0]), verdict)


def _keep_times_sign(state: StateInline, silent: bool) -> bool:
    """Markdown would show 2*3*4 as 234, with the 3 in italics."""
    if not (found := _TIMES.match(state.src, state.pos)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True
