"""A reader's main route through the site, in Firefox. The other tests of the site use Chromium."""

import json
from textwrap import dedent

import nbformat
import pytest
import tiktoken
from marionette_driver.keys import Keys
from tokenizers import Tokenizer

from support.courses import BPE
from support.firefox import needs_firefox
from support.own_tokenizers import as_in_assignment_9
from tokencourse import prepare_tiktoken

pytestmark = [needs_firefox, pytest.mark.xdist_group("book")]

ANSWER = dedent("""\
    def count_pairs(words):
        counts = Counter()
        for word, n in words.items():
            for pair in pairwise(word):
                counts[pair] += n
        return counts""")
BOX = "#answer-count_pairs"
OTHER_HOSTS = """() => performance.getEntriesByType("resource")
    .map(({ name }) => name)
    .filter((name) => /^https?:/.test(name) && !name.startsWith(location.origin))"""


def wait_for_ids(firefox, name, ids):
    selector = f"[data-tokenizer={name}] .chip-id"
    firefox.wait_until(lambda: firefox.texts(selector) == list(map(str, ids)))


def press(firefox, label):
    firefox.driver.find_element("xpath", f"//button[text()='{label}']").send_keys(Keys.ENTER)


def downloaded(firefox, name):
    path = firefox.downloads / name
    firefox.wait_until(lambda: path.exists() and path.read_bytes().endswith(b"}\n"))
    return path


def run(firefox, code, state):
    editor = firefox.find(f"{BOX} .cm-content")
    editor.send_keys(Keys.CONTROL, "a")
    firefox.evaluate("(code) => document.execCommand('insertText', false, code)", code)
    firefox.wait_until(lambda: firefox.texts(f"{BOX} .cm-line") == code.splitlines())
    editor.send_keys(Keys.SHIFT, Keys.ENTER)
    firefox.find(f"{BOX}[data-state={state}]")
    return firefox.texts(f"{BOX} .solve-output")[0]


def test_the_playground(firefox, host, tmp_path):
    text = "<b>Naïve</b> 1234567 שלום"
    prepare_tiktoken("gpt2")
    ids = tiktoken.get_encoding("gpt2").encode(text)
    firefox.goto(f"{host}/course/")
    firefox.find(".chip")
    firefox.find(".playground-text").clear()
    firefox.find(".playground-text").send_keys(text)
    wait_for_ids(firefox, "gpt2", ids)
    firefox.wait_until(lambda: "1234567+%D7%A9%D7%9C%D7%95%D7%9D" in firefox.driver.get_url())
    link = firefox.driver.get_url()
    firefox.goto("about:blank")
    firefox.goto(link)
    wait_for_ids(firefox, "gpt2", ids)

    (path := tmp_path / "tokenizer.json").write_text(as_in_assignment_9(), "utf-8")
    firefox.find(".playground-choices [type=file]").send_keys(str(path))
    wait_for_ids(firefox, "own", Tokenizer.from_file(str(path)).encode(text).ids)
    firefox.click("[value=merges]")
    firefox.find(".ringed")
    firefox.find(".merges-slider").send_keys(Keys.END)
    assert firefox.texts(".merges-row .chip") == ["st", "raw", "berry"]
    firefox.click("[value=languages]")
    assert firefox.find(".languages-table tbody th").text == "English"
    assert firefox.evaluate(OTHER_HOSTS) == []


def test_from_a_lesson_to_a_verdict_a_download_and_a_saved_file(firefox, host):
    firefox.goto(f"{host}/course/{BPE}.html")
    firefox.click("a.right-next")
    assert "Look at line 5" in run(firefox, ANSWER.replace("+=", "-="), "failed")
    assert "practice cases passed" in run(firefox, ANSWER, "passed")
    firefox.driver.refresh()
    firefox.find(f"{BOX}[data-state=passed]")
    press(firefox, "Download my notebook")
    cells = nbformat.read(downloaded(firefox, "bpe.ipynb"), 4).cells
    assert [cell.source for cell in cells if cell.id == "count_pairs"] == [ANSWER]
    assert firefox.evaluate(OTHER_HOSTS) == []

    firefox.goto(f"{host}/course/")
    assert "1 of 9 passed" in firefox.find(".left-off li").text
    press(firefox, "Save my answers")
    saved = downloaded(firefox, "tokencourse-answers.json")
    assert [answer["text"] for answer in json.loads(saved.read_bytes())["answers"]] == [ANSWER]
    firefox.evaluate("() => localStorage.clear()")
    firefox.driver.refresh()
    firefox.find(".left-off [type=file]").send_keys(str(saved))
    assert "1 answer to check" in firefox.find(".left-off li").text
