"""The hidden cases and known mistakes of `loss_mask`."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.chat_training.reference import (
    ASSISTANT,
    CALL,
    END_CALL,
    END_THINK,
    GENERATION_PROMPT,
    IM_END,
    IM_START,
    NEWLINE,
    SYSTEM,
    THINK,
    USER,
    Ids,
    chat_parts,
    loss_mask,
    turns_of,
)
from tokengrader.exercises.chat_training.shared import real_chat, some_ids

LOSS_MASK = Exercise("loss_mask", loss_mask)
MERGED_NEWLINES = (271, 27907)  # "\n\n" and "\n \n"


def _turn(role: int, content: Ids, newline: int = NEWLINE) -> Ids:
    return [IM_START, role, newline, *content, IM_END, NEWLINE]


def _chat(random: Random, *roles: int) -> Ids:
    return [id_ for role in roles for id_ in _turn(role, some_ids(random))]


@LOSS_MASK.group("one reply")
def one_reply(random: Random) -> Inputs:
    for roles in ([ASSISTANT], [USER, ASSISTANT], [SYSTEM, USER, ASSISTANT]):
        yield (_chat(random, *roles),)


@LOSS_MASK.group("several replies, or none")
def several_replies(random: Random) -> Inputs:
    yield ([],)
    yield (_chat(random, SYSTEM, USER),)
    yield (_chat(random, USER, ASSISTANT, USER, ASSISTANT),)
    yield (_chat(random, USER, ASSISTANT, ASSISTANT, USER),)
    blocks = [THINK, *some_ids(random), END_THINK, NEWLINE, CALL, *some_ids(random), END_CALL]
    yield (_turn(ASSISTANT, blocks) + _chat(random, USER, ASSISTANT),)


@LOSS_MASK.group("a role's name in the content")
def names_in_content(random: Random) -> Inputs:
    for role, name in ((USER, ASSISTANT), (SYSTEM, ASSISTANT), (ASSISTANT, USER)):
        yield (_turn(role, [name, NEWLINE, *some_ids(random)]) + _chat(random, ASSISTANT),)
    yield (_turn(ASSISTANT, [*some_ids(random), ASSISTANT, NEWLINE, *some_ids(random)]),)


@LOSS_MASK.group("newlines")
def newlines(random: Random) -> Inputs:
    for merged in MERGED_NEWLINES:
        yield (_turn(USER, some_ids(random), merged) + _turn(ASSISTANT, some_ids(random), merged),)
        yield (_turn(ASSISTANT, [*some_ids(random), NEWLINE, *some_ids(random)], merged),)
    yield (_turn(ASSISTANT, [NEWLINE, *some_ids(random), NEWLINE]),)
    yield (_chat(random, USER) + _turn(ASSISTANT, []),)


@LOSS_MASK.group("an unfinished turn")
def unfinished(random: Random) -> Inputs:
    reply = _turn(ASSISTANT, some_ids(random, 2, 2))
    for length in range(1, len(reply)):
        yield (_chat(random, ASSISTANT, USER) + reply[:length],)


@LOSS_MASK.group("real chats")
def real_chats(random: Random) -> Inputs:
    encode = load_tokenizer("llama3").encode  # SmolLM3 has the same ordinary pieces
    for prompt in (False, True):
        parts = chat_parts(real_chat(random), prompt)
        yield ([id_ for p in parts for id_ in (encode(p) if isinstance(p, str) else [p])],)


@LOSS_MASK.mistake
def leaves_out_the_end_marker(ids: Ids) -> Ids:
    """The `<|im_end|>` of a reply is not scored, so the model would never learn to stop. Score the
    turn to its end."""
    mask = loss_mask(ids)
    return [0 if IM_END in ids[max(at - 1, 0) : at + 1] else bit for at, bit in enumerate(mask)]


@LOSS_MASK.mistake
def leaves_out_the_last_newline(ids: Ids) -> Ids:
    """The newline after a reply's `<|im_end|>` is not scored. It belongs to the turn, and SmolLM3's
    template scores it."""
    return [0 if ids[at - 1 : at] == [IM_END] else bit for at, bit in enumerate(loss_mask(ids))]


@LOSS_MASK.mistake
def scores_the_header(ids: Ids) -> Ids:
    """The whole of an assistant's turn is scored. Its header is the generation prompt, which the
    program writes, so that gets 0."""
    return [int(turn[1:2] == [ASSISTANT]) for turn in turns_of(ids) for _ in turn]


@LOSS_MASK.mistake
def only_the_last_reply(ids: Ids) -> Ids:
    """Only the last reply is scored. Every turn of the assistant is an example to learn from."""
    starts = [at for at in range(len(ids)) if ids[at : at + 2] == [IM_START, ASSISTANT]]
    last = max(starts, default=0)
    return [0] * last + loss_mask(ids[last:])


@LOSS_MASK.mistake
def takes_any_assistant_for_a_role(ids: Ids) -> Ids:
    """The word `assistant` in somebody's content starts the scoring. It is a role only directly
    after `<|im_start|>`."""
    mask = []
    for turn in turns_of(ids):
        at = turn.index(ASSISTANT) if ASSISTANT in turn else len(turn)
        mask += [0] * at + loss_mask([IM_START, *turn[at:]])[1:]
    return mask


@LOSS_MASK.mistake
def always_skips_three_tokens(ids: Ids) -> Ids:
    """The third token of a reply is never scored. If the newline has merged with the reply's own
    whitespace, that token is not NEWLINE, and it gets 1."""
    return [
        int(turn[1:2] == [ASSISTANT] and at >= 3)
        for turn in turns_of(ids)
        for at in range(len(turn))
    ]


@LOSS_MASK.mistake
def needs_the_exact_header(ids: Ids) -> Ids:
    """A reply whose newline has merged with its own whitespace is not scored at all. The two ids
    IM_START and ASSISTANT are enough to open a reply."""
    return [
        int(turn[:3] == GENERATION_PROMPT and at >= 3)
        for turn in turns_of(ids)
        for at in range(len(turn))
    ]
