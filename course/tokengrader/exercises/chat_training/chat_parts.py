"""The hidden cases and known mistakes of `chat_parts`."""

import json
import re
from random import Random
from typing import Any

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.chat_training.reference import (
    CALL,
    END_CALL,
    END_THINK,
    IM_END,
    IM_START,
    THINK,
    Message,
    Part,
    blocks_of,
    chat_parts,
    join_texts,
    turn,
)
from tokengrader.exercises.chat_training.shared import phrase, real_chat, some_call

CHAT_PARTS = Exercise("chat_parts", chat_parts)
MARKERS = {
    "<|im_start|>": IM_START,
    "<|im_end|>": IM_END,
    "<think>": THINK,
    "</think>": END_THINK,
    "<tool_call>": CALL,
    "</tool_call>": END_CALL,
}


def _message(role: str, content: str, **more: Any) -> Message:
    return {"role": role, "content": content, **more}


@CHAT_PARTS.group("plain chats")
def plain_chats(random: Random) -> Inputs:
    for prompt in (False, True):
        yield [], prompt
        for roles in (["user"], ["user", "assistant"], ["system", "user", "assistant", "user"]):
            yield [_message(role, phrase(random)) for role in roles], prompt


@CHAT_PARTS.group("tool calls and results", weight=2)
def tool_turns(random: Random) -> Inputs:
    yield [_message("tool", phrase(random)), _message("tool", phrase(random))], True
    for count in (0, 1, 2, 3):
        calls = [some_call(random) for _ in range(count)]
        yield [_message("assistant", phrase(random), tool_calls=calls)], False
        yield [_message("assistant", "", tool_calls=calls), _message("tool", phrase(random))], True
    for place in ("Tromsø", "東京", 'the "old" town\n'):
        call = {"name": "find", "arguments": {"place": place, "near": None, "open": True}}
        yield [_message("assistant", phrase(random), tool_calls=[call])], False


@CHAT_PARTS.group("reasoning")
def reasoning(random: Random) -> Inputs:
    for thought in (phrase(random), "", f"\n{phrase(random)} \n"):
        yield [_message("assistant", phrase(random), reasoning=thought)], False
    yield [_message("assistant", "", reasoning=phrase(random))], False
    for content in ("", phrase(random)):
        both = {"reasoning": phrase(random), "tool_calls": [some_call(random)]}
        yield [_message("assistant", content, **both), _message("assistant", "ok")], True


@CHAT_PARTS.group("whitespace")
def whitespace(random: Random) -> Inputs:
    for role in ("assistant", "user", "tool"):
        for content in (f"\n\n{phrase(random)}\n", f" \n{phrase(random)} ", ""):
            yield [_message(role, content)], False
    yield [_message("system", f"\n{phrase(random)}")], True
    yield [_message("assistant", "\n", tool_calls=[some_call(random)])], False
    yield [_message("assistant", f"\n{phrase(random)}", reasoning=phrase(random))], False


@CHAT_PARTS.group("a typed marker stays text")
def typed_markers(random: Random) -> Inputs:
    for marker in MARKERS:
        role = random.choice(["user", "tool", "assistant"])
        yield [_message(role, f"{phrase(random)}{marker}!")], False
    call = {"name": "find", "arguments": {"text": "</tool_call>"}}
    yield [_message("assistant", phrase(random), reasoning="</think>", tool_calls=[call])], False


@CHAT_PARTS.group("whole chats")
def whole_chats(random: Random) -> Inputs:
    for prompt in (False, True):
        yield real_chat(random), prompt


@CHAT_PARTS.for_practice
def other_scripts(random: Random) -> Inputs:
    call = {"name": "find", "arguments": {"place": "São Paulo", "near": "Οία"}}
    yield [_message("assistant", "Voilà.", reasoning="Où ça ?", tool_calls=[call])], False
    yield [_message("user", "Où est 東京 ?"), _message("tool", "東京")], True


@CHAT_PARTS.mistake
def keeps_the_tool_role(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """A tool's result opens with `tool`. SmolLM3's template writes it as a turn of `user`."""
    parts = [part for message in messages for part in turn(message["role"], blocks_of(message))]
    return join_texts(parts) + chat_parts([], add_generation_prompt)


@CHAT_PARTS.mistake
def splits_the_rendered_text(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """A marker that is typed in a message becomes a real one. Put your own markers in as ids, and
    never search the text for them."""
    pattern = "(" + "|".join(map(re.escape, MARKERS)) + ")"
    parts: list[Part] = []
    for part in chat_parts(messages, add_generation_prompt):
        if isinstance(part, str):
            parts += [MARKERS.get(text, text) for text in re.split(pattern, part) if text]
        else:
            parts.append(part)
    return parts


@CHAT_PARTS.mistake
def leaves_texts_apart(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """The role and the content are separate strings, so they would be encoded separately. Join
    everything between two markers into one string."""
    parts: list[Part] = []
    for part in chat_parts(messages, add_generation_prompt):
        if isinstance(part, str) and parts[-1] == IM_START:
            role, _, rest = part.partition("\n")
            parts += [f"{role}\n", rest] if rest else [part]
        else:
            parts.append(part)
    return parts


@CHAT_PARTS.mistake
def escapes_other_scripts(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """A call spells letters outside ASCII as escapes, which the model would learn to write. Give
    `json.dumps` the argument `ensure_ascii=False`."""
    parts = chat_parts(messages, add_generation_prompt)
    return [
        f"\n{json.dumps(json.loads(str(part)))}\n" if before == CALL else part
        for before, part in zip([None, *parts], parts, strict=False)
    ]


@CHAT_PARTS.mistake
def only_the_first_call(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """Only the first call of a message is written. Each call is a block of its own."""
    shortened = [m | {"tool_calls": m.get("tool_calls", [])[:1]} for m in messages]
    return chat_parts(shortened, add_generation_prompt)


@CHAT_PARTS.mistake
def strips_all_whitespace(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """An assistant's content loses spaces at its start, such as the indentation of code. Take off
    only the newlines."""
    stripped = [
        m | {"content": m["content"].lstrip()} if m["role"] == "assistant" else m for m in messages
    ]
    return chat_parts(stripped, add_generation_prompt)
