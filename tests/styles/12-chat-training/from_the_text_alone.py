"""A model's solution, written from the lesson and the released text alone."""

import json
import unicodedata
from collections import Counter
from itertools import accumulate, groupby, pairwise

IM_START, IM_END = 128011, 128012
THINK, END_THINK = 128002, 128003
CALL, END_CALL = 128015, 128016
ASSISTANT, NEWLINE = 78191, 198


def assistant_body(message):
    blocks = []
    if message.get("reasoning"):
        blocks.append([THINK, f"\n{message['reasoning']}\n", END_THINK])
    content = message["content"].lstrip("\n")
    if content:
        blocks.append([content])
    for call in message.get("tool_calls") or []:
        blocks.append([CALL, f"\n{json.dumps(call, ensure_ascii=False)}\n", END_CALL])
    return [part for block in blocks for part in ["\n", *block]][1:]


def chat_parts(messages, add_generation_prompt):
    loose = []
    for message in messages:
        role = "user" if message["role"] == "tool" else message["role"]
        body = assistant_body(message) if role == "assistant" else [message["content"]]
        loose += [IM_START, role + "\n", *body, IM_END, "\n"]
    if add_generation_prompt:
        loose += [IM_START, "assistant\n"]
    parts = []
    for is_text, run in groupby(loose, key=lambda part: isinstance(part, str)):
        neighbours = list(run)
        parts.extend(["".join(neighbours)] if is_text else neighbours)
    return parts


def loss_mask(ids):
    starts = [at for at, token in enumerate(ids) if token == IM_START]
    mask = [0] * len(ids)
    for start, end in pairwise([*starts, len(ids)]):
        turn = list(ids[start:end])
        if turn[1:2] == [ASSISTANT]:
            header = 3 if turn[2:3] == [NEWLINE] else 2
            mask[start + header : end] = [1] * (len(turn) - header)
    return mask


def truncate_chat(roles, lengths, limit):
    system = [0] if roles[0] == "system" else []
    room = limit - sum(lengths[at] for at in system)
    for start, role in enumerate(roles):
        if role == "user" and sum(lengths[start:]) <= room:
            return system + list(range(start, len(roles)))
    raise ValueError("The last exchange does not fit.")


def boundaries(pieces):
    """Map each boundary's offset in bytes to the number of pieces before it."""
    return {offset: at for at, offset in enumerate(accumulate(map(len, pieces), initial=0))}


def find_drift(written, encoded):
    if b"".join(written) != b"".join(encoded):
        raise ValueError("The two lists spell different bytes.")
    in_written, in_encoded = boundaries(written), boundaries(encoded)
    drifts = []
    for start, end in pairwise(sorted(in_written.keys() & in_encoded.keys())):
        ours = list(written[in_written[start] : in_written[end]])
        theirs = list(encoded[in_encoded[start] : in_encoded[end]])
        if ours != theirs:
            drifts.append((in_written[start], ours, theirs))
    return drifts


def append_turn(ids, mask, reply, message):
    chosen = list(reply)
    added = [NEWLINE, IM_START, *message, IM_END, NEWLINE, IM_START, ASSISTANT, NEWLINE]
    if IM_END in chosen:
        chosen = chosen[: chosen.index(IM_END) + 1]
    else:
        added.insert(0, IM_END)
    return [*ids, *chosen, *added], [*mask, *[1] * len(chosen), *[0] * len(added)]


def safe_length(text, stops):
    """Return the length of the text without its longest end that begins a stop."""
    for at in range(len(text)):
        if any(stop.startswith(text[at:]) for stop in stops):
            return at
    return len(text)


def stream_until(pieces, stops):
    chunks, waiting = [], ""
    for number, piece in enumerate(pieces, start=1):
        waiting += piece
        found = [waiting.index(stop) for stop in stops if stop in waiting]
        if found:
            return [*chunks, waiting[: min(found)]]
        cut = len(waiting) if number == len(pieces) else safe_length(waiting, stops)
        chunks.append(waiting[:cut])
        waiting = waiting[cut:]
    return chunks


def lost_characters(round_trips):
    lost = Counter()
    for pair in round_trips:
        before, after = (Counter(unicodedata.normalize("NFD", text)) for text in pair)
        lost += before - after
    return dict(lost)


def has_run(ids, run):
    return any(list(ids[at : at + len(run)]) == list(run) for at in range(len(ids)))


def forged_markers(markers, probes, unknown_id):
    forged = {}
    for name, run in markers.items():
        texts = sorted(text for text, ids in probes.items() if has_run(ids, run))
        if texts and unknown_id not in run:
            forged[name] = texts
    return forged
