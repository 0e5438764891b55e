"""The hidden cases and known mistakes of `pre_split`."""

from random import Random

import regex

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.oracles import PATTERNS
from tokengrader.exercises.byte_level.reference import pre_split
from tokengrader.exercises.byte_level.shared import AWKWARD, jumble, passages
from tokengrader.exercises.samples import english_passage

PRE_SPLIT = Exercise("pre_split", pre_split)


@PRE_SPLIT.group("words, numbers and spaces")
def ascii_splits(random: Random) -> Inputs:
    for text in ("", "a", "go on", "a  b\n", "It's 12345!", english_passage(random, 400)):
        yield from ((text, pattern) for pattern in PATTERNS.values())


@PRE_SPLIT.group("text in many languages")
def multilingual_splits(random: Random) -> Inputs:
    for text in ("é", *AWKWARD, *passages(random, 80), jumble(random)):
        yield from ((text, pattern) for pattern in PATTERNS.values())


@PRE_SPLIT.group("patterns with groups")
def patterns_with_groups(random: Random) -> Inputs:
    yield from [("abab", "(ab)+"), ("a 12", r"( ?)(\d+|\D)"), ("it's", r"'(s|t)|\w+")]
    yield jumble(random), r"(\s)?\S+|\s"


@PRE_SPLIT.group("patterns that skip text")
def patterns_with_gaps(random: Random) -> Inputs:
    yield from [("ab", r"\w"), ("é字", r"\w+"), ("", "a")]
    for text in ("a b", " a", "a\n", "?", "éé "):
        yield Case((text, r"\w+"), raises=ValueError)
    yield Case(("aba", "ab"), raises=ValueError)


@PRE_SPLIT.for_practice
def more_practice(random: Random) -> Inputs:
    for text in ("Déjà vu, 字!", "  two\n\nlines ", "I'LL pay 1234."):
        yield from ((text, pattern) for pattern in PATTERNS.values())
    yield Case(("to be", r"\w+ "), raises=ValueError)
    yield Case(("-to", r"\w+"), raises=ValueError)
    yield "to 34", r"( ?)(\d+|\D)"


@PRE_SPLIT.mistake
def returns_strings(text: str, pattern: str) -> list[str]:
    """The cuts are right, but the pre-tokens are still `str`. Encode each one as UTF-8."""
    return [pre_token.decode() for pre_token in pre_split(text, pattern)]


@PRE_SPLIT.mistake
def takes_groups_for_matches(text: str, pattern: str) -> list[bytes]:
    """When the pattern has groups, you get the groups' text and not the whole matches. Take the
    whole of each match."""
    matches = regex.findall(pattern, text)
    if "".join(matches) != text:
        raise ValueError("the pattern skips part of the text")
    return [match.encode() for match in matches]


@PRE_SPLIT.mistake
def loses_skipped_text(text: str, pattern: str) -> list[bytes]:
    """Text that the pattern skips is lost, with no error. Check that the matches add up to the
    text, and raise ValueError if they do not."""
    return [match[0].encode() for match in regex.finditer(pattern, text)]


@PRE_SPLIT.mistake
def drops_blank_pre_tokens(text: str, pattern: str) -> list[bytes]:
    """Pre-tokens made of spaces or newlines are left out. They are text like any other."""
    return [pre_token for pre_token in pre_split(text, pattern) if pre_token.decode().strip()]


@PRE_SPLIT.mistake
def drops_newlines(text: str, pattern: str) -> list[bytes]:
    """The newlines are removed before the text is cut. They are part of the text, and the pattern
    has rules for them: give it the text as it is."""
    return pre_split(text.replace("\n", ""), pattern)


@PRE_SPLIT.mistake
def cuts_line_by_line(text: str, pattern: str) -> list[bytes]:
    """The text is first cut into lines, which loses the newlines. They are part of the text: give
    the pattern all of it at once."""
    return [pre_token for line in text.splitlines() for pre_token in pre_split(line, pattern)]


@PRE_SPLIT.mistake
def misses_skipped_text_at_the_end(text: str, pattern: str) -> list[bytes]:
    """You notice text that is skipped between matches, but not after the last one. The matches must
    reach the end of the text."""
    end = max((match.end() for match in regex.finditer(pattern, text)), default=0)
    return pre_split(text[:end], pattern)
