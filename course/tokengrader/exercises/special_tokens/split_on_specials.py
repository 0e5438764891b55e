"""The hidden cases and known mistakes of `split_on_specials`."""

import re
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.special_tokens import oracles
from tokengrader.exercises.special_tokens.reference import split_on_specials
from tokengrader.exercises.special_tokens.shared import (
    END,
    HUGGING_FACE,
    LANGUAGES,
    MARKERS,
    passage,
    sprinkled,
)

SPLIT_ON_SPECIALS = Exercise("split_on_specials", split_on_specials)


@SPLIT_ON_SPECIALS.group("tokens between words")
def tokens_between_words(random: Random) -> Inputs:
    yield from [("a<s>b", ["<s>"]), ("a <s> b</s>c<s>d", ["<s>", "</s>"]), ("a<S>b", ["<s>"])]
    yield from [("SEE[SEP]PS", ["[SEP]"]), ("a<|end|>b|c", ["<|end|>"])]
    for _ in range(5):
        yield "one {} two{}three\n{}.".format(*random.choices(MARKERS, k=3)), MARKERS


@SPLIT_ON_SPECIALS.group("ends, neighbours and nothing to find")
def tokens_at_the_edges(random: Random) -> Inputs:
    for text in ("", "<s>", "<s>a", "a<s>", "<s><s>", "<s> <s>\n", "<<s>>", "a<s"):
        yield text, ["<s>"]
    yield from [("", []), ("ab<s>", [])]
    for _ in range(8):
        yield "".join(random.choices(["<s>", "</s>", "<", "s>", " "], k=6)), ["<s>", "</s>"]


@SPLIT_ON_SPECIALS.group("tokens that overlap")
def overlapping_tokens(random: Random) -> Inputs:
    yield from [("x<a><b>y", ["<a>", "<a><b>"]), ("x<a><b>y<a>z", ["<a><b>", "<a>"])]
    yield from [("xabcdy", ["bcd", "ab"]), ("xaaay", ["aa"])]
    for _ in range(15):
        specials = random.sample(["ab", "aba", "abab", "ba", "bb", "bba"], 3)
        yield "".join(random.choices("aabbx", k=12)), specials


@SPLIT_ON_SPECIALS.group("Hugging Face's cuts of real text")
def real_splits(random: Random) -> Inputs:
    specials = [*MARKERS, END + END]
    for language in LANGUAGES:
        text = sprinkled(random, passage(random, language), random.choices(specials, k=5))
        yield Case((text, specials), oracles.added_token_parts(text, specials), oracle=HUGGING_FACE)


@SPLIT_ON_SPECIALS.for_practice
def more_practice(_: Random) -> Inputs:
    yield "é<PAD>字<pad>", ["<pad>"]


@SPLIT_ON_SPECIALS.mistake
def forgets_to_escape(text: str, specials: list[str]) -> list[str]:
    """Characters such as `|` and `[` in a token are read as a regular expression, so the text is
    cut in the wrong places. Match each token literally: `re.escape` does that."""
    pattern = "|".join(sorted(specials, key=len, reverse=True))
    return [part for part in (re.split(f"({pattern})", text) if specials else [text]) if part]


@SPLIT_ON_SPECIALS.mistake
def shorter_token_first(text: str, specials: list[str]) -> list[str]:
    """Of two tokens that start at one place, the first in the list wins, even if it is shorter. Try
    the longer ones first."""
    pattern = "|".join(map(re.escape, specials))
    return [part for part in (re.split(f"({pattern})", text) if specials else [text]) if part]


@SPLIT_ON_SPECIALS.mistake
def keeps_empty_parts(text: str, specials: list[str]) -> list[str]:
    """There are empty strings beside a token at either end, and between two neighbouring tokens.
    Leave them out."""
    pattern = "|".join(map(re.escape, sorted(specials, key=len, reverse=True)))
    return re.split(f"({pattern})", text) if specials else [text]


@SPLIT_ON_SPECIALS.mistake
def drops_the_specials(text: str, specials: list[str]) -> list[str]:
    """The special tokens themselves are lost. Keep each one as a part of its own. (If you use
    `re.split`, it keeps a match only inside a group.)"""
    return [part for part in split_on_specials(text, specials) if part not in specials]


@SPLIT_ON_SPECIALS.mistake
def empty_pattern(text: str, specials: list[str]) -> list[str]:
    """With no special tokens, the text is cut between all its characters. It should stay whole:
    handle that case first."""
    return split_on_specials(text, specials) if specials else list(text)


@SPLIT_ON_SPECIALS.mistake
def one_token_at_a_time(text: str, specials: list[str]) -> list[str]:
    """Where two tokens overlap, the longer one wins even if it starts later. The one that starts
    first should win: look for all the tokens in one pass from the left."""
    parts = [text] if text else []
    for special in sorted(specials, key=len, reverse=True):
        cuts = ([p] if p in specials else split_on_specials(p, [special]) for p in parts)
        parts = [part for cut in cuts for part in cut]
    return parts
