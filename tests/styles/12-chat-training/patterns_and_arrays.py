"""Regular expressions, NumPy arrays, and tuples in place of lists."""

import json
import re
import unicodedata
from collections import defaultdict

import numpy as np

IM_START, IM_END = 128011, 128012
THINK, END_THINK = 128002, 128003
CALL, END_CALL = 128015, 128016
ASSISTANT, NEWLINE = 78191, 198


def chat_parts(messages, add_generation_prompt):
    parts = []

    def write(*items):
        for item in items:
            if parts and type(item) is type(parts[-1]) is str:
                parts[-1] += item
            else:
                parts.append(item)

    for message in messages:
        write(IM_START, message["role"].replace("tool", "user"), "\n")
        if message["role"] == "assistant":
            separator = []
            if message.get("reasoning", "") != "":
                write(THINK, "\n", message["reasoning"], "\n", END_THINK)
                separator = ["\n"]
            content = re.sub(r"\A\n+", "", message["content"])
            if content != "":
                write(*separator, content)
                separator = ["\n"]
            for call in message.get("tool_calls") or ():
                write(*separator, CALL, "\n", json.dumps(call, ensure_ascii=False), "\n", END_CALL)
                separator = ["\n"]
        else:
            write(message["content"])
        write(IM_END, "\n")
    if add_generation_prompt:
        write(IM_START, "assistant", "\n")
    return tuple(parts)


def loss_mask(ids):
    letters = "".join({IM_START: "S", ASSISTANT: "A", NEWLINE: "N"}.get(id_, "x") for id_ in ids)
    mask = np.zeros(len(ids), dtype=int)
    for match in re.finditer("SAN?([^S]*)", letters):
        mask[match.start(1) : match.end(1)] = 1
    return mask


def truncate_chat(roles, lengths, limit):
    is_system = np.array(roles) == "system"
    needed = np.cumsum(lengths[::-1])[::-1] + np.dot(is_system, lengths)
    starts = np.flatnonzero((np.array(roles) == "user") & (needed <= limit))
    if not starts.size:
        raise ValueError("too long")
    return np.flatnonzero(is_system | (np.arange(len(roles)) >= starts[0]))


def find_drift(written, encoded):
    if b"".join(written) != b"".join(encoded):
        raise ValueError("different texts")
    ends = [np.cumsum([0, *map(len, pieces)]) for pieces in (written, encoded)]
    _, ours, theirs = np.intersect1d(*ends, return_indices=True)
    found = []
    for at in range(len(ours) - 1):
        left, right = written[ours[at] : ours[at + 1]], encoded[theirs[at] : theirs[at + 1]]
        if len(left) + len(right) > 2:
            found.append([ours[at], tuple(left), tuple(right)])
    return found


def append_turn(ids, mask, reply, message):
    end = [*reply, IM_END].index(IM_END)
    tail = [IM_END, NEWLINE, IM_START, *message, IM_END, NEWLINE, IM_START, ASSISTANT, NEWLINE]
    new_ids = np.array(ids + reply[:end] + tail)
    new_mask = np.zeros_like(new_ids)
    new_mask[: len(mask)] = mask
    new_mask[len(ids) : len(ids) + min(end + 1, len(reply))] = 1
    return [new_ids, new_mask]


def stream_until(pieces, stops):
    whole = [re.escape(stop) for stop in stops]
    begun = [re.escape(stop[:size]) + r"\Z" for stop in stops for size in range(1, len(stop))]
    chunks, waiting = [], ""
    for number, piece in enumerate(pieces):
        waiting += piece
        if whole and (match := re.search("|".join(whole), waiting)):
            chunks.append(waiting[: match.start()])
            break
        endings = begun if number < len(pieces) - 1 else []
        at = re.search("|".join([*endings, r"\Z"]), waiting).start()
        chunks.append(waiting[:at])
        waiting = waiting[at:]
    return tuple(chunks)


def lost_characters(round_trips):
    lost = defaultdict(int)
    for text, decoded in round_trips:
        unmatched = list(unicodedata.normalize("NFD", decoded))
        for character in unicodedata.normalize("NFD", text):
            if character in unmatched:
                unmatched.remove(character)
            else:
                lost[character] += 1
    return lost


def forged_markers(markers, probes, unknown_id):
    def spelled(ids):
        return "".join(f"({id_})" for id_ in ids)

    forged = defaultdict(list)
    for text, ids in sorted(probes.items()):
        for name, marker in markers.items():
            if spelled(marker) in spelled(ids) and all(id_ != unknown_id for id_ in marker):
                forged[name].append(text)
    return forged
