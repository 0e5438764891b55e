"""What several exercises of this chapter use."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from random import Random

import pandas as pd

from tokencourse import translation
from tokencourse.data.udhr import ARTICLES
from tokengrader.exercises.multilingual.oracles import encoder

Texts = dict[str, list[str]]

ByLanguage = dict[str, float]

LANGUAGES = [
    *("English", "Spanish", "German", "Swahili", "Vietnamese", "Yoruba", "Russian", "Greek"),
    *("Arabic", "Hindi", "Tamil", "Thai", "Amharic", "Chinese", "Japanese", "Korean"),
]


@cache
def articles(language: str) -> tuple[str, ...]:
    """Return the Declaration's articles as they are published, and so not always in NFC."""
    return translation(language).articles


def sample(random: Random, size: int, languages: list[str] = LANGUAGES) -> Texts:
    """The same `size` articles in each language, with the languages shuffled."""
    numbers = random.sample(range(ARTICLES), size)
    shuffled = random.sample(languages, len(languages))
    return {language: [articles(language)[n] for n in numbers] for language in shuffled}


def split(random: Random, languages: list[str]) -> tuple[Texts, Texts]:
    """Return each language's lines to train on, and five other articles to hold out, in NFC."""
    pools, held_out = {}, {}
    for language, passages in sample(random, ARTICLES, languages).items():
        clean = [unicodedata.normalize("NFC", passage) for passage in passages]
        held_out[language] = clean[:5]
        pools[language] = [line for line in "\n".join(clean[5:]).splitlines() if line]
    return pools, held_out


def ids_of(passages: list[str], name: str) -> list[list[int]]:
    """Return the ids of each passage under the named tokenizer."""
    return [encoder(name)(passage) for passage in passages]


def table(columns: Sequence[str], **rows: Sequence[float]) -> pd.DataFrame:
    """Return a DataFrame with a row for each keyword."""
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=list(columns))


def random_counts(random: Random, languages: list[str], columns: str) -> pd.DataFrame:
    """Return a table of random token counts, in which no two of a row are equal."""
    return table(columns, **{x: random.sample(range(5, 400), len(columns)) for x in languages})
