"""The right answers of 12-chat-training."""

import json
import unicodedata
from collections import Counter
from itertools import accumulate, groupby, pairwise
from typing import Any

Ids = list[int]
Message = dict[str, Any]
Part = int | str
Drift = tuple[int, list[bytes], list[bytes]]

# SmolLM3's ids
IM_START, IM_END = 128011, 128012
THINK, END_THINK = 128002, 128003
CALL, END_CALL = 128015, 128016
SYSTEM, USER, ASSISTANT, NEWLINE = 9125, 882, 78191, 198
GENERATION_PROMPT = [IM_START, ASSISTANT, NEWLINE]


def blocks_of(message: Message) -> list[list[Part]]:
    """The reasoning, the content and the calls of a message, without those that it lacks."""
    if message["role"] != "assistant":
        return [[message["content"]]]
    blocks: list[list[Part]] = []
    if message.get("reasoning"):
        blocks.append([THINK, "\n", message["reasoning"], "\n", END_THINK])
    if content := message["content"].lstrip("\n"):
        blocks.append([content])
    for call in message.get("tool_calls", []):
        blocks.append([CALL, "\n", json.dumps(call, ensure_ascii=False), "\n", END_CALL])
    return blocks


def turn(role: str, blocks: list[list[Part]]) -> list[Part]:
    """Return the parts of one turn: its markers, its role, and each block on a new line."""
    lines = [part for block in blocks for part in ["\n", *block]]
    return [IM_START, role, *(lines or ["\n"]), IM_END, "\n"]


def join_texts(parts: list[Part]) -> list[Part]:
    """Join neighbouring strings into one. Special ids stay apart."""
    joined: list[Part] = []
    for is_text, run in groupby(parts, key=lambda part: isinstance(part, str)):
        neighbours = list(run)
        joined += ["".join(map(str, neighbours))] if is_text else neighbours
    return joined


def chat_parts(messages: list[Message], add_generation_prompt: bool) -> list[Part]:
    """Return a chat as text and special ids. A tool's message goes into a user turn."""
    parts: list[Part] = []
    for message in messages:
        role = "user" if message["role"] == "tool" else message["role"]
        parts += turn(role, blocks_of(message))
    if add_generation_prompt:
        parts += [IM_START, "assistant\n"]
    return join_texts(parts)


def turns_of(ids: Ids) -> list[Ids]:
    """Split ids into turns, each of which begins with `IM_START`."""
    starts = [at for at, id_ in enumerate(ids) if id_ == IM_START]
    return [ids[start:end] for start, end in pairwise([*starts, len(ids)])]


def loss_mask(ids: Ids) -> Ids:
    """Return 1 for each id of an assistant's turn after its header, and 0 for the others."""
    mask = []
    for ids_of_turn in turns_of(ids):
        unscored = len(ids_of_turn)
        if ids_of_turn[:2] == [IM_START, ASSISTANT]:
            unscored = 3 if ids_of_turn[:3] == GENERATION_PROMPT else 2
        mask += [0] * unscored + [1] * (len(ids_of_turn) - unscored)
    return mask


def truncate_chat(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """Return the indexes of the messages to keep within `limit` tokens.

    These are any system message, and the longest ending that begins with a user's message.
    """
    system = [0] if roles[0] == "system" else []
    for start, role in enumerate(roles):
        kept = [*system, *range(start, len(roles))]
        if role == "user" and sum(lengths[at] for at in kept) <= limit:
            return kept
    raise ValueError("the last exchange does not fit")


def boundaries(pieces: list[bytes]) -> dict[int, int]:
    """For each boundary, in bytes, the number of pieces before it."""
    return {end: count for count, end in enumerate(accumulate(map(len, pieces), initial=0))}


def stretches(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """Each side's pieces between neighbouring shared boundaries, whether they differ or not."""
    ours, theirs = boundaries(written), boundaries(encoded)
    return [
        (ours[start], written[ours[start] : ours[end]], encoded[theirs[start] : theirs[end]])
        for start, end in pairwise(sorted(ours.keys() & theirs.keys()))
    ]


def find_drift(written: list[bytes], encoded: list[bytes]) -> list[Drift]:
    """Return each stretch in which two segmentations of one text differ, with its place."""
    if b"".join(written) != b"".join(encoded):
        raise ValueError("the pieces spell different texts")
    return [
        (at, ours, theirs) for at, ours, theirs in stretches(written, encoded) if ours != theirs
    ]


def without_padding(reply: Ids) -> Ids:
    """Return a reply up to its first `IM_END`, which is included."""
    return reply[: reply.index(IM_END) + 1] if IM_END in reply else reply


def append_turn(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """Add a model's reply and the next message to a chat's ids and mask.

    Only the ids that the model wrote are scored.
    """
    written = without_padding(reply)
    added = [NEWLINE, IM_START, *message, IM_END, NEWLINE, *GENERATION_PROMPT]
    if IM_END not in written:
        added.insert(0, IM_END)
    return [*ids, *written, *added], [*mask, *[1] * len(written), *[0] * len(added)]


def first_stop(text: str, stops: list[str]) -> int | None:
    """Return the index at which the earliest stop string begins, or None."""
    return min((text.index(stop) for stop in stops if stop in text), default=None)


def held_lengths(text: str, stops: list[str]) -> list[int]:
    """The length of each end of the text that is the beginning of a stop string."""
    return [size for stop in stops for size in range(1, len(stop)) if text.endswith(stop[:size])]


def stream_until(pieces: list[str], stops: list[str]) -> list[str]:
    """Return the text to send after each piece, up to the first stop string.

    Text that may be the start of a stop string is held back.
    """
    chunks, sent = [], 0
    for count, text in enumerate(accumulate(pieces), start=1):
        stop = first_stop(text, stops)
        if stop is not None or count == len(pieces):
            chunks.append(text[sent:stop])
            break
        safe = len(text) - max(held_lengths(text, stops), default=0)
        chunks.append(text[sent:safe])
        sent = safe
    return chunks


def lost_characters(round_trips: list[tuple[str, str]]) -> dict[str, int]:
    """Count the characters, in NFD, that are missing after each (text, decoded) round trip."""
    lost: Counter[str] = Counter()
    for text, decoded in round_trips:
        before, after = unicodedata.normalize("NFD", text), unicodedata.normalize("NFD", decoded)
        for character in dict.fromkeys(before):
            lost[character] += max(0, before.count(character) - after.count(character))
    return {character: count for character, count in lost.items() if count}


def contains(ids: Ids, run: Ids) -> bool:
    """Tell whether `run` occurs in `ids` without a gap."""
    return any(ids[at : at + len(run)] == run for at in range(len(ids)))


def forged_markers(
    markers: dict[str, Ids], probes: dict[str, Ids], unknown_id: int | None
) -> dict[str, list[str]]:
    """Return, for each marker that typed text can forge, the probe texts that do so."""
    forged: dict[str, list[str]] = {}
    for text in sorted(probes):
        for name, run in markers.items():
            if unknown_id not in run and contains(probes[text], run):
                forged.setdefault(name, []).append(text)
    return forged
