"""A lecture as one HTML page, with reveal.js inside it."""

from importlib.resources import files
from itertools import accumulate

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from tokengrader.slides.budget import Lecture, minutes
from tokengrader.slides.markup import code_html, code_style, prose_html
from tokengrader.slides.reveal import reveal_files


def deck_html(lecture: Lecture) -> str:
    """Return a lecture as one page that needs no other file."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["prose"] = lambda text: Markup(prose_html(text))
    environment.filters["code"] = lambda text: Markup(code_html(text))
    environment.filters["minutes"] = minutes
    return environment.from_string(_read("deck.html")).render(
        lecture=lecture,
        starts=list(accumulate(map(minutes, lecture.main), initial=0.0)),
        reveal=reveal_files(),
        style=code_style() + _read("deck.css"),
        script=_read("deck.js"),
    )


def _read(name: str) -> str:
    return files("tokengrader.slides").joinpath(name).read_text("utf-8")
