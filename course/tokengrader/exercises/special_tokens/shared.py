"""What several exercises of this chapter use."""

from collections.abc import Iterator
from functools import partial
from random import Random

from tokencourse import load_tokenizer, translation
from tokengrader.exercises.special_tokens import reference

Message = dict[str, str]

Ids = list[int]

LANGUAGES = ("eng", "fra", "rus", "arb", "hin", "tha", "jpn", "cmn_hans", "kor", "amh", "vie")

HUGGING_FACE = "Hugging Face's tokenizers"
TEMPLATE = "SmolLM2's chat template"
END, PREFIX, SUFFIX = "<|endoftext|>", "<|fim_prefix|>", "<|fim_suffix|>"
MARKERS = ["<s>", "</s>", "[SEP]", "[MASK]", END, "<|im_start|>", "<|im_end|>"]


def smollm2_ids(text: str) -> list[int]:
    return load_tokenizer("smollm2").encode(text)


encode_chat = partial(reference.encode_chat, smollm2_ids)


def passage(random: Random, language: str, longest: int = 300) -> str:
    """The start of an article of the Universal Declaration of Human Rights."""
    return random.choice(translation(language).articles)[: random.randint(longest // 4, longest)]


def passages(random: Random, count: int, longest: int = 300) -> list[str]:
    """Passages in `count` different languages."""
    return [passage(random, language, longest) for language in random.sample(LANGUAGES, count)]


def sprinkled(random: Random, text: str, tokens: list[str]) -> str:
    """`text` with each token put in somewhere, perhaps in the middle of a word."""
    parts = list(text)
    for token in tokens:
        parts.insert(random.randint(0, len(parts)), token)
    return "".join(parts)


def chat(roles: str, *contents: str) -> list[Message]:
    """`chat("su", "Be brief.", "Hi")` has a system message and then a user's."""
    names = {"s": "system", "u": "user", "a": "assistant"}
    pairs = zip(roles, contents, strict=True)
    return [{"role": names[role], "content": content} for role, content in pairs]


def real_conversations(random: Random) -> Iterator[list[Message]]:
    """Yield chats of real text, with several orders of roles."""
    for roles in ("ua", "sua", "uaua", "suauau", "uauauaua"):
        yield chat(roles, *passages(random, len(roles), longest=160))


def some_ids(random: Random, length: int) -> list[int]:
    """Different ids, none of them special."""
    return random.sample(range(200, 999), length)


def some_rows(random: Random) -> list[list[int]]:
    """Return a few short lists of random ids, of random lengths."""
    return [some_ids(random, random.randint(1, 5)) for _ in range(random.randint(2, 4))]
