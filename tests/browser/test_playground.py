"""The front page and its playground, as a reader uses them."""

import json
import re

import pytest
import tiktoken
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from tokenizers import Tokenizer

from support.awkward import FRAGMENTS
from support.browser import DESKTOP, PHONE, needs_browser, new_page, watch
from support.own_tokenizers import as_in_assignment_9
from tokencourse import prepare_tiktoken
from tokencourse.data import fetch
from tokencourse.display.spelling import visible
from tokencourse.play.survey import articles

pytestmark = [needs_browser, pytest.mark.xdist_group("book")]

MARKUP = '<img src=x onerror="alert(1)"></textarea>&amp;#+%20'
HOLD_LONG_TIMERS = """() => {
    const real = setTimeout;
    window.setTimeout = (f, ms) => ms < 30_000 ? real(f, ms) : (window.timeIsUp = f, 0);
}"""


@pytest.fixture(scope="module")
def tab(browser):
    options = {"permissions": ["clipboard-read", "clipboard-write"], "reduced_motion": "reduce"}
    with new_page(browser, **options) as page:
        yield page, watch(page)


@pytest.fixture
def page(tab, host):
    """Every test also shows that no script fails, and that no request goes to another host."""
    page, problems = tab
    page.goto("about:blank")
    page.set_viewport_size(DESKTOP)
    page.goto(f"{host}/course/")
    expect(card(page, "cl100k_base").locator(".chip").first).to_be_visible()
    problems.clear()
    yield page
    assert problems == []


def card(page, name):
    return page.locator(f"[data-tokenizer={name}]")


def field(page):
    return page.get_by_role("textbox", name="Your text")


def encoding(name):
    prepare_tiktoken(name)
    return tiktoken.get_encoding(name)


def expect_ids(page, name, ids):
    expect(card(page, name).locator(".chip-id")).to_have_text(list(map(str, ids)))


def copied(scope, button):
    scope.get_by_role("button", name=button).click()
    expect(scope.get_by_role("button", name="Copied")).to_be_visible()
    return scope.page.evaluate("navigator.clipboard.readText()")


@pytest.fixture
def open_file(page, tmp_path):
    def choose(content, name="tokenizer.json"):
        (tmp_path / name).write_bytes(content)
        with page.expect_file_chooser() as chooser:
            page.get_by_text("Open a tokenizer.json").click()
        chooser.value.set_files(tmp_path / name)

    return choose


def test_the_front_page_opens_with_the_playground_and_says_what_to_do(site, page):
    page.set_viewport_size(PHONE)
    expect(field(page)).to_be_in_viewport()
    expect(card(page, "gpt2").locator(".chip").first).to_be_in_viewport()
    article = BeautifulSoup((site / "index.html").read_text("utf-8"), "html.parser").article
    headings = [heading.get_text().removesuffix("#") for heading in article.select("h2")]
    assert headings[:3] == ["What you can do here", "Where you left off", "Install the course"]
    assert "only this browser" in article.get_text() and "JupyterLab" not in article.get_text()


def test_each_view_and_tokenizer_leads_to_its_lesson(site):
    index = BeautifulSoup((site / "index.html").read_text("utf-8"), "html.parser")
    parts = index.select(".playground-why, template[id^=playground-about]")
    assert len(parts) == 3 + 6
    for part in parts:
        assert part.select("a[href]")
        for link in part.select("a[href]"):
            lesson, heading = link["href"].split("#")
            assert f'<section id="{heading}">' in (site / lesson).read_text("utf-8")


def test_typing_shows_pieces_ids_bytes_and_counts_and_sends_nothing(page):
    requests = []
    page.context.on("request", note := lambda request: requests.append(request.url))
    text = f"{MARKUP} é\n🍓<|endoftext|>"
    field(page).fill("")
    field(page).press_sequentially(text)
    page.get_by_label("its bytes").check()
    for name in ("gpt2", "cl100k_base"):
        ids = encoding(name).encode(text, allowed_special="all")
        pieces = encoding(name).decode_tokens_bytes(ids)
        expect_ids(page, name, ids)
        assert card(page, name).locator(".piece").all_inner_texts() == list(map(visible, pieces))
        shown = card(page, name).locator(".chip-bytes:visible").all_inner_texts()
        assert shown == [piece.hex(" ") for piece in pieces[:-1]]  # a special token has none
        expect(card(page, name).get_by_role("status")).to_have_text(f"{len(ids)} tokens")
        expect(card(page, name).locator(".special .piece")).to_have_text("<|endoftext|>")
    size = f"{len(text)} characters, {len(text.encode())} bytes"
    expect(page.locator(".playground-size")).to_have_text(size)
    assert page.locator("#playground img").count() == 0 and requests == []

    page.get_by_label("BERT").check()
    expect(card(page, "bert")).to_contain_text("1 unknown token")
    page.context.remove_listener("request", note)
    assert [url.split("/")[-1] for url in requests if url.endswith(".json")] == ["bert.json"]


