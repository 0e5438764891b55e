"""The built book, read from disk in Chromium."""

import re
import shutil
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from support.browser import DESKTOP, PHONE, needs_browser, new_page, watch
from support.chapters import CHAPTERS, COURSE, ROOT
from support.courses import run
from tokengrader.course.leaks import find_leak
from tokengrader.notebooks.master import Role

pytestmark = [needs_browser, pytest.mark.xdist_group("book")]

PAGES = ["index", *CHAPTERS, "play", "glossary", *(f"assignment-{c}" for c in CHAPTERS), "search"]
GUIDES = [*ROOT.glob("docs/*.md"), ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
MANUAL = ["manual", *(f"manual-{path.stem.lower()}" for path in GUIDES if path.stem != "README")]


def build(root, folder, expect=0):
    """As `make book` does."""
    options = ["-q", "-W", "--keep-going", "-E", "-d", folder / "build"]
    return run(root, "sphinx-build", *options, "book", folder / "site", expect=expect)


@pytest.fixture(scope="module")
def tab(browser):
    with new_page(browser, reduced_motion="reduce") as page:
        yield page


@pytest.fixture
def page(tab):
    """One tab for all the tests, since a new one has to compile the theme's scripts again."""
    tab.goto("about:blank")
    tab.set_viewport_size(DESKTOP)
    tab.emulate_media(color_scheme="light")
    yield tab
    tab.unroute_all()


def visit(page, site, name):
    page.goto((site / f"{name}.html").as_uri())
    for widget in page.locator(".tokencourse-play").all():
        expect(widget.get_by_role("group").first).to_be_visible()


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(), "html.parser")


def broken_links(path):
    broken = []
    for link in parsed(path).select("a[href], link[href]"):
        address = urlsplit(urljoin(path.as_uri(), link["href"]))
        target, anchor = Path(unquote(address.path)), unquote(address.fragment)
        if address.scheme == "file" and not (
            target.is_file()
            and target.is_relative_to(path.parent)
            and (not anchor or anchor in anchors(target))
        ):
            broken.append(link["href"])
    return broken


@cache
def anchors(path):
    return {element["id"] for element in parsed(path).select("[id]")}


def test_the_site_has_these_pages_and_no_others(site):
    assert {path.stem for path in site.glob("*.html")} == {*PAGES, *MANUAL}


@pytest.mark.parametrize("name", PAGES)
def test_page_reads_offline_at_any_width_in_either_theme(site, page, faults, name):
    problems = watch(page)
    visit(page, site, name)
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    problems += broken_links(site / f"{name}.html") + faults(page, "glyphs", "tex")
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        problems += faults(page, "contrast")
        for size in (DESKTOP, PHONE) if theme == "light" else (PHONE, DESKTOP):
            page.set_viewport_size(size)
            problems += faults(page, "width")
    assert not problems, "\n".join(problems)


def test_the_manual_reads_on_a_phone_and_its_links_lead_somewhere(site, page, faults):
    problems = watch(page)
    page.set_viewport_size(PHONE)
    for name in MANUAL:
        visit(page, site, name)
        found = broken_links(site / f"{name}.html") + faults(page, "width")
        problems += [f"{name}: {problem}" for problem in found]
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<a href="gone.html">x</a>', "gone.html"),
        ('<a href="#gone">x</a>', "#gone"),
        ('<img src="gone.png">', "failed request"),
        ('<img src="http://127.0.0.1:0/x.png">', "failed request"),
        ("<script>gone()</script>", "script error"),
        ("<p>\U000f1234</p>", "no glyph for U+f1234"),
        ('<p style="width:3000px">x</p>', "sideways scroll in BODY"),
        (f'<main><pre style="overflow:auto">{"x" * 900}</pre></main>', "sideways scroll in PRE"),
        (r"<p>\frac{1}{2}</p>", "raw TeX"),
        ('<div class="cell_output"><p style="color:#ddd">x</p></div>', "hard to read"),
    ],
    ids=lambda value: value[:24],
)
def test_each_check_can_fail(page, faults, tmp_path, html, fault):
    path = tmp_path / "page.html"
    path.write_text(f'<!doctype html><meta charset="utf-8"><body>{html}')
    problems = watch(page)
    page.goto(path.as_uri())
    problems += broken_links(path) + faults(page, "glyphs", "tex", "width", "contrast")
    assert [fault in problem for problem in problems] == [True]


def test_a_request_to_another_host_is_noticed(page):
    page.route("**/*", lambda route: route.fulfill(body=""))  # answered here, so nothing is sent
    problems = watch(page)
    page.set_content('<img src="https://fonts.invalid/x.png">')
    assert problems == ["request to another host: https://fonts.invalid/x.png"]


