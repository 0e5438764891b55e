"""Find a language by what people call it."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple


class Language(NamedTuple):
    """The names by which one translation can be asked for."""

    name: str
    code: str
    tag: str  # BCP 47, such as pt-BR


# Where the everyday name is not the catalogue's, or where several translations share it.
_EVERYDAY = {
    "azj_latn": ("azerbaijani", "az"),
    "bel": ("belarusian",),
    "ben": ("bangla",),
    "bos_latn": ("bosnian", "bs"),
    "cmn_hans": ("chinese", "mandarin", "mandarin chinese", "zh", "zh cn", "zh hans"),
    "cmn_hant": ("zh tw",),
    "deu_1996": ("german", "de", "deu"),
    "div": ("dhivehi",),
    "ell_monotonic": ("greek", "el", "ell"),
    "gle": ("irish",),
    "gug": ("guarani",),
    "hat_kreyol": ("haitian creole", "ht"),
    "kin": ("kinyarwanda",),
    "kir": ("kyrgyz",),
    "mly_latn": ("malay", "ms"),
    "mya": ("myanmar",),
    "nob": ("norwegian", "no"),
    "pan": ("punjabi",),
    "pes_1": ("persian", "farsi"),
    "por_BR": ("portuguese", "pt", "por", "brazilian portuguese"),
    "ron_2006": ("romanian", "ro", "ron"),
    "srp_cyrl": ("serbian", "sr"),
    "tgk": ("tajik",),
    "tgl": ("filipino", "fil"),
    "tir": ("tigrinya",),
    "uig_arab": ("uyghur", "ug"),
    "uzn_latn": ("uzbek", "uz"),
    "yue": ("cantonese",),
}
_CODE_OF = {alias: code for code, aliases in _EVERYDAY.items() for alias in aliases}


def matches(query: str, languages: list[Language]) -> list[Language]:
    """Return the languages that a query fits, by the strictest rule that fits any."""
    key = _key(query)
    if not key:
        return []
    rules: list[Callable[[Language], bool]] = [
        lambda language: query == language.code,  # first: "tem" is a code, "Tem" another's name
        lambda language: query == language.name,
        lambda language: _CODE_OF.get(key) == language.code,
        lambda language: key == _key(language.name),
        lambda language: key == _key(language.code),
        # Variants such as "042" and "tha2" share a tag with the main one, whose code is plain.
        lambda language: key == _key(language.tag) and language.code.isalpha(),
        lambda language: key == _key(language.tag),
        lambda language: key == _key(language.tag.split("-")[0]),
        lambda language: key == _family(language),
        lambda language: set(key.split()) <= set(_key(language.name).split()),
    ]
    return next(filter(None, (list(filter(rule, languages)) for rule in rules)), [])


def nearest(query: str, languages: list[Language]) -> list[Language]:
    """Return the languages whose name is spelt like the query, the closest first."""
    from difflib import get_close_matches

    found = []
    for name in get_close_matches(_key(query), {*_CODE_OF, *map(_family, languages)}, n=8):
        found += matches(name, languages)
        found += [language for language in languages if _family(language) == name]
    return list(dict.fromkeys(found))


def _family(language: Language) -> str:
    """The name without its variety: "german" for "German, Standard (1996)"."""
    return _key(re.split("[,(]", language.name)[0])


@cache
def _key(name: str) -> str:
    """A name without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", plain))
