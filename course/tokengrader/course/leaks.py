"""Search files meant for students for what only staff may have."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tokengrader.exercises.secret import course_secret
from tokengrader.notebooks.master import Role, grade_id, model_answer
from tokengrader.stores.folder import Course

STAFF_SIGNS = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|(from|import) tokengrader")
SHORTEST = 40  # characters; a shorter line may be there by chance


def find_leak(files: dict[str, bytes], course: Course) -> str:
    """Describe the first leak, or return nothing. This finds copies, not paraphrases."""
    secrets = [(what, text) for what, raw in _private(course) if (text := _squeezed(raw))]
    for name, content in files.items():
        text = _readable(content)
        if "tokengrader" in name:
            return f"{name} is part of tokengrader"
        if sign := STAFF_SIGNS.search(text):
            return f"{name} holds `{sign[0]}`"
        text = _squeezed(text)
        for what, secret in secrets:
            if secret in text:
                return f"{name} holds {what}"
    return ""


def _private(course: Course) -> Iterator[tuple[str, str]]:
    yield "the course secret", course_secret(course.root)
    for what, text in [*_answers_and_tests(course), *_staff_code()]:
        if len(_squeezed(text)) >= SHORTEST:
            yield what, text


def _answers_and_tests(course: Course) -> Iterator[tuple[str, str]]:
    for master in map(course.master, course.assignments()):
        for cell in master.cells(Role.SOLUTION, Role.TEST):
            for kind, code in re.findall(r"(?s)### BEGIN ([A-Z ]+)\n(.*?)### END", cell.source):
                yield f"the {kind.lower()} of {grade_id(cell)}", code
        for cell in master.cells(Role.WRITTEN):
            yield f"the model answer of {grade_id(cell)}", model_answer(cell).partition("\n\n")[0]


def _staff_code() -> Iterator[tuple[str, str]]:
    for path in Path(__file__).parents[1].rglob("*.py"):
        if path.name != "__init__.py":
            yield f"tokengrader's {path.name}", path.read_text("utf-8")


def _readable(content: bytes) -> str:
    """Return a file's text, and for a notebook also its cells and outputs joined up."""
    text = content.decode("utf-8-sig", "replace")
    with suppress(ValueError):
        text += "".join(_strings(json.loads(text)))
    return text


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _squeezed(text: str) -> str:
    return "".join(text.split())
