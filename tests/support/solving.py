"""A reader on an assignment's page of the site."""

import json
import re

from playwright.sync_api import expect

from support.chapters import COURSE
from tokengrader.notebooks.master import Role, grade_id

MARKUP = '<img src=x onerror="alert(1)"></script></textarea>'
# An init script, with which `visit` can save the time of drawing.
HIDE_UNDRAWN = """
if (location.search === "?undrawn") {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("body { display: none !important }");
}"""
# With no scrolling and so no drawing, which would take most of the time.
PASTE = """async ([name, insert, shouldRun]) => {
    const box = document.getElementById(`answer-${name}`);
    const view = (await import("@codemirror/view")).EditorView.findFromDOM(box);
    view.dispatch({changes: {from: 0, to: view.state.doc.length, insert}});
    if (!shouldRun) return;
    box.querySelector("button").click();
    const hasEnded = () => !["loading", "running"].includes(box.dataset.state);
    await new Promise((resolve) =>
        new MutationObserver(() => hasEnded() && resolve()).observe(box, {attributes: true}));
    return [box.dataset.state, box.querySelector(".solve-output").textContent];
}"""
TEXT = """async (name) => {
    const box = document.getElementById(`answer-${name}`);
    const view = (await import("@codemirror/view")).EditorView.findFromDOM(box);
    return view ? view.state.doc.toString() : box.querySelector("textarea").value;
}"""


class Exercise:
    def __init__(self, page, name):
        self.page, self.name = page, name
        self.box = page.locator(f"[id='answer-{name}']")
        self.editor = self.box.get_by_role("textbox")
        self.output = self.box.locator(".solve-output")

    def type(self, text):
        self.editor.press("Control+a")
        self.page.keyboard.insert_text(text)
        return self

    def paste(self, text):
        self.page.evaluate(PASTE, [self.name, text, False])
        return self

    @property
    def text(self):
        return self.page.evaluate(TEXT, self.name)

    def press(self, button):
        self.box.locator("button", has_text=button).first.dispatch_event("click")

    def reset(self):
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.press("Reset")

    def start(self, text=None):
        if text:
            self.type(text)
        self.editor.press("Shift+Enter")

    def verdict(self):
        expect(self.box).to_have_attribute("data-state", re.compile("^(?!loading|running)."))
        return self.box.get_attribute("data-state"), self.output.text_content()

    def run(self, text=None):
        if text:
            return tuple(self.page.evaluate(PASTE, [self.name, text, True]))
        self.start()
        return self.verdict()


def visit(page, address, chapter, *, drawn=True):
    page.goto(f"{address}/assignment-{chapter}.html{'' if drawn else '?undrawn'}")
    page.locator(".solve-count").wait_for(state="attached")


def solutions(chapter, course=COURSE):
    cells = course.master(chapter).cells(Role.SOLUTION)
    return {
        grade_id(cell): re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source) for cell in cells
    }


def download(page, button="Download my notebook"):
    with page.expect_download() as event:
        page.locator("button", has_text=button).first.dispatch_event("click")
    return event.value.suggested_filename, event.value.path().read_bytes()


def choose_file(page, content, name="answers.json"):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    message = page.locator(".solve-message").first
    message.evaluate("message => message.textContent = ''")
    page.locator(".solve-buttons input").first.set_input_files(file)


def outcome(page):
    """What the page says about the file that was chosen."""
    message = page.locator(".solve-message").first
    expect(message).not_to_be_empty()
    return message.text_content()


def load(page, content, name="answers.json"):
    choose_file(page, content, name)
    return outcome(page)


def store_as_first_release(page, chapter, name, text, state="", output=""):
    """The first release kept an answer and its verdict together, with no time."""
    key = f"tokencourse:/course/:{COURSE.directory().course_id}:{chapter}/{name}"
    record = json.dumps({"text": text, "state": state, "output": output})
    page.evaluate("([key, record]) => localStorage.setItem(key, record)", [key, record])