def test_pieces_are_spelled_as_in_the_lessons(page):
    # The browser also escapes characters that Python calls printable, but that draw nothing.
    pieces = [text.encode()[at:] for text in FRAGMENTS if "\ufe0f" not in text for at in (0, 1)]
    script = """async (pieces) => {
        const { spelled } = await import("./playground/chips.js");
        return pieces.map((piece) => spelled(piece).textContent);
    }"""
    spelled = page.evaluate(script, [piece.decode("latin-1") for piece in pieces])
    assert spelled == list(map(visible, pieces))


def test_right_to_left_text_reads_from_the_right_and_its_numbers_from_the_left(page):
    field(page).fill("שלום 1234567")
    expect_ids(page, "cl100k_base", encoding("cl100k_base").encode("שלום 1234567"))
    places = [chip.bounding_box()["x"] for chip in card(page, "cl100k_base").locator(".chip").all()]
    word, number = places[:-3], places[-3:]
    assert word == sorted(word, reverse=True) and number == sorted(number) and number[-1] < word[-1]


def test_a_long_text_is_shown_where_it_is_edited_and_a_longer_one_is_refused(page):
    text = " ".join(articles("English")).replace("\n", " ").ljust(10_000, "x")
    field(page).fill(text)
    field(page).press("Control+End")
    field(page).press_sequentially(" zebra")
    gpt2 = card(page, "gpt2")
    expect(gpt2.locator(".piece").last).to_have_text("ebra")
    assert json.loads(copied(gpt2, "Copy ids")) == encoding("gpt2").encode(text + " zebra")
    last_page = gpt2.locator(".card-range").inner_text()
    gpt2.get_by_role("button", name="Earlier").click()
    start = int(last_page.split()[0].replace(",", "")) - 1
    expect_ids(page, "gpt2", encoding("gpt2").encode(text + " zebra")[start - 120 : start])

    field(page).fill("x" * 50_001)
    expect(page.locator(".playground-too-long")).to_contain_text("at most 50,000 characters")
    expect(gpt2).to_be_hidden()
    field(page).fill("")
    expect(gpt2.get_by_role("status")).to_have_text("0 tokens")


def test_the_merges_of_a_word_by_keyboard(page):
    page.get_by_role("radio", name="Tokens").press("ArrowRight")  # the theme would turn the page
    page.get_by_label("Word", exact=True).fill("lowest")
    says, row = page.locator(".merges-says"), page.locator(".merges-row")
    rank = encoding("gpt2").encode_single_token("es")
    expect(says).to_contain_text(f"Step 1 of 4. The pair of lowest rank is e + s ({rank})")
    expect(row.locator(".ringed")).to_have_text(["e", "s"])
    page.get_by_role("button", name="Next").press("Enter")
    expect(row.locator(".chip")).to_have_text(["l", "o", "w", "es", "t"])
    page.get_by_role("slider").press("End")
    expect(row.locator(".chip")).to_have_text(["low", "est"])
    expect(says).to_contain_text("2 tokens")

    page.get_by_role("checkbox", name="BERT").check()
    page.get_by_role("combobox", name="Tokenizer").select_option("bert")
    page.get_by_label("Word", exact=True).fill("Tokenizers")
    expect(says).to_contain_text("Step 1 of 3. The longest piece that fits here is token.")


def test_the_cost_of_a_sentence_in_other_languages(page, faults):
    page.set_viewport_size(PHONE)
    page.get_by_role("checkbox", name="BERT").check()
    page.get_by_role("radio", name="Languages").check()
    page.locator(".languages-article").select_option("3")
    english, hindi = articles("English")[2], articles("Hindi")[2]
    counts = [len(encoding("gpt2").encode(text)) for text in (english, hindi)]
    expect(page.get_by_role("row", name="Hindi").get_by_role("cell").first).to_have_text(
        f"{counts[1]} {counts[1] / counts[0]:.1f}×"
    )
    expect(page.get_by_role("row", name="Thai").locator("td").last).to_contain_text("text lost")
    assert faults(page, "width") == []
    page.get_by_role("button", name="Hindi").click()
    expect(field(page)).to_have_value(hindi)
    expect(card(page, "gpt2").get_by_role("status")).to_have_text(f"{counts[1]} tokens")
    assert faults(page, "width", "glyphs") == []
    page.go_back()
    expect(page.get_by_role("radio", name="Languages")).to_be_checked()
    expect(field(page)).to_have_value(re.compile("^Tokenizers split"))


