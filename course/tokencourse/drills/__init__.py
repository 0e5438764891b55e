"""The drills that end each lesson. They need no script, so they work wherever HTML is shown."""

import json
from html import escape
from pathlib import Path
from typing import Any

from tokencourse.display.markup import BLUE, GREY, ORANGE, View, styled
from tokencourse.errors import CourseError

DATA = Path(__file__).parent
# Where style sheets are allowed, "Another" replaces a variant. Elsewhere the next appears below it.
_STYLE = """<style>
.drill-variant:has(+ details[open]), .drill-next[open] > summary { display: none; }
.drill code { white-space: pre-wrap; overflow-wrap: anywhere; }
.drill summary { cursor: pointer; }
.drill table { width: auto; table-layout: auto; font-size: inherit; margin: 0 0 12px !important; }
.drill th, .drill td { padding: 2px 10px; border: 1px solid #8886; }
.drill td code, .drill th code { white-space: pre; }
</style>"""


def drills(chapter: str) -> View:
    """Show a chapter's drills, such as those of "02-bpe". Each option opens its explanation."""
    known = sorted(path.stem for path in DATA.glob("*.json"))
    if chapter not in known:
        raise CourseError(f"There are no drills for {chapter!r}. Choose from: {', '.join(known)}.")
    questions = json.loads((DATA / f"{chapter}.json").read_text("utf-8"))
    parts = [_question(number, each) for number, each in enumerate(questions, start=1)]
    titles = "; ".join(each["title"] for each in questions)
    return View(_STYLE + "".join(parts), f"Drills, to open in a notebook: {titles}.")


def _question(number: int, question: dict[str, Any]) -> str:
    first, *others = map(_variant, question["variants"])
    rest = ""
    for variant in reversed(others):
        button = styled("summary", "margin:8px 0", "Another")
        rest = f'<details class="drill-next">{button}{variant}{rest}</details>'
    title = f"<p><b>{number}. {escape(question['title'])}</b></p>"
    style = "margin:12px 0 28px;overflow-x:auto;line-height:1.5"
    return f'<div class="drill" style="{style}">{title}{first}{rest}</div>'


def _variant(variant: dict[str, Any]) -> str:
    options = []
    for at, (text, why) in enumerate(variant["options"]):
        verdict, tint = ("Right.", BLUE) if at == variant["key"] else ("Not this one.", ORANGE)
        choice = styled("summary", f"padding:4px 8px;background:{GREY}", text)
        reply = styled("div", f"padding:4px 8px;background:{tint}", f"<b>{verdict}</b> {why}")
        options.append(styled("details", "margin:4px 0", choice + reply))
    return f'<div class="drill-variant">{variant["text"]}{"".join(options)}</div>'
