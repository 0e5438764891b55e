"""A beginner's loops, with indices and flags. Masks are booleans, and chats are read backwards."""

import json
import unicodedata

IM_START, IM_END = 128011, 128012
THINK, END_THINK = 128002, 128003
CALL, END_CALL = 128015, 128016
ASSISTANT, NEWLINE = 78191, 198


def chat_parts(messages, add_generation_prompt):
    result = []
    for message in messages:
        result.append(IM_START)
        if message["role"] != "assistant":
            name = "system" if message["role"] == "system" else "user"
            result.extend([name + "\n" + message["content"], IM_END, "\n"])
            continue
        text, gap = "assistant\n", ""
        if message.get("reasoning"):
            result.extend([text, THINK, "\n" + message["reasoning"] + "\n", END_THINK])
            text, gap = "", "\n"
        content = message["content"]
        while content.startswith("\n"):
            content = content[1:]
        if len(content) > 0:
            text, gap = text + gap + content, "\n"
        for call in message.get("tool_calls", []):
            written = "\n" + json.dumps(call, ensure_ascii=False) + "\n"
            result.extend([text + gap, CALL, written, END_CALL])
            text, gap = "", "\n"
        if text != "":
            result.append(text)
        result.extend([IM_END, "\n"])
    if add_generation_prompt:
        result.extend([IM_START, "assistant\n"])
    return result


def loss_mask(ids):
    mask = [False] * len(ids)
    i = 0
    while i < len(ids) - 1:
        if ids[i] == IM_START and ids[i + 1] == ASSISTANT:
            i += 2
            if i < len(ids) and ids[i] == NEWLINE:
                i += 1
            while i < len(ids) and ids[i] != IM_START:
                mask[i] = True
                i += 1
        else:
            i += 1
    return mask


def truncate_chat(roles, lengths, limit):
    first = 1 if roles[0] == "system" else 0
    used, best = sum(lengths[:first]), None
    for i in range(len(roles) - 1, first - 1, -1):
        used += lengths[i]
        if used > limit:
            break
        if roles[i] == "user":
            best = i
    if best is None:
        raise ValueError
    return list(range(first)) + list(range(best, len(roles)))


def find_drift(written, encoded):
    if b"".join(written) != b"".join(encoded):
        raise ValueError
    result, i, j = [], 0, 0
    while i < len(written):
        start_i, start_j = i, j
        ahead = len(written[i]) - len(encoded[j])
        while ahead != 0:
            if ahead < 0:
                i += 1
                ahead += len(written[i])
            else:
                j += 1
                ahead -= len(encoded[j])
        i, j = i + 1, j + 1
        if written[start_i] != encoded[start_j]:
            result.append((start_i, written[start_i:i], encoded[start_j:j]))
    return result


def append_turn(ids, mask, reply, message):
    ids, mask = ids.copy(), mask.copy()
    for token in reply:
        ids.append(token)
        mask.append(True)
        if token == IM_END:
            break
    if ids[-1] != IM_END:
        ids.append(IM_END)
    ids.extend([NEWLINE, IM_START])
    ids.extend(message)
    ids.extend([IM_END, NEWLINE, IM_START, ASSISTANT, NEWLINE])
    while len(mask) < len(ids):
        mask.append(False)
    return ids, mask


def stream_until(pieces, stops):
    result, buffer = [], ""
    for i in range(len(pieces)):
        buffer = buffer + pieces[i]
        for j in range(len(buffer)):
            if buffer.startswith(tuple(stops), j):
                result.append(buffer[:j])
                return result
        keep = 0
        for stop in stops:
            for size in range(len(stop)):
                if i != len(pieces) - 1 and size > keep and buffer[-size:] == stop[:size]:
                    keep = size
        result.append(buffer[: len(buffer) - keep])
        buffer = buffer[len(buffer) - keep :]
    return result


def lost_characters(round_trips):
    result = {}
    for pair in round_trips:
        balance = {}
        for side, sign in ((0, 1), (1, -1)):
            for c in unicodedata.normalize("NFD", pair[side]):
                balance[c] = balance.get(c, 0) + sign
        for c in balance:
            if balance[c] > 0:
                result[c] = result.get(c, 0) + balance[c]
    return result


def forged_markers(markers, probes, unknown_id):
    result = {}
    for name in markers:
        wanted = markers[name]
        if unknown_id is not None and wanted.count(unknown_id) > 0:
            continue
        for text in probes:
            for end in range(len(wanted), len(probes[text]) + 1):
                if probes[text][end - len(wanted) : end] == wanted:
                    result[name] = sorted([*result.get(name, []), text])
                    break
    return result
