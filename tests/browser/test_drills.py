"""The drills, as JupyterLab shows them with and without their style sheet."""

import json

import pytest
from playwright.sync_api import expect

from support.browser import needs_browser, new_page
from tokencourse.drills import DATA, drills

pytestmark = needs_browser


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_choice_is_explained_and_another_gives_a_new_variant(page, is_trusted):
    html = drills("02-bpe").html
    page.set_content(html if is_trusted else html.partition("</style>")[2])
    key = json.loads((DATA / "02-bpe.json").read_bytes())[0]["variants"][0]["key"]
    drill = page.locator(".drill").first
    first, second = drill.locator(".drill-variant").all()[:2]
    right, wrong = (first.locator("details").nth(at) for at in (key, (key + 1) % 4))
    expect(right.get_by_text("Right.")).to_be_hidden()
    wrong.locator("summary").click()
    expect(wrong.get_by_text("Not this one.")).to_be_visible()
    right.locator("summary").click()
    expect(right.get_by_text("Right.")).to_be_visible()
    expect(second).to_be_hidden()
    assert "\n    " in page.locator(".drill pre").first.inner_text()  # code keeps its lines
    drill.get_by_text("Another").first.click()
    expect(second).to_be_visible()
    assert first.is_hidden() == is_trusted and first.text_content() != second.text_content()