def test_a_link_restores_the_text_the_chat_and_the_choice(page, host):
    text = f"{MARKUP}\n\tनमस्ते "
    field(page).fill(text)
    page.get_by_role("checkbox", name="GPT-2").uncheck()
    page.get_by_role("checkbox", name="SmolLM2 chat").check()
    page.get_by_text("Earlier messages, for SmolLM2's chat").click()
    page.get_by_role("button", name="Add a message").click()
    page.keyboard.type("Be brief & kind.")
    link = copied(page.locator("#playground"), "Copy link")
    expect(page).to_have_url(link)
    assert link.startswith(f"{host}/course/#")

    page.goto("about:blank")
    page.goto(link)
    expect(field(page)).to_have_value(text)
    chat = f"<|im_start|>system\nBe brief & kind.<|im_end|>\n<|im_start|>user\n{text}<|im_end|>\n"
    smollm2 = Tokenizer.from_file(str(fetch("smollm2")))
    expect_ids(page, "smollm2", smollm2.encode(f"{chat}<|im_start|>assistant\n").ids)
    expect(page.locator(".card-name")).to_have_text(["cl100k_base", "SmolLM2 chat"])

    page.goto(f"{host}/course/#text=%E0%A4+cut&tokenizers=gone,own,gpt2&view=gone&article=99")
    expect_ids(page, "gpt2", encoding("gpt2").encode("\ufffd cut"))
    expect(page.locator(".playground-choices")).to_contain_text("which a link cannot hold")


def edited(change):
    document = json.loads(as_in_assignment_9())
    change(document)
    return json.dumps(document).encode()


def with_pattern(pattern):
    return edited(lambda d: d["pre_tokenizer"]["pretokenizers"][0]["pattern"].update(Regex=pattern))


def test_a_readers_own_file_and_files_that_cannot_be_opened(page, open_file):
    good = as_in_assignment_9()
    text = "We'll ship सभी of it.<|endoftext|>"
    field(page).fill(text)
    as_notepad_saves_it = json.dumps(json.loads(good), indent=2, ensure_ascii=False)
    open_file(as_notepad_saves_it.replace("\n", "\r\n").encode("utf-8-sig"), "<b>mine.json")
    ids = Tokenizer.from_str(good).encode(text).ids
    expect_ids(page, "own", ids)
    expect(card(page, "own").locator(".card-name")).to_have_text("<b>mine.json")

    split = {"type": "Split", "pattern": {"String": " "}, "behavior": "Removed", "invert": False}
    bad = [
        (b"", "as a whole tokenizer.json"),
        (b" " * 20_000_001, "larger than 20 MB"),
        (good[:5000].encode(), "as a whole tokenizer.json"),
        (fetch("smollm2-config").read_bytes(), 'no "model"'),
        (fetch("t5").read_bytes(), "in UTF-8"),
        (fetch("t5-json").read_bytes(), "the model Unigram"),
        (edited(lambda d: d["model"]["merges"].insert(0, ["q", "Ġq"])), "merge number 1"),
        (edited(lambda d: d["model"]["vocab"].update(a="1")), "not a whole number"),
        (edited(lambda d: d["model"].update(dropout=0.1)), "dropout"),
        (edited(lambda d: d.update(pre_tokenizer=split)), "Isolated"),
        (edited(lambda d: d.update(normalizer={"type": "Nmt"})), "the normalizer Nmt"),
        (with_pattern("(?>a|ab)c"), "a pattern with (?>"),
        (with_pattern("(ab)++"), "a pattern with )++"),
        (with_pattern("(?i:straße)"), "a pattern with (?i"),
        (b"null", 'no "model"'),
    ]
    for content, cause in bad:
        open_file(content)
        message = re.compile(f"tokenizer.json cannot be opened. .*{re.escape(cause)}")
        expect(page.locator(".playground-choices [role=alert]")).to_have_text(message)
    expect_ids(page, "own", ids)


def test_an_unknown_token_that_the_vocabulary_lacks_gives_no_ids(page, open_file):
    model = {"type": "BPE", "vocab": {"a": 0}, "merges": [], "unk_token": "[UNK]"}
    open_file(json.dumps({"model": model}).encode())
    expect(card(page, "own")).to_contain_text("needs the token [UNK]")
    field(page).fill("aa")
    expect_ids(page, "own", [0, 0])


def test_a_pattern_that_never_ends_stops_only_its_own_card(page, open_file):
    page.evaluate(HOLD_LONG_TIMERS)
    open_file(with_pattern("(x+x+)+y|."))
    expect(card(page, "own").locator(".chip").first).to_be_visible()
    field(page).fill("x" * 80)
    expect_ids(page, "gpt2", encoding("gpt2").encode("x" * 80))
    page.evaluate("timeIsUp()")
    expect(card(page, "own")).to_contain_text("stopped after 30 s")


def test_a_vocabulary_that_does_not_arrive_can_be_chosen_again(page):
    page.context.route("**/bert.json", lambda route: route.fulfill(body="<p>Log in"), times=1)
    box = page.get_by_role("checkbox", name="BERT")
    box.check()
    expect(card(page, "bert")).to_contain_text("could not be loaded")
    box.uncheck()
    box.check()
    expect(card(page, "bert").locator(".piece").first).to_have_text("[CLS]")
