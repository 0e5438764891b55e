"""The hidden cases and known mistakes of `append_turn`."""

from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.chat_training.reference import (
    ASSISTANT,
    CALL,
    END_CALL,
    GENERATION_PROMPT,
    IM_END,
    IM_START,
    NEWLINE,
    USER,
    Ids,
    append_turn,
    loss_mask,
    without_padding,
)
from tokengrader.exercises.chat_training.shared import some_ids

APPEND_TURN = Exercise("append_turn", append_turn)


def _message(random: Random) -> Ids:
    return [USER, NEWLINE, *some_ids(random, 1, 2)]


def _first_reply(random: Random, reply: Ids) -> tuple[Ids, Ids, Ids, Ids]:
    ids = [IM_START, *_message(random), IM_END, NEWLINE, *GENERATION_PROMPT]
    return ids, [0] * len(ids), reply, _message(random)


@APPEND_TURN.group("a finished reply")
def finished(random: Random) -> Inputs:
    for _ in range(3):
        yield _first_reply(random, [*some_ids(random), IM_END])
    yield _first_reply(random, [IM_END])
    yield _first_reply(random, [CALL, NEWLINE, *some_ids(random), NEWLINE, END_CALL, IM_END])


@APPEND_TURN.group("a reply that was interrupted")
def interrupted(random: Random) -> Inputs:
    for reply in (some_ids(random), [*some_ids(random), NEWLINE], [CALL, *some_ids(random)], []):
        yield _first_reply(random, reply)


@APPEND_TURN.group("padding after the reply")
def padded(random: Random) -> Inputs:
    for padding in ([IM_END], [IM_END] * 3, [0, 0]):
        yield _first_reply(random, [*some_ids(random), IM_END, *padding])
    yield _first_reply(random, [IM_END, IM_END])


@APPEND_TURN.group("later turns")
def later_turns(random: Random) -> Inputs:
    for ending in ([IM_END], []):
        ids, mask = append_turn(*_first_reply(random, some_ids(random) + ending))
        yield ids, mask, [*some_ids(random), IM_END], _message(random)
    yield ids, mask, [IM_START, ASSISTANT, *some_ids(random), IM_END], _message(random)


@APPEND_TURN.mistake
def closes_the_reply_twice(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """A finished reply gets a second `<|im_end|>`. Add one only if the model wrote none."""
    new_ids, new_mask = append_turn(ids, mask, reply, message)
    if IM_END in reply:
        end = len(ids) + len(without_padding(reply))
        new_ids.insert(end, IM_END)
        new_mask.insert(end, 0)
    return new_ids, new_mask


@APPEND_TURN.mistake
def leaves_the_reply_open(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """A reply that was interrupted runs into the next turn. Close it with `<|im_end|>`."""
    new_ids, new_mask = append_turn(ids, mask, reply, message)
    if IM_END not in reply:
        del new_ids[len(ids) + len(reply)], new_mask[len(ids) + len(reply)]
    return new_ids, new_mask


@APPEND_TURN.mistake
def credits_the_added_end(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """An `<|im_end|>` that you added gets 1. The model did not choose to stop there, so it gets
    0."""
    return append_turn(ids, mask, [*reply, IM_END], message)


@APPEND_TURN.mistake
def keeps_the_padding(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """The padding after a reply stays in the chat. The reply ends at its first `<|im_end|>`."""
    new_ids, new_mask = append_turn(ids, mask, reply, message)
    length = len(without_padding(reply))
    new_ids[len(ids) : len(ids) + length] = reply
    new_mask[len(ids) : len(ids) + length] = [1] * len(reply)
    return new_ids, new_mask


@APPEND_TURN.mistake
def uses_the_loss_mask(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """The mask is worked out again by the rules of `loss_mask`, which also scores ids that the
    program wrote. Keep the old mask, and give 1 only to the reply."""
    new_ids, _ = append_turn(ids, mask, reply, message)
    return new_ids, loss_mask(new_ids)


@APPEND_TURN.mistake
def forgets_earlier_replies(ids: Ids, mask: Ids, reply: Ids, message: Ids) -> tuple[Ids, Ids]:
    """Earlier replies lose their 1s. The new mask starts with the old one, unchanged."""
    return append_turn(ids, [0] * len(ids), reply, message)
