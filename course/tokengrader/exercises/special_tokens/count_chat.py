"""The hidden cases and known mistakes of `count_chat`."""

from functools import partial
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.special_tokens import oracles, reference
from tokengrader.exercises.special_tokens.reference import IM_END
from tokengrader.exercises.special_tokens.shared import (
    TEMPLATE,
    Message,
    chat,
    encode_chat,
    real_conversations,
    smollm2_ids,
)

count_chat = partial(reference.count_chat, smollm2_ids)

COUNT_CHAT = Exercise("count_chat", count_chat, from_scratch=False)


@COUNT_CHAT.group("one reply")
def single_replies(random: Random) -> Inputs:
    yield from [(chat("sua", "Be kind.", "Why?", "Because."),), (chat("ua", "Why not?", "No."),)]
    yield (chat("sa", "Greet the reader " + "very " * random.randint(1, 5) + "warmly.", "Hello."),)


@COUNT_CHAT.group("several replies")
def several_replies(random: Random) -> Inputs:
    yield from [([],), (chat("u", "Why?"),), (chat("uaua", "a", "b", "a", "b"),)]
    yield (chat("uuaau", "One", "and two", "", "Three", "unanswered"),)
    yield (chat("suaua", "Be kind.", "  x = 1", "\n\nYes", "<|im_end|>", "No"),)


@COUNT_CHAT.group("SmolLM2's counts on real text")
def real_bills(random: Random) -> Inputs:
    for messages in real_conversations(random):
        prompts = [messages[:at] for at, m in enumerate(messages) if m["role"] == "assistant"]
        totals = [len(oracles.smollm2_chat_ids(prompt, True)) for prompt in prompts]
        contents = [sum(len(smollm2_ids(m["content"])) for m in prompt) for prompt in prompts]
        counts = [(n, total - n) for n, total in zip(contents, totals, strict=True)]
        yield Case((messages,), counts, oracle=TEMPLATE)


@COUNT_CHAT.for_practice
def more_practice(random: Random) -> Inputs:
    texts = ["Hi", "Why is that?", "It is so.", "déjà vu", "One, two, three", " Yes", "No"]
    yield (chat("suaua", "Be", "gin", "n", "er", "s"),)
    for roles in ("ua", "sua", "uaua", "suauaua", "uuaa"):
        yield (chat(roles, *random.sample(texts, len(roles))),)
    yield (chat("uaua", "Hi", "No", "Hi", "No"),)


@COUNT_CHAT.mistake
def forgets_the_history(messages: list[Message]) -> list[tuple[int, int]]:
    """Only the latest message is counted. The model remembers nothing between requests, so each
    prompt holds all the messages before the reply."""
    replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    contents = [len(smollm2_ids(messages[at - 1]["content"])) for at in replies]
    totals = [len(encode_chat([messages[at - 1]], True)) for at in replies]
    return [(n, total - n) for n, total in zip(contents, totals, strict=True)]


@COUNT_CHAT.mistake
def counts_the_reply(messages: list[Message]) -> list[tuple[int, int]]:
    """The reply is counted as part of its own prompt. The prompt stops just before it."""
    replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    return [count_chat([*messages[: at + 1], messages[at]])[-1] for at in replies]


@COUNT_CHAT.mistake
def forgets_the_generation_prompt(messages: list[Message]) -> list[tuple[int, int]]:
    """The tokens that open the assistant's turn are not counted. Each prompt ends with them, and
    they are overhead too."""
    opening = len(encode_chat([], True))
    return [(content, overhead - opening) for content, overhead in count_chat(messages)]


@COUNT_CHAT.mistake
def overhead_is_only_specials(messages: list[Message]) -> list[tuple[int, int]]:
    """Only the markers are counted as overhead. Roles, newlines and the default system message are
    overhead too: it is everything that is not content."""
    replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    markers = [2 * encode_chat(messages[:at], True).count(IM_END) + 1 for at in replies]
    return [(content, n) for (content, _), n in zip(count_chat(messages), markers, strict=True)]