def test_the_build_mends_links_and_fails_on_a_dead_one_or_on_unknown_tex(tmp_path):
    shutil.copytree(ROOT / "book", tmp_path / "book")
    link = "../course/lessons/00-contents.ipynb#Step-2:-GPT-2's-encode-(in-full)"
    (tmp_path / "book" / "glossary.md").write_text(f"# Glossary\n[section]({link})")
    (tmp_path / "course" / "lessons").mkdir(parents=True)
    (tmp_path / "README.md").touch()
    prose = """# Title
[dead](09-gone.ipynb), $\\gone x$, [off the site](../../README.md), `[code](../../README.md)`,
[as Jupyter names it](00-contents.ipynb#Count,-merge), [terms](../../book/glossary.md)
## Count, merge
## Step 2: GPT-2's `encode` (in full)"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(prose)])
    nbformat.write(notebook, tmp_path / "course" / "lessons" / "00-contents.ipynb")
    for name in ("10-ten", "9-nine"):
        notebook.cells[0].source = f"# {name}"
        nbformat.write(notebook, tmp_path / "course" / "lessons" / f"{name}.ipynb")
    made = [path.name for path in tmp_path.iterdir()]
    warnings = re.findall("WARNING: (.*)", build(tmp_path, tmp_path, expect=1))
    assert len(warnings) == 2 and "09-gone.ipynb" in warnings[0] and r"\gone" in warnings[1]
    article = parsed(tmp_path / "site" / "index.html").article
    assert "off the site, [code](../../README.md)" in article.get_text()
    assert article.find("a", string="as Jupyter names it")["href"] == "#count-merge"
    assert article.find("a", string="terms")["href"] == "glossary.html"
    glossary = parsed(tmp_path / "site" / "glossary.html")
    page, anchor = glossary.article.find("a", string="section")["href"].split("#")
    assert page == "index.html" and "Step 2" in article.find(id=anchor).h2.get_text()
    side_bar = [link["href"] for link in glossary.select("nav.bd-links a")]
    assert side_bar[1:3] == ["9-nine.html", "10-ten.html"]
    assert {path.name for path in tmp_path.iterdir()} == {*made, "build", "site"}
    assert not (tmp_path / "site" / "runtime").exists()


def test_on_a_phone_what_scrolls_says_so(site, page):
    cues = page.locator(".scroll-cue:visible")
    visit(page, site, "08-multilingual")
    expect(cues).to_have_count(0)
    page.set_viewport_size(PHONE)
    expect(cues.first).to_contain_text("Scroll sideways")
    cut = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 1)"
    cut += ".filter(e => getComputedStyle(e).overflowX === 'auto').length"
    assert cues.count() == page.locator("article *").evaluate_all(cut)


def test_a_fraction_is_set_as_one(site, page):
    visit(page, site, "08-multilingual")
    above, below = (part.bounding_box() for part in page.locator("mfrac").first.locator(">*").all())
    assert above["y"] + above["height"] <= below["y"]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_lesson_leads_to_its_released_assignment_and_back(site, page, chapter):
    assignment = parsed(site / f"assignment-{chapter}.html").article
    assert parsed(site / f"{chapter}.html").article.select(f'a[href="assignment-{chapter}.html"]')
    assert assignment.select(f'a[href="{chapter}.html"]')
    [released] = (ROOT / "release" / chapter).glob("*.ipynb")
    visit(page, site, f"assignment-{chapter}")
    with page.expect_download() as download:
        page.get_by_role("link", name="download the notebook").click()
    assert download.value.suggested_filename == released.name
    assert download.value.path().read_bytes() == released.read_bytes()


def test_nothing_of_the_masters_is_on_the_site(site):
    secret = re.compile(r"BEGIN SOLUTION|BEGIN HIDDEN|Marking points|tokengrader\.exercises")
    assert secret.search((ROOT / "source" / "02-bpe" / "bpe.ipynb").read_text())
    files = [path for path in site.rglob("*") if path.is_file()]
    assert site / "solve" / "checks.json" in files
    # These guides show how to write a master, with an exercise that is in no assignment.
    guides = {site / f"{name}.html" for name in MANUAL}
    assert {path for path in files if secret.search(path.read_text(errors="ignore"))} <= guides


def test_the_manual_may_show_a_marker_but_no_real_solution():
    [answer, *_] = COURSE.master("02-bpe").cells(Role.SOLUTION)
    marker, solution = {"guide": b"### BEGIN SOLUTION"}, {"guide": answer.source.encode()}
    assert "BEGIN SOLUTION" in find_leak(marker, COURSE, [])
    assert find_leak(marker, COURSE, [], manual=["guide"]) == ""
    assert "the solution of" in find_leak(solution, COURSE, [], manual=["guide"])


def test_next_leads_from_each_lesson_to_its_assignment_and_on_to_the_next_lesson(site):
    route = ["index", *(name for c in CHAPTERS for name in (c, f"assignment-{c}"))]
    for here, following in pairwise(route):
        assert (
            parsed(site / f"{here}.html").select_one("a.right-next")["href"] == f"{following}.html"
        )


def test_on_a_phone_a_plot_opens_at_full_size(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, "08-multilingual")
    plots = page.locator("article img")
    assert page.locator(".picture-opener img").count() == plots.count() > 0
    plots.first.click()
    large = page.get_by_role("dialog", name="Picture").get_by_role("img")
    assert large.bounding_box()["width"] > 2 * plots.first.bounding_box()["width"]
    page.keyboard.press("Escape")
    expect(large).to_have_count(0)


def test_each_glossary_term_is_in_the_chapter_that_it_names(site):
    terms = parsed(site / "glossary.html").select("dl.glossary dt")
    assert len(terms) > 50
    for term in terms:
        links = term.find_next("dd").select("a[href]")
        words = re.split(r", | and ", term.get_text().removesuffix("#").lower())
        assert links, words
        for link in links:
            lesson = parsed(site / urlsplit(link["href"]).path).article.get_text().lower()
            assert all(word in lesson for word in words), (words, link["href"])


def test_search_works_from_disk(site, page):
    problems = watch(page)
    visit(page, site, "index")
    page.get_by_role("button", name="Search").first.click()
    page.keyboard.type("lattice")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=lattice")
    results = page.locator("ul.search")
    expect(results.locator('a[href^="glossary.html#term-lattice"]').first).to_be_visible()
    results.locator('a[href^="04-subword-models.html"]').first.click()
    expect(page.locator("article h1")).to_contain_text("WordPiece")
    assert not problems, "\n".join(problems)


def test_the_contents_open_on_a_phone(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, "01-text")
    page.locator(".primary-toggle:visible").click()
    page.get_by_role("link", name="Glossary", exact=True).click()
    expect(page.locator("article h1")).to_contain_text("Glossary")


def test_the_stepper_works_by_keyboard_with_no_kernel(site, page):
    visit(page, site, "play")
    stepper = page.get_by_role("group", name="Merge stepper")
    status = stepper.get_by_role("status")
    stepper.get_by_role("button", name="Back").focus()
    for key, summary in [
        ("Enter", "Merge 1 of"),
        ("Tab", "Merge 1 of"),
        ("Enter", "Merge 2 of 21: h + e → he"),
        ("Space", "Merge 3 of"),
        ("ArrowRight", "Merge 3 of"),  # the theme would turn the page
        ("Tab", "Merge 3 of"),
        ("ArrowLeft", "Merge 2 of"),
        ("End", "No pair is left"),
    ]:
        page.keyboard.press(key)
        expect(status).to_contain_text(summary)
    expect(stepper).to_contain_text("▁shells ×3")
    expect(stepper.get_by_role("button", name="Next")).to_be_disabled()


def test_the_explorer_works_with_no_kernel(site, page):
    visit(page, site, "play")
    explorer = page.get_by_role("group", name="Language explorer")
    hindi = explorer.get_by_role("row", name="Hindi")
    expect(hindi).to_have_text(["Hindi8,3508.355.48", "Hindi2,5243.161.65"])

    price = explorer.get_by_role("spinbutton", name="llama4")
    price.fill("1000")
    expect(hindi.last).to_contain_text("2,524.00")
    price.fill("-1")
    expect(hindi.last).to_have_text("Hindi2,524?1.65")
    expect(explorer.get_by_role("status")).to_have_text("Give a price of 0 or more for llama4.")

    for name in ("llama4", "cl100k_base"):
        explorer.get_by_role("checkbox", name=name).press("Space")
    expect(explorer.get_by_role("status")).to_contain_text("Tick at least one")
    for name in ("Japanese", "t5"):
        explorer.get_by_role("checkbox", name=name).press("Space")
    expect(explorer.get_by_role("row", name="Japanese")).to_contain_text("0.06 not really cheap")
    expect(explorer.locator(".cuts")).to_contain_text("t5 (2 tokens, 1 unknown)▁<unk>")


def test_every_language_of_the_explorer_can_be_drawn_on_a_phone(site, page, faults):
    page.set_viewport_size(PHONE)
    visit(page, site, "play")
    page.locator("input[type=checkbox]").evaluate_all(
        """boxes => {
            boxes.forEach(box => box.checked = true);
            boxes[0].dispatchEvent(new Event("input", {bubbles: true}));
        }"""
    )
    expect(page.locator(".cuts")).to_contain_text("Article 3 in Yoruba")
    assert faults(page, "glyphs", "width") == []


def test_without_scripts_each_widget_leaves_a_picture(site, browser):
    with new_page(browser, java_script_enabled=False) as page:
        page.goto((site / "play.html").as_uri())
        shown = page.locator("article").inner_text()
    assert shown.count("This is a still picture") == 3
    for part in ("Merge 2: h + e → he", "Pieces learned", "8,350", "Article 3 in Hindi", "c3 af"):
        assert part in shown
