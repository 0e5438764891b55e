"""A picture of a chat template at work: which tokens were written, and which it added."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

from tokencourse.display.markup import BLUE, BOXES, View, box, bracketed, counted, styled
from tokencourse.display.spelling import visible

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Message = Mapping[str, str]

_RING = "display:inline-block;border:2px solid;border-radius:6px;font-weight:bold;margin:1px"
_BLOCK = "margin:6px 0;padding-left:8px;border-left:3px solid gray"


def show_template(messages: Sequence[Message], prompt: str, tokenizer: Tokenizer) -> View:
    """Draw the messages, and below them the tokens of the `prompt` that a template made."""
    if not messages or not prompt:
        raise ValueError("there is nothing to draw: give some messages, and the prompt for them")
    written = _written_places(messages, prompt)
    encoding = tokenizer.encode(prompt, add_special_tokens=False)
    added = tokenizer.get_added_tokens_decoder()
    blocks: list[list[View]] = []
    for id_, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
        if id_ == encoding.ids[0]:
            blocks.append([])
        is_content = not written.isdisjoint(range(start, end))
        is_special = id_ in added and added[id_].special
        blocks[-1].append(_token(prompt[start:end], is_content=is_content, is_special=is_special))

    sent = f"The program sends {counted(len(messages), 'message')}"
    read = f"The model reads {counted(len(blocks), 'block')}, {counted(len(encoding), 'token')}"
    key = [
        _token("content", is_content=True, is_special=False),
        _token("template", is_content=False, is_special=False),
        _token("special", is_content=False, is_special=True),
    ]
    html = [
        styled("div", "font-weight:bold", sent),
        *map(_message, messages),
        styled("div", "margin:6px 0 6px 1em", "↓ <i>the template, then the tokenizer</i>"),
        styled("div", "font-weight:bold", read),
        *(styled("div", f"{_BLOCK};{BOXES}", "".join(t.html for t in block)) for block in blocks),
        styled("div", "font-size:85%", "Key: " + " ".join(token.html for token in key)),
    ]
    lines = ["".join(token.text for token in block) for block in blocks]
    return View("".join(html), "\n".join([sent, read, *lines]))


def _written_places(messages: Sequence[Message], prompt: str) -> set[int]:
    """The positions in `prompt` of the characters that are some message's content."""
    places: set[int] = set()
    end = len(prompt)
    # From the end, since a default system message at the start may hold the same words.
    for message in reversed(messages):
        role, content = message["role"], message["content"]
        found = prompt.rfind(f"{role}\n{content}", 0, end)
        if found < 0:
            raise ValueError(f"the prompt lacks {content!r} on the line after its role, {role}")
        start = found + len(role) + 1
        places.update(range(start, start + len(content)))
        end = found
    return places


def _message(message: Message) -> str:
    content = escape(message["content"]).replace("\n", "<i>\\n</i>")
    look = f"font-family:monospace;background:{BLUE}"
    return styled("div", _BLOCK, f"{escape(message['role'])}: " + styled("span", look, content))


def _token(piece: str, *, is_content: bool, is_special: bool) -> View:
    # The underline and the ring are for readers who cannot see the tint.
    html = box(piece, BLUE if is_content else "none")
    if is_content:
        html = styled("span", "display:inline-block;border-bottom:3px solid", html)
    text = f"⟦{visible(piece)}⟧" if is_special else bracketed(piece)
    return View(styled("span", _RING, html) if is_special else html, text + "*" * is_content)
