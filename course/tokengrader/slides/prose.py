"""Find the sentences of a Markdown paragraph that are worth a slide. The rest is for the notes."""

import re
from itertools import pairwise

MOST_WORDS = 55  # of a paragraph on a slide
CAPTION_WORDS = range(12, 36)  # a caption takes sentences until it is this long

_CODE_OR_MATHS = r"(`+).+?\1|\$.+?\$"
_UNBROKEN = re.compile(rf'{_CODE_OR_MATHS}|\[.+?\]\(\S+\)|\*\*.+?\*\*|\*.+?\*|".+?"|\(.+?\)', re.S)
_SENTENCE_END = re.compile(r'(?<!\be\.g)(?<!\bi\.e)[.?!][*")]*\s+(?![a-z])')
_ASKS = re.compile(
    r"\?\**$|(^|^Now |[Tt]ry to |look, |, and )([Pp]redict|[Gg]uess)\b|\byou expect\b"
)
_TELLS_TO_WAIT = re.compile(r"\b(before you (look|run|read)|work it out|predict|you expect)", re.I)
_ANSWERS_AT_ONCE = re.compile(r"(Because|Yes|No)\b")
_LEANS_BACK = re.compile(r"(That|Those|This|These|It|Its|They|Their|So|But|And|Then|Such|Both)\b")


def count_words(text: str) -> int:
    return len(text.split())


def sentences(paragraph: str) -> list[str]:
    """Split at full stops, but not within code, maths, a link, emphasis, quotes or brackets."""
    masked = _UNBROKEN.sub(_mask, paragraph)
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(masked)), len(paragraph)]
    parts = (paragraph[start:end].strip() for start, end in pairwise(cuts))
    return [part for part in parts if part]


def _mask(span: re.Match[str]) -> str:
    """Keep only the punctuation with which the span may end its sentence."""
    ending = re.search(r'[.?!][*")]+$', span[0])
    return (ending[0] if ending else "").rjust(len(span[0]), "X")


def asks(sentence: str) -> bool:
    """Is this sentence a question, or a request to predict or guess?"""
    return bool(_ASKS.search(sentence))


def has_open_question(paragraph: str) -> bool:
    """Does it ask something that it does not go on to answer, or to answer with a new term?"""
    if not any(map(asks, sentences(paragraph))):
        return False
    after = split_at_question(paragraph)[2]
    return not (_ANSWERS_AT_ONCE.match(after) or has_bold(after))


def tells_to_wait(paragraph: str) -> bool:
    """Does it tell the reader to think before they look at the answer?"""
    return bool(_TELLS_TO_WAIT.search(paragraph))


def split_at_question(paragraph: str) -> tuple[str, str, str]:
    """Return what comes before the last run of questions, that run, and what comes after it."""
    parts = sentences(paragraph)
    start = last = max(index for index, part in enumerate(parts) if asks(part))
    while start > 0 and asks(parts[start - 1]):
        start -= 1
    return " ".join(parts[:start]), " ".join(parts[start : last + 1]), " ".join(parts[last + 1 :])


def opening(paragraph: str) -> str:
    """Return the first sentences, which after an output say what it showed."""
    taken = ""
    for part in sentences(paragraph):
        longer = f"{taken} {part}".strip()
        if asks(part) or (taken and count_words(longer) >= CAPTION_WORDS.stop):
            break
        taken = longer
        if count_words(taken) >= CAPTION_WORDS.start:
            break
    return taken


def through_last_bold(paragraph: str) -> str:
    """Return the sentences up to the last that has a bold term, or "" if none has."""
    parts = sentences(paragraph)
    while parts and not has_bold(parts[-1]):
        parts.pop()
    return " ".join(parts)


def closing(paragraph: str, most_words: int = MOST_WORDS) -> str:
    """Return the last sentences, which before an output, a list or a formula introduce it."""
    parts = sentences(paragraph)
    while len(parts) > 1 and count_words(" ".join(parts)) > most_words:
        del parts[0]
    return " ".join(parts)


def has_bold(text: str) -> bool:
    """Does the text have a bold term, outside code and formulas?"""
    return "**" in re.sub(_CODE_OR_MATHS, "", text)


def key_sentences(paragraph: str) -> list[str]:
    """Return the sentences from the first bold term to the last, with as many others as fit.

    A paragraph with no bold term gives its first sentences.
    """
    parts = sentences(paragraph)
    bold = [index for index, part in enumerate(parts) if has_bold(part)] or [0]
    start, end = bold[0], bold[-1] + 1
    if start > 0 and _LEANS_BACK.match(parts[start]):
        start -= 1
    while start > 0 and count_words(" ".join(parts[start - 1 : end])) <= MOST_WORDS:
        start -= 1
    while end < len(parts) and count_words(" ".join(parts[start : end + 1])) <= MOST_WORDS:
        end += 1
    return parts[start:end]
