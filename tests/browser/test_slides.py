"""Every slide of every lesson, opened from the disk as in a lecture room with no network."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import needs_browser, new_page, watch
from support.chapters import ROOT
from tokengrader.slides.folder import lessons, write_deck

pytestmark = [needs_browser, pytest.mark.xdist_group("slides")]
FAULTS = Path(__file__).with_name("slide_faults.js").read_text()
EVERY_SLIDE = f"""() => Reveal.getSlides().flatMap((_, number) => {{
    Reveal.slide(number, 0, -1);
    return ({FAULTS})();
}})"""
IS_SEEN = "element => element.checkVisibility({ opacityProperty: true })"
ALL_STARTED = """() => Reveal.isReady()
    && [...document.querySelectorAll(".tokencourse-play:has(script)")].every(e => e.shadowRoot)"""


def open_deck(page, chapter, folder):
    path, lecture = write_deck(ROOT, chapter, folder)
    problems = watch(page)
    # The page's own policy would block a request before it is made, and say so on the console.
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.goto(path.as_uri())
    page.wait_for_function(ALL_STARTED)
    page.add_style_tag(content=".reveal .fragment { transition: none !important }")
    return lecture, problems


@pytest.mark.parametrize("chapter", lessons(ROOT))
def test_every_slide_can_be_shown(browser, tmp_path, chapter):
    with new_page(browser) as page:
        lecture, problems = open_deck(page, chapter, tmp_path)
        assert page.evaluate(EVERY_SLIDE) == []
        assert problems == []
        assert page.locator(".slides > section").count() == len(lecture.main + lecture.spare) + 1
        assert page.locator("section.predict").count() >= 3
        assert page.locator("header", has_text="Drills").count() == 0
        assert 30 <= lecture.minutes <= 46


def test_a_lecturer_with_a_clicker(browser, tmp_path):
    with new_page(browser) as page:
        lecture, problems = open_deck(page, "02-bpe", tmp_path)
        layouts = [slide.layout for slide in lecture.main]

        def go_to(layout):
            page.evaluate("number => Reveal.slide(number)", layouts.index(layout))

        go_to("predict")
        output = page.locator("section.predict + section .exhibit").first
        assert not output.evaluate(IS_SEEN)
        page.keyboard.press("PageDown")
        assert output.evaluate(IS_SEEN)

        go_to("exercise")
        expect(page.locator(".present .answer")).to_be_hidden()
        page.keyboard.press("Space")
        expect(page.locator(".present .answer")).to_be_visible()

        go_to("play")
        page.get_by_role("button", name="Next", exact=True).click()
        expect(page.locator(".present").get_by_text("Merge 2 of")).to_be_visible()
        page.keyboard.press("PageDown")
        assert page.evaluate("Reveal.getIndices().h") == layouts.index("play") + 1
        assert problems == []

        go_to("title")
        with page.expect_popup() as speaker:
            page.keyboard.press("s")
        expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("Minute 0.")
        expect(
            speaker.value.frame_locator("#upcoming-slide iframe").locator("section.present")
        ).to_be_visible()
