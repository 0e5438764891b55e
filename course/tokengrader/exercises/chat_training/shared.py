"""What several exercises of this chapter use."""

from random import Random

from tokencourse import translation
from tokengrader.exercises.chat_training.reference import Ids, Message

WORDS = ("rain", "sun", "Oslo", "Lima", "today", "warm", "cold", "ask", "again", "yes", "why", "12")
LANGUAGES = ("eng", "fra", "rus", "hin", "jpn", "vie", "yor")


def phrase(random: Random) -> str:
    """Return two or three random words."""
    return " ".join(random.sample(WORDS, random.randint(2, 3)))


def passage(random: Random, language: str = "", longest: int = 120) -> str:
    """The start of an article of the Universal Declaration of Human Rights."""
    articles = translation(language or random.choice(LANGUAGES)).articles
    return random.choice(articles)[: random.randint(longest // 2, longest)]


def some_ids(random: Random, shortest: int = 1, longest: int = 4) -> Ids:
    """Return random ordinary ids, none of them a role's or a newline's."""
    return random.sample(range(200, 800), random.randint(shortest, longest))


def some_call(random: Random) -> Message:
    """Return a random tool call."""
    arguments = {"place": random.choice(WORDS), "days": random.randint(1, 99)}
    return {"name": random.choice(["weather", "find"]), "arguments": arguments}


def real_chat(random: Random) -> list[Message]:
    """A chat in several languages, with reasoning, two calls and their results."""
    calls = [some_call(random), {"name": "find", "arguments": {"text": passage(random)}}]
    return [
        {"role": "system", "content": phrase(random)},
        {"role": "user", "content": passage(random)},
        {"role": "assistant", "content": "", "reasoning": passage(random), "tool_calls": calls},
        {"role": "tool", "content": passage(random)},
        {"role": "tool", "content": passage(random)},
        {"role": "assistant", "content": random.choice(["", "\n", " \n"]) + passage(random)},
    ]
