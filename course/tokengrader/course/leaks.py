"""Search files meant for students for what only staff may have."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tokengrader.exercises.secret import course_secret
from tokengrader.notebooks.excerpt import GIVEN
from tokengrader.notebooks.master import Master, Role, grade_id, model_answer
from tokengrader.stores.folder import Course

KEY_SIGN = "This file holds the key of a quiz"
STAFF_SIGNS = re.compile(
    rf"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|(from|import) tokengrader|{KEY_SIGN}"
)
CURE = "Students must not get that. Take it out, and try again."
SHORTEST = 40  # characters; a shorter line may be there by chance
BLOCK = SHORTEST // 2


def find_leak(
    files: dict[str, bytes],
    course: Course,
    handed_out: Collection[str],
    manual: Collection[str] = (),
) -> str:
    """Describe the first leak and its cure, or return nothing. This finds copies, not paraphrases.

    `handed_out` names the assignments among the files. `manual` names the pages of our manual,
    which show the markers of staff code on purpose. They are searched for everything else.
    """
    secrets = [(leak, _squeezed(raw)) for leak, raw in _private(course, handed_out) if raw]
    texts = {name: _readable(content) for name, content in files.items()}
    squeezed = {name: _squeezed(text) for name, text in texts.items()}
    secrets = _worth_searching_for(secrets, squeezed.values())
    for name, text in texts.items():
        if "tokengrader" in name:
            return f"{name} is part of tokengrader. {CURE}"
        if name not in manual and (sign := STAFF_SIGNS.search(text)):
            return f"{name} holds `{sign[0]}`. {CURE}"
        for leak, secret in secrets:
            if secret in squeezed[name]:
                return f"{name} holds {leak}"
    return ""


def _worth_searching_for(
    secrets: list[tuple[str, str]], texts: Iterable[str]
) -> list[tuple[str, str]]:
    """Leave out the secrets that cannot be in any text. That is far quicker than searching.

    Cut the texts into blocks. A copy of a secret that is at least two blocks long covers a whole
    block, and one such block starts within its first BLOCK characters.
    """
    starts = {secret: {secret[at : at + BLOCK] for at in range(BLOCK)} for _, secret in secrets}
    blocks = (text[at : at + BLOCK] for text in texts for at in range(0, len(text), BLOCK))
    found = set[str]().union(*starts.values()).intersection(blocks)
    return [
        (leak, secret)
        for leak, secret in secrets
        if len(secret) < 2 * BLOCK or starts[secret] & found
    ]


def _private(course: Course, handed_out: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each private text, after what it is and how to keep it back."""
    yield f"the course secret. {CURE}", course_secret(course.root)
    setup = (cell for name in handed_out for cell in course.master(name).cells(Role.SETUP))
    given = _squeezed("".join(cell.source for cell in setup if grade_id(cell).endswith(GIVEN)))
    for name in course.assignments():
        for what, text in _answers_and_tests(course.master(name)):
            if len(_squeezed(text)) < SHORTEST:
                continue
            if _squeezed(text) not in given:
                yield f"{what}. {CURE}", text
            elif name in handed_out:  # an excerpt may give it, but not beside the exercise itself
                yield f"{what}, which {name} asks for. Add {name} to c.Bundle.held_back.", text
    for what, text in _staff_code():
        if len(_squeezed(text)) >= SHORTEST:
            yield f"{what}. {CURE}", text


def _answers_and_tests(master: Master) -> Iterator[tuple[str, str]]:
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
