"""Saving and loading answers, and what the front page says of them."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.accessibility import serious_faults
from support.browser import PHONE, needs_browser, new_page, watch
from support.chapters import COURSE
from support.courses import BPE
from support.solving import (
    HIDE_UNDRAWN,
    MARKUP,
    Exercise,
    choose_file,
    download,
    load,
    outcome,
    store_as_first_release,
    visit,
)
from tokengrader.notebooks.draft import Draft

pytestmark = [needs_browser, pytest.mark.xdist_group("book")]

EARLY, LATE = "2020-01-01T10:00:00.000Z", "2021-01-01T10:00:00.000Z"
PREDICTION = "10-prediction"
STORAGE = "({...localStorage})"


@pytest.fixture(scope="module")
def tab(browser):
    with new_page(browser, viewport=PHONE, reduced_motion="reduce") as page:
        page.context.add_init_script(HIDE_UNDRAWN)
        yield page, watch(page)


@pytest.fixture
def page(tab, host):
    page, problems = tab
    problems.clear()
    visit(page, f"{host}/course", BPE, drawn=False)
    yield page
    page.evaluate("localStorage.clear()")
    assert problems == []


def answers_file(time=None, chapter=BPE, **texts):
    answers = [
        {"assignment": chapter, "name": n, "text": t, "time": time} for n, t in texts.items()
    ]
    course = COURSE.directory().course_id
    return {"format": "tokencourse-answers", "version": 1, "course": course, "answers": answers}


def saved_texts(page):
    answers = json.loads(download(page, "Save my answers")[1])["answers"]
    return {answer["name"]: answer["text"] for answer in answers}


def press(page, button):
    page.locator("dialog button", has_text=re.compile(f"^{button}")).dispatch_event("click")


def test_all_answers_move_to_another_browser_and_address(browser, site, host, page):
    old = {"to_words": "def to_words(text):\n    return '世界\ud800'", "written-trade": MARKUP}
    for name, text in old.items():
        store_as_first_release(page, "01-text", name, text, "failed", "an old verdict")
    Exercise(page, "decode").paste("# mine")
    name, saved = download(page, "Save my answers")
    assert name.endswith("-answers.json")

    (site.parent / "moved").symlink_to(site)
    with new_page(browser) as other:
        other.add_init_script(HIDE_UNDRAWN)
        visit(other, f"{host}/moved", "01-text", drawn=False)
        assert load(other, saved).startswith("Loaded 3 answers.")
        assert Exercise(other, "written-trade").text == MARKUP
        assert saved_texts(other) == old | {"decode": "# mine"}
        assert (
            load(other, saved) == "No answer was loaded. This browser already had 3 of the file's."
        )
    visit(page, f"{host}/course", "01-text", drawn=False)
    assert Exercise(page, "to_words").output.text_content() == "an old verdict"


def test_loading_replaces_only_what_the_reader_chooses_and_keeps_that_too(host, page, faults):
    visit(page, f"{host}/course", BPE)
    mine = {"best_pair": "same\nmine", "decode": "mine"}
    theirs = answers_file(EARLY, best_pair=f"same\n{MARKUP}", decode="theirs", train_bpe="new")
    load(page, answers_file(LATE, **mine))
    choose_file(page, theirs)
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("mark")).to_have_text(["mine", MARKUP, "mine", "theirs"])
    expect(dialog.get_by_role("radio", checked=True, name="newer")).to_have_count(2)
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert serious_faults(page) == []
    assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    page.keyboard.press("Escape")
    assert outcome(page) == "Nothing was loaded." and saved_texts(page) == mine

    choose_file(page, theirs)
    dialog.get_by_role("radio", name="Use the file's").last.check()
    press(page, "Load")
    assert outcome(page).startswith("Loaded 2 answers. You kept 1 of this browser's.")
    assert saved_texts(page) == mine | {"decode": "theirs", "train_bpe": "new"}

    decode = Exercise(page, "decode")
    decode.reset()
    saved = download(page, "Save my answers")[1]
    page.evaluate("localStorage.clear()")
    load(page, saved)
    decode.box.get_by_text("1 other version").click()
    assert faults(page, "width") == []
    decode.press("Swap")
    assert decode.text == "mine"


def test_an_edit_in_another_tab_is_shown_before_it_is_replaced(host, page):
    Exercise(page, "decode").paste("first")
    choose_file(page, answers_file(decode="theirs"))
    press(page, "Choose all")
    with page.context.new_page() as other:
        visit(other, f"{host}/course", BPE, drawn=False)
        Exercise(other, "decode").paste("second")
    expect(Exercise(page, "decode").box.locator(".cm-content")).to_have_text("second")
    press(page, "Load")
    expect(page.locator("dialog mark")).to_have_text(["second", "theirs"])
    press(page, "Load")
    assert "You kept 1" in outcome(page) and saved_texts(page) == {"decode": "second"}


def as_on_windows(notebook):
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    return json.dumps(notebook, indent=1).replace("\n", "\r\n").encode("utf-8-sig")


def as_in_colab(notebook):
    for cell in notebook["cells"]:
        cell["metadata"] = {"id": cell.pop("id")}
        cell["source"] = cell["source"].splitlines(keepends=True)
    return notebook


def moved_with_only_ids(notebook):
    return {"cells": [cell | {"metadata": {}} for cell in reversed(notebook["cells"])]}


def with_no_labels(notebook):
    return {"cells": [{k: cell[k] for k in ("cell_type", "source")} for cell in notebook["cells"]]}


def with_untouched_copies(notebook):
    released = COURSE.master(PREDICTION).released.cells
    return {"cells": [*released, *notebook["cells"], None, 7, *released]}


def test_answers_are_found_in_a_notebook_whatever_saved_it(page):
    draft = Draft(COURSE.master(PREDICTION)).solve("heal_prompt", "bigram_log_probs")
    draft.write("written-reply", f"Für dich:\n\n{MARKUP}")
    draft.cell("walk-step").source += "\ndef walk(): ..."
    draft.add("import helper\nhelper.go()", after="setup")
    names = ("heal_prompt", "bigram_log_probs", "written-reply", "walk-step")
    resavers = (dict, as_on_windows, as_in_colab, moved_with_only_ids, with_no_labels)
    for resave in (*resavers, with_untouched_copies):
        page.evaluate("localStorage.clear()")
        said = load(page, resave(json.loads(bytes(draft))), "renamed (1).ipynb")
        assert said.startswith("Loaded 4 answers.") and "1 cell that you added" in said, resave
        assert "“import helper”" in said
        assert saved_texts(page) == {name: draft.cell(name).source for name in names}


def test_a_bad_file_is_named_with_its_fault_and_changes_nothing(page, tmp_path):
    Exercise(page, "decode").paste("mine")
    before, good = page.evaluate(STORAGE), answers_file(best_pair="new")
    other_notebook = {"cells": [{"cell_type": "code", "source": "def decode(): ..."}]}
    for content, words in [
        (b"", "is empty"),
        (b"%PDF-1.7", "is not JSON"),
        (json.dumps(good).encode()[:-9], "is cut short"),
        (json.dumps(good).encode().replace(b"new", b"n\xe9w"), "UTF-8"),
        (None, "is neither saved answers nor a notebook"),
        ({"model": {"vocab": {}}}, "is neither saved answers nor a notebook"),
        (good | {"version": 2}, "a newer version"),
        (good | {"course": MARKUP}, f"for the course “{MARKUP}”"),
        (good | {"answers": [*good["answers"], None]}, "it is damaged"),
        (good | {"answers": good["answers"] * 2}, "it is damaged"),
        (answers_file(best_pair="new", train_bpe=["a list"]), "it is damaged"),
        (
            answers_file(
                chapter="01-text",
                to_words="new",
                build_vocabulary="x",
                **{"written-trade": "x" * 6_000_000},
            ),
            "more than this browser can keep",
        ),
        (other_notebook, "not that of an assignment on this site"),
    ]:
        said = load(page, content, "it.json")
        assert said.startswith("it.json ") and words in said, said
        assert page.evaluate(STORAGE) == before
    with (tmp_path / "huge.ipynb").open("wb") as huge:
        huge.truncate(51 << 20)
    page.locator(".solve-buttons input").first.set_input_files(huge.name)
    expect(page.locator(".solve-message").first).to_contain_text("is larger than 50 MB")
    said = load(page, answers_file(chapter="99-later", decode="x"))
    assert "no place for 1 answer, so keep the file: “99-later/decode”" in said
    assert saved_texts(page) == {"decode": "mine"}


def test_an_answer_that_the_browser_cannot_keep_can_still_be_saved(page):
    page.evaluate("""() => {
        for (let size = 1 << 23, n = 0; size; n++) {
            try { localStorage.setItem(n, "x".repeat(size)) } catch { size >>= 1 }
        }
    }""")
    decode = Exercise(page, "decode").paste("mine")
    expect(decode.box.locator(".solve-warning")).to_contain_text("cannot keep your answer")
    assert saved_texts(page) == {"decode": "mine"} and b'"mine"' in download(page)[1]


def test_the_front_page_says_where_the_reader_left_off(site, host, page):
    page.goto(f"{host}/")
    page.evaluate("localStorage.clear()")
    asked = []
    with page.context.new_page() as front:
        front.on("request", lambda request: asked.append(request.url.partition("/course/")[2]))
        front.goto(f"{host}/course/index.html")
        left_off = front.locator(".left-off")
        expect(left_off.get_by_role("link").first).to_have_attribute("href", "01-text.html")
        ours = [path for path in asked if path.startswith(("solve/", "assignments"))]
        assert sum((site / path).stat().st_size for path in ours) < 50_000
        assert not re.search("codemirror|pyodide", str(asked))

        page.goto(f"{host}/course/03-byte-level.html?undrawn")
        expect(left_off).to_contain_text("You last read 3")
        load(front, answers_file(split_words="# begun"))
        expect(left_off.locator("li")).to_contain_text("0 of 9 passed. 1 answer to check.")
        left_off.get_by_role("link", name="split_words").click()
        expect(Exercise(front, "split_words").box).to_be_in_viewport()
        assert Exercise(front, "split_words").text == "# begun"
