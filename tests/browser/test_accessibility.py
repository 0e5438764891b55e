"""axe-core finds no serious fault on any kind of page, at a phone's width, in either theme."""

import re

import pytest

from support.accessibility import serious_faults
from support.browser import PHONE, needs_browser, new_page
from support.courses import BPE, run

pytestmark = needs_browser
on_the_site = pytest.mark.xdist_group("book")

COLOUR_RULES = ["color-contrast", "link-in-text-block"]  # all that a theme can change
QUIZ = ["quiz", "--variants", "1", "-o", "quiz"]
OPEN_ALL = "document.querySelectorAll('details').forEach((details) => (details.open = true))"


@pytest.fixture(scope="module")
def page(browser):
    with new_page(browser, viewport=PHONE, reduced_motion="reduce") as page:
        yield page


def faults_in_both_themes(page):
    page.evaluate(OPEN_ALL)
    found = []
    for theme, rules in [("light", None), ("dark", COLOUR_RULES)]:
        page.emulate_media(color_scheme=theme)
        # The site's script follows the theme a moment later, and its colours then fade.
        page.wait_for_function(
            f"(document.documentElement.dataset.theme ?? '{theme}') == '{theme}'"
        )
        page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
        found += serious_faults(page, rules)
    return found


def test_the_check_can_fail(page):
    page.goto("about:blank")
    page.set_content('<html lang="en"><title>x</title><input><p style="color: #ddd">Faint</p>')
    rules = [fault.split(":")[0] for fault in faults_in_both_themes(page)]
    assert rules == ["color-contrast", "label", "color-contrast"]


@on_the_site
@pytest.mark.parametrize(
    ("address", "last_part"),
    [
        ("#tokenizers=bert,smollm2&show=ids,bytes&system=Hi", "[data-tokenizer=smollm2] .chip"),
        ("#view=merges", ".ringed"),
        ("#view=languages&tokenizers=gpt2,cl100k_base,bert", ".languages-table td"),
        ("04-subword-models.html", ".scroll-cue"),  # with formulas and pictures that scroll
        ("play.html", ".tokencourse-play [role=group]"),
        ("glossary.html", "dl"),
        ("search.html?q=lattice", "ul.search li"),
        ("manual-instructor.html", ".picture-opener"),
    ],
)
def test_a_page_of_the_site(host, page, address, last_part):
    page.goto("about:blank")
    page.goto(f"{host}/course/{address}")
    page.locator(last_part).first.wait_for()
    assert faults_in_both_themes(page) == []


@on_the_site
def test_an_assignment_with_a_verdict(host, page):
    page.goto(f"{host}/course/assignment-{BPE}.html")
    page.locator("#answer-count_pairs").get_by_role("button", name="Run").click()
    page.locator("#answer-count_pairs[data-state=failed]").wait_for()
    assert faults_in_both_themes(page) == []


def test_the_pages_of_instructors_markers_and_feedback(page, faults, tmp_path):
    run(tmp_path, "tokengrader", "demo", "demo")
    course = tmp_path / "demo"
    for command in (["similar"], ["marks", "export", "-o", "marking"], QUIZ):
        run(course, "tokengrader", *command, BPE)
    pages = [
        f"feedback/endless-loop/{BPE}/bpe.html",
        f"marking/{BPE}-marker-1.html",
        f"autograded/{BPE}-report.html",
        f"autograded/{BPE}-similar.html",
        "quiz/sheets.html",
        "quiz/keys.html",
    ]
    found = {}
    for name in pages:
        page.goto((course / name).as_uri())
        found[name] = faults_in_both_themes(page) + faults(page, "width")
    assert found == {name: [] for name in pages}

    # A verdict is wrapped once, by the page.
    page.goto((course / f"feedback/takes-longest-match/{BPE}/bpe.html").as_uri())
    verdicts = "\n".join(page.locator("pre.short").all_text_contents())
    assert re.search(r"(?m)^ *Likely cause .{100,}\.$", verdicts), verdicts
