import math
import re

import nbformat
import pytest

from support.chapters import ROOT
from tokencourse.data import DataError
from tokencourse.play import language_explorer
from tokencourse.play.survey import Count, survey


def explore(*arguments, **options):
    return language_explorer(*arguments, **{"more_languages": [], "more_tokenizers": []} | options)


def lesson_figure(pattern):
    cells = nbformat.read(ROOT / "course" / "lessons" / "08-multilingual.ipynb", 4).cells
    printed = "".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    return re.search(pattern, printed)[1]


def test_its_figures_are_those_of_the_lesson():
    counts = survey("cl100k_base", ["Vietnamese", "Hindi"])
    assert f"{counts['Vietnamese'].tokens:,}" == lesson_figure(r"Vietnamese in NFC: +([\d,]+)")
    assert f"{counts['Hindi'].premium:.2f}" == lesson_figure(r"cl100k_base .* premium ([\d.]+)")


def test_lost_text_is_not_a_bargain():
    view = explore(["English", "Japanese"], "t5")
    _, english, japanese = view.text.splitlines()
    premium = lesson_figure(r"T5's premium for Japanese: ([\d.]+)")
    assert f"premium {premium} (not really cheap" in japanese
    assert "not really cheap" not in english
    assert view.html.count("<span data-premium") == 1


def test_lost_accents_count_although_no_token_is_unknown():
    assert "not really cheap" in explore(["Vietnamese"], "bert").text


def test_the_cost_follows_the_price():
    assert "1,525 tokens, cost 6.10," in explore("English", "cl100k_base", {"cl100k_base": 4}).text
    assert Count(1_525, 0, 1).cost(1) == 1.53


def test_a_language_is_listed_once_whatever_it_is_called():
    lines = explore(["th", "Thai", "zh", "cym"], "gpt2").text.splitlines()[1:]
    assert [line.split(":")[0].strip() for line in lines] == ["Chinese", "Thai", "Welsh"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"languages": ["Spanihs"]}, "nearest are Spanish"),
        ({"languages": []}, "at least one"),
        ({"tokenizers": ["gpt9"]}, "known ones"),
        ({"prices": {"gpt9": 1}}, "price for 'gpt9'"),
        ({"prices": {"llama4": -1}}, "from 0 up"),
        ({"prices": {"llama4": math.nan}}, "from 0 up"),
        ({"article": 0}, "1 to 30"),
    ],
)
def test_bad_input_is_explained(options, message):
    with pytest.raises((DataError, ValueError), match=message):
        explore(**options)
