"""The language explorer: the tokens, the premium and the cost of one text in many languages."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from tokencourse.data.udhr import ARTICLES, translation
from tokencourse.display.markup import View, styled
from tokencourse.play import tables
from tokencourse.play.cuts import show_cut
from tokencourse.play.embed import embed, note
from tokencourse.play.survey import COPIES, Count, articles, survey
from tokencourse.tokenizer import TOKENIZER_NAMES, load_tokenizer

# Chapter 8's seventeen, and others for their scripts or their many speakers.
LANGUAGES = (
    *("Amharic", "Arabic", "Armenian", "Bengali", "Burmese", "Chinese", "English", "Finnish"),
    *("French", "Georgian", "German", "Greek", "Hebrew", "Hindi", "Indonesian", "Japanese"),
    *("Korean", "Polish", "Portuguese", "Russian", "Shan", "Spanish", "Swahili", "Tamil"),
    *("Thai", "Turkish", "Ukrainian", "Urdu", "Vietnamese", "Yoruba"),
)
DEFAULT_PRICE = 1.0

_KEY = (
    "Tokens are those of the whole Universal Declaration of Human Rights, in NFC. "
    f"The cost is that of {COPIES:,} copies, in US dollars."
)

_Views = dict[str, dict[str, View]]  # by tokenizer, then by language
_Counts = dict[str, dict[str, Count]]


def language_explorer(
    languages: Sequence[str] = ("English", "Spanish", "Hindi", "Amharic"),
    tokenizers: Sequence[str] = ("cl100k_base", "llama4"),
    prices: Mapping[str, float] | None = None,
    *,
    article: int = 3,
    more_languages: Sequence[str] = LANGUAGES,
    more_tokenizers: Sequence[str] = TOKENIZER_NAMES,
) -> View:
    """Show the tokens and the cost of one text, for languages and tokenizers that the reader ticks.

    `languages` and `tokenizers` start ticked, and the `more_` ones are offered beside them. A
    language is anything that `translation` takes. `prices` are US dollars for a million tokens, by
    tokenizer, and 1 where none is given. The tokens of `article` are drawn.
    """
    ticked, offered = _languages(_listed(languages), _listed(more_languages))
    names = list(dict.fromkeys([*_listed(more_tokenizers), *_listed(tokenizers)]))
    chosen = [name for name in names if name in _listed(tokenizers)]
    if not ticked or not chosen:
        raise ValueError("Name at least one language and one tokenizer to start with.")
    if not 1 <= article <= ARTICLES:
        raise ValueError(f"The articles are numbered 1 to {ARTICLES}, not {article}.")
    price_of = _prices(names, prices or {})

    counts, cuts = {name: survey(name, offered) for name in names}, _cuts(offered, names, article)
    controls = _choices("Languages", offered, ticked) + _choices("Tokenizers", names, chosen)
    parts = {
        "layout": _layout(controls + _price_boxes(price_of)),
        "headings": {name: tables.group_heading(name) for name in names},
        "titles": {language: _title(language, article) for language in offered},
        "rows": _html(_rows(counts, offered, price_of)),
        "cuts": _html(cuts),
    }
    shown = {name: price_of[name] for name in chosen}
    return embed("explorer.js", _still(ticked, shown, counts, cuts, article), parts)


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _languages(ticked: list[str], more: list[str]) -> tuple[list[str], list[str]]:
    """Those ticked and all those offered. "th" and "Thai" are one language, called Thai."""
    labels = {translation(x).code: translation(x).name for x in [*ticked, *more]}
    labels |= {translation(x).code: x for x in LANGUAGES if translation(x).code in labels}
    return sorted({labels[translation(x).code] for x in ticked}), sorted(labels.values())


def _prices(names: list[str], given: Mapping[str, float]) -> dict[str, float]:
    for name, price in given.items():
        if name not in names:
            raise ValueError(f"There is a price for {name!r}, which is not one of {names}.")
        if not 0 <= price < math.inf:
            raise ValueError(f"The price of {name} must be a number from 0 up, not {price}.")
    return {name: given.get(name, DEFAULT_PRICE) for name in names}


def _rows(counts: _Counts, languages: Sequence[str], prices: Mapping[str, float]) -> _Views:
    highest = max(counts[name][x].premium for name in prices for x in languages)
    return {
        name: {x: tables.row(x, counts[name][x], price, highest) for x in languages}
        for name, price in prices.items()
    }


def _cuts(languages: list[str], names: list[str], article: int) -> _Views:
    texts = {language: articles(language)[article - 1] for language in languages}
    return {n: {x: show_cut(load_tokenizer(n), text) for x, text in texts.items()} for n in names}


def _html(views: _Views) -> dict[str, dict[str, str]]:
    return {name: {x: view.html for x, view in row.items()} for name, row in views.items()}


def _title(language: str, article: int) -> str:
    style = "margin-top:12px;padding-top:6px;border-top:1px solid gray;font-weight:bold"
    return styled("div", style, f"Article {article} in {escape(language)}")


def _choices(legend: str, names: Iterable[str], ticked: Sequence[str]) -> str:
    boxes = "".join(
        f'<label class="choice"><input type="checkbox" value="{escape(name)}"'
        f"{' checked' if name in ticked else ''}>{escape(name)}</label>"
        for name in names
    )
    return f'<fieldset name="{legend}"><legend>{legend}</legend>{boxes}</fieldset>'


def _price_boxes(prices: Mapping[str, float]) -> str:
    boxes = "".join(
        f'<label>{escape(name)} <input type="number" name="{escape(name)}" value="{price}"'
        ' min="0" step="any" required></label>'
        for name, price in prices.items()
    )
    return f"<fieldset><legend>Prices (US dollars for a million tokens)</legend>{boxes}</fieldset>"


def _layout(controls: str) -> str:
    results = f'<div role="status"></div>{tables.table([])}{note(_KEY)}<div class="cuts"></div>'
    return f'<div role="group" aria-label="Language explorer">{controls}{results}</div>'


def _still(
    languages: list[str], prices: Mapping[str, float], counts: _Counts, cuts: _Views, article: int
) -> View:
    rows, groups, lines = _rows(counts, languages, prices), [], []
    for name, price in prices.items():
        heading = f"{name}, at {price:g} for a million tokens"
        body = [rows[name][x] for x in languages]
        groups.append(
            f"<tbody>{tables.group_heading(heading)}{''.join(r.html for r in body)}</tbody>"
        )
        lines += [heading, *(row.text for row in body)]
    html = tables.table(groups) + note(_KEY)
    for x in languages:
        html += _title(x, article) + "".join(cuts[name][x].html for name in prices)
    return View(html, "\n".join(lines))
