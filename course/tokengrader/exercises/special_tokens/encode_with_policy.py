"""The hidden cases and known mistakes of `encode_with_policy`."""

from functools import partial
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.special_tokens import oracles, reference
from tokengrader.exercises.special_tokens.reference import split_on_specials
from tokengrader.exercises.special_tokens.shared import (
    END,
    LANGUAGES,
    PREFIX,
    SUFFIX,
    passage,
    sprinkled,
)


def cl100k_ids(text: str) -> list[int]:
    return load_tokenizer("cl100k_base").encode(text)


encode_with_policy = partial(reference.encode_with_policy, cl100k_ids)

ENCODE_WITH_POLICY = Exercise(
    "encode_with_policy", encode_with_policy, from_scratch=False, tokenizer="cl100k_base"
)


def _policy(text: str, allowed: set[str], refuse: bool, *, chat: bool = False) -> Case:
    encoding = oracles.cl100k_with_chat_tokens() if chat else load_tokenizer("cl100k_base").backend
    args = text, oracles.special_ids(encoding), allowed, refuse
    try:
        return Case(
            args, oracles.tiktoken_policy(encoding, text, allowed, refuse), oracle="tiktoken"
        )
    except ValueError:
        return Case(args, raises=ValueError, oracle="tiktoken")


@ENCODE_WITH_POLICY.group("allowed tokens")
def allowed_tokens(random: Random) -> Inputs:
    for text in ("", "Go on.", END, f"a{END}b", f"one {END} two", END * 2, f"{PREFIX}x =  {END}\n"):
        yield from (_policy(text, {END, PREFIX}, refuse) for refuse in (False, True))
    yield _policy("<|im_start|>user", {"<|im_start|>"}, True, chat=True)


@ENCODE_WITH_POLICY.group("refused tokens")
def refused_tokens(random: Random) -> Inputs:
    for text in (END, f"a {END} b", f"<{SUFFIX}>", "no token", "<|endoftext|", "<|im_end|>"):
        yield _policy(text, set(), True)
    for text in (f"{END}a{PREFIX}", f"{PREFIX}a{END}", f"a{END}", END.upper()):
        yield _policy(text, {END}, True)
    yield _policy("a<|im_end|>", {END}, True, chat=True)


@ENCODE_WITH_POLICY.group("tokens as ordinary text")
def tokens_as_text(random: Random) -> Inputs:
    for text in (END, f"a {END}", f"({END}).", END * 2):
        yield _policy(text, set(), False)
    for text in (f"{END} {PREFIX}\n", f"{PREFIX}{END}{SUFFIX}"):
        yield _policy(text, {END}, False)


@ENCODE_WITH_POLICY.group("tiktoken's ids for real text")
def real_policies(random: Random) -> Inputs:
    specials = list(oracles.special_ids(oracles.cl100k_with_chat_tokens()))
    for language in LANGUAGES:
        typed = random.sample(specials, 3)
        text = sprinkled(random, passage(random, language), typed)
        for allowed, refuse in ((typed, True), (typed[:2], True), (typed[:1], False)):
            yield _policy(text, set(allowed), refuse, chat=True)


@ENCODE_WITH_POLICY.for_practice
def more_practice(_: Random) -> Inputs:
    yield _policy(f"é{END}字", {END}, True)
    yield _policy("<|im_start|>", set(), True)
    yield _policy(PREFIX * 2, set(), False)


@ENCODE_WITH_POLICY.mistake
def obeys_every_special(
    text: str, specials: dict[str, int], allowed: set[str], refuse: bool
) -> list[int]:
    """A token that is not allowed still gets its special id, so anyone can type one. Without
    `refuse`, it is ordinary text."""
    return encode_with_policy(text, specials, allowed if refuse else set(specials), refuse)


@ENCODE_WITH_POLICY.mistake
def cuts_at_tokens_not_allowed(
    text: str, specials: dict[str, int], allowed: set[str], refuse: bool
) -> list[int]:
    """A token that is not allowed is encoded by itself, so it cannot merge with the space or the
    punctuation beside it. Cut the text only at the allowed ones."""
    parts = split_on_specials(text, list(specials))
    return [id_ for part in parts for id_ in encode_with_policy(part, specials, allowed, refuse)]


@ENCODE_WITH_POLICY.mistake
def never_refuses(
    text: str, specials: dict[str, int], allowed: set[str], refuse: bool
) -> list[int]:
    """Nothing is ever refused. With `refuse`, look through the whole text for each token that is
    not allowed: it may sit inside a longer stretch."""
    return encode_with_policy(text, specials, allowed, False)


@ENCODE_WITH_POLICY.mistake
def refuses_allowed_tokens(
    text: str, specials: dict[str, int], allowed: set[str], refuse: bool
) -> list[int]:
    """With `refuse`, the allowed tokens are refused too. It applies only to the others."""
    return encode_with_policy(text, specials, set() if refuse else allowed, refuse)


@ENCODE_WITH_POLICY.mistake
def deletes_tokens_not_allowed(
    text: str, specials: dict[str, int], allowed: set[str], refuse: bool
) -> list[int]:
    """A token that is not allowed vanishes. It is part of what the user wrote: encode it as
    ordinary text."""
    parts = split_on_specials(text, list(specials))
    kept = [part for part in parts if refuse or part in allowed or part not in specials]
    return [id_ for part in kept for id_ in encode_with_policy(part, specials, allowed, refuse)]
