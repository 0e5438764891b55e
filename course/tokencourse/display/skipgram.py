"""A picture of one turn of word2vec's guessing game."""

import math
from collections.abc import Sequence

from tokencourse.display.markup import BLUE, BOXES, GREY, ORANGE, View, box, styled
from tokencourse.models.word2vec import Training

_LINE = "display:flex;align-items:center;white-space:nowrap;line-height:1.7"
_COLUMN_EMS = (6.2, 3.6, 8.4, 3.2, 3.6)
_BAR_EMS = 5


def show_skipgram(
    trained: Training,
    vocabulary: Sequence[str],
    phrase: str,
    *,
    centre: str,
    negatives: Sequence[str],
    window: int = 2,
) -> View:
    """The window around `centre` in a phrase, and how the tables judge its words and the negatives.

    The window is drawn around the first place where `centre` stands.
    """
    words = phrase.split()
    if centre not in words:
        raise ValueError(f"the centre {centre!r} is not a word of {phrase!r}")
    at = words.index(centre)
    start, end = max(at - window, 0), at + window + 1
    before, after = words[start:at], words[at + 1 : end]
    missing = [word for word in (centre, *before, *after, *negatives) if word not in vocabulary]
    if missing:
        raise ValueError(f"the vocabulary lacks {missing}: choose more frequent words")

    inside = _boxes(before, BLUE) + _centre(centre) + _boxes(after, BLUE)
    framed = styled("span", "display:inline-block;border:2px solid;border-radius:6px", inside)
    html = [
        styled("div", BOXES, _boxes(words[:start], "none") + framed + _boxes(words[end:], "none")),
        styled("div", "margin:6px 0 6px 1em", "↓ <i>score each word against the centre</i>"),
        _line("", "score", "probability", "loss", ""),
    ]
    text = []
    centre_row = trained.table[vocabulary.index(centre)]
    groups = [("contexts, from the window", before + after), ("negatives", negatives)]
    for (name, group), is_real in zip(groups, (True, False), strict=True):
        html.append(styled("div", "font-weight:bold;margin-top:4px", name))
        for word in group:
            score = float(centre_row @ trained.outputs[vocabulary.index(word)])
            verdict = _verdict(word, score, is_real=is_real)
            html.append(verdict.html)
            text.append(verdict.text)
    return View(styled("div", "overflow-x:auto", "".join(html)), "\n".join(text))


def _verdict(word: str, score: float, *, is_real: bool) -> View:
    probability = 1 / (1 + math.exp(-score))
    loss = -math.log(probability if is_real else 1 - probability)
    filled = styled("div", f"width:{probability:.0%};height:0.8em;background:gray", "")
    bar = styled("div", f"display:inline-block;width:{_BAR_EMS}em;border:1px solid gray", filled)
    name = styled("span", "font-family:monospace", box(word, BLUE if is_real else GREY))
    move = "pull" if is_real else "push"
    html = _line(name, f"{score:+.1f}", f"{bar} {probability:.2f}", f"{loss:.2f}", move)
    return View(html, f"{word}: score {score:+.1f}, {move}")


def _centre(word: str) -> str:
    return styled("span", "font-weight:bold", box(word, ORANGE, "centre"))


def _boxes(words: Sequence[str], tint: str) -> str:
    return "".join(box(word, tint) for word in words)


def _line(*cells: str) -> str:
    columns = [
        styled("div", f"width:{ems}em;flex-shrink:0", cell)
        for ems, cell in zip(_COLUMN_EMS, cells, strict=True)
    ]
    return styled("div", _LINE, "".join(columns))
