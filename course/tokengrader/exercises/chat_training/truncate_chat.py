"""The hidden cases and known mistakes of `truncate_chat`."""

from itertools import pairwise
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.chat_training.reference import truncate_chat

TRUNCATE_CHAT = Exercise("truncate_chat", truncate_chat)
ROLES = {"s": "system", "u": "user", "a": "assistant", "t": "tool"}


def _chat(random: Random, letters: str) -> tuple[list[str], list[int]]:
    return [ROLES[letter] for letter in letters], [random.randint(5, 60) for _ in letters]


def _room_from(letters: str, lengths: list[int], start: int) -> int:
    """The tokens of the system message, if any, and of the messages from `start` on."""
    return sum(lengths[start:]) + (lengths[0] if letters[0] == "s" else 0)


def _spare_room(random: Random, letters: str, *starts: int) -> Inputs:
    """For each start, a limit with a little more room than the messages from there on need."""
    for start in starts:
        roles, lengths = _chat(random, letters)
        yield roles, lengths, _room_from(letters, lengths, start) + random.randint(1, 4)


@TRUNCATE_CHAT.group("the oldest exchanges go first")
def oldest_first(random: Random) -> Inputs:
    yield from _spare_room(random, "suauaua", 1, 3, 5)
    yield from _spare_room(random, "suau", 1, 3)
    yield *_chat(random, "suaua"), 1000


@TRUNCATE_CHAT.group("exchanges stay whole", weight=2)
def whole_exchanges(random: Random) -> Inputs:
    yield from _spare_room(random, "suaua", 2)
    yield from _spare_room(random, "suattauata", 2, 3, 4, 5, 6)
    yield from _spare_room(random, "suuua", 2, 3)
    for _ in range(2):
        roles, lengths = _chat(random, "suauaua")
        lengths[4] += 500
        yield roles, lengths, 400  # room for the oldest exchange, but not for the middle one


@TRUNCATE_CHAT.group("no system message")
def no_system(random: Random) -> Inputs:
    yield from _spare_room(random, "uauata", 0, 1, 2)
    yield from _spare_room(random, "u", 0)


@TRUNCATE_CHAT.group("at the limit")
def at_the_limit(random: Random) -> Inputs:
    for letters, start in (("suaua", 1), ("suatau", 1), ("uaua", 0)):
        roles, lengths = _chat(random, letters)
        yield roles, lengths, _room_from(letters, lengths, start)
        yield roles, lengths, _room_from(letters, lengths, start) - 1
    for letters in ("su", "suauata", "uaua"):
        roles, lengths = _chat(random, letters)
        room = _room_from(letters, lengths, letters.rindex("u"))
        yield roles, lengths, room
        yield Case((roles, lengths, room - 1), raises=ValueError)


@TRUNCATE_CHAT.mistake
def drops_single_messages(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """What is kept can start with a reply or a tool's result, whose question is gone. Drop a whole
    exchange at a time."""
    return truncate_chat([role if role == "system" else "user" for role in roles], lengths, limit)


@TRUNCATE_CHAT.mistake
def a_result_starts_an_exchange(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """A tool's result is kept without the call that asked for it. Only the role `user` starts an
    exchange."""
    return truncate_chat(["user" if role == "tool" else role for role in roles], lengths, limit)


@TRUNCATE_CHAT.mistake
def the_system_message_is_free(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """What is kept can be over the limit. The system message always stays, and its tokens count."""
    return truncate_chat(roles, lengths, limit + (lengths[0] if roles[0] == "system" else 0))


@TRUNCATE_CHAT.mistake
def always_keeps_the_first(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """The first message stays even when it is a user's. Check that its role is `system`."""
    if sum(lengths) <= limit:
        return list(range(len(roles)))
    return truncate_chat(["system", *roles[1:]], lengths, limit)


@TRUNCATE_CHAT.mistake
def refuses_an_exact_fit(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """An exchange is dropped although the total equals the limit. Exactly `limit` tokens fit."""
    return truncate_chat(roles, lengths, limit - 1)


@TRUNCATE_CHAT.mistake
def leaves_a_gap(roles: list[str], lengths: list[int], limit: int) -> list[int]:
    """An old exchange is kept although a newer one was dropped. Going backwards, stop at the first
    exchange that does not fit."""
    kept = set(truncate_chat(roles, lengths, limit))
    starts = [at for at, role in enumerate(roles) if role == "user"]
    for start, end in reversed(list(pairwise(starts))):
        more = kept | set(range(start, end))
        if sum(lengths[at] for at in more) <= limit:
            kept = more
    return sorted(kept)
