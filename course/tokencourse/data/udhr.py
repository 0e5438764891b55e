"""Parallel text: the Universal Declaration of Human Rights, aligned by article."""

import html
import re
import unicodedata
from collections import Counter
from functools import cache
from typing import NamedTuple

from tokencourse.data.items import DataError
from tokencourse.data.languages import Language, matches, nearest
from tokencourse.data.store import fetch

ARTICLES = 30
PLACEHOLDERS = {"&1", "@"}  # whole paragraphs that stand for missing text
HEADINGS_FOR_BODIES = {"bin", "nym", "umb"}  # several articles each, so they would look cheap

_HEAD = re.compile(r'data-code="(.*?)".* dir="(.*?)" lang="(.*?)">\s*<head>\s*<title>(.*?)</title>')
_ARTICLE = re.compile(r'<article data-number="(\d+)">(.*?)</article>', re.DOTALL)
_PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.DOTALL)

# These two ship under the same name as another, and a table needs distinct labels.
_RENAMED = {"mal_chillus": "Malayalam (chillus)", "ven2": "Venda (2)"}
_SCRIPT_NAMES = {"Cjk": "Han", "Hiragana": "Japanese", "Canadian": "Canadian Syllabics"}


class Translation(NamedTuple):
    """The Universal Declaration of Human Rights in one language."""

    name: str
    code: str
    script: str  # in English: Latin, Han, Devanagari...
    direction: str  # "ltr" or "rtl"
    articles: tuple[str, ...]  # 30 bodies without headings, one paragraph a line, not normalised

    def __repr__(self) -> str:
        return f"<Translation {self.code}: {self.name}, {self.script} script, {self.direction}>"


class _Page(NamedTuple):
    language: Language
    direction: str
    content: bytes


def translations() -> list[Translation]:
    """Return every translation that has all 30 articles and no placeholder, sorted by code."""
    return [found for code in _pages() if (found := _parse(code))]


def translation(name_or_code: str) -> Translation:
    """Return one translation, by name ("Thai"), code ("tha") or language tag ("th")."""
    languages = [page.language for page in _pages().values()]
    candidates = matches(name_or_code, languages)
    usable = [found for language in candidates if (found := _parse(language.code))]
    if len(usable) == 1:
        return usable[0]
    if usable:
        raise DataError(f"{name_or_code!r} could mean {_listed(usable)}. Ask for one of those.")
    problem = f"There is no translation {name_or_code!r}."
    if candidates:
        problem = f"The translation {candidates[0].name!r} has gaps, so the course leaves it out."
    near = [
        found for language in nearest(name_or_code, languages) if (found := _parse(language.code))
    ]
    advice = f" The nearest are {_listed(near[:5])}." if near else ""
    raise DataError(f"{problem}{advice} translations() gives them all.")


def _listed(choices: list[Translation]) -> str:
    return "; ".join(f"{choice.name} [{choice.code}]" for choice in choices)


@cache
def _pages() -> dict[str, _Page]:
    """Each page by its code. Only the heads are read here, which keeps one look-up quick."""
    pages = {}
    for content in fetch("udhr").read_bytes().split(b"<!doctype html>"):
        if head := _HEAD.search(content[: content.find(b"<body>")].decode()):
            code, direction, tag, title = head.groups()
            name = _RENAMED.get(code) or html.unescape(title)
            pages[code] = _Page(Language(name, code, tag), direction, content)
    return pages


@cache
def _parse(code: str) -> Translation | None:
    """None if the page lacks an article, repeats one, or holds a placeholder."""
    if code in HEADINGS_FOR_BODIES:
        return None
    page = _pages()[code]
    found = _ARTICLE.findall(page.content.decode())
    if [int(number) for number, _ in found] != list(range(1, ARTICLES + 1)):
        return None
    bodies = [[html.unescape(text) for text in _PARAGRAPH.findall(body)] for _, body in found]
    articles = tuple("\n".join(body) for body in bodies)
    if len(set(articles)) < ARTICLES or any(PLACEHOLDERS.intersection(body) for body in bodies):
        return None
    return Translation(page.language.name, code, _script(articles[1]), page.direction, articles)


def _script(text: str) -> str:
    """The script of most letters. The package does not say, but Unicode's letter names do."""
    return Counter(map(_script_of, filter(str.isalpha, text))).most_common(1)[0][0]


@cache
def _script_of(letter: str) -> str:
    words = unicodedata.name(letter, "unknown").title().split()
    name = " ".join(words[:2]) if words[0] == "Tai" else words[0]  # Tai Tham is not Tai Viet
    return _SCRIPT_NAMES.get(name, name)
