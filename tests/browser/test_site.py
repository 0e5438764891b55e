"""Solving the exercises on the site, in Chromium, from a plain static host."""

import json
import re
import signal
import subprocess
from contextlib import suppress

import nbformat
import pytest
from playwright.sync_api import expect

from support.browser import PHONE, needs_browser, new_page, static_host, watch
from support.chapters import CHAPTERS, COURSE, ROOT, graded_by
from support.courses import (
    BIN,
    BPE,
    ENVIRONMENT,
    by_student,
    copy_course,
    earned,
    edit_cell,
    edit_notebook,
    hand_in,
    run,
    small_course,
    snapshot,
)
from support.typed import NotTypable, as_typed
from tokencourse.checks import practice_file
from tokencourse.checks.mistakes import without_look_alikes
from tokencourse.checks.results import KnownMistake
from tokencourse.errors import CourseError
from tokengrader.course.release import release
from tokengrader.course.site import local_server, write_site
from tokengrader.exercises.exercise import mistake_name
from tokengrader.notebooks.master import Role, grade_id

pytestmark = [needs_browser, pytest.mark.xdist_group("book")]

MARKUP = '<img src=x onerror="alert(1)"></script></textarea>'
SAVE_TIME = """
if (location.pathname.startsWith("/course/")) window.Worker = function (...how) {
    return opener.worker ??= new opener.Worker(...how);
}
if (location.search === "?undrawn") {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("body { display: none !important }");
}"""
HOLD_LONG_TIMERS = """() => {
    const real = setTimeout;
    window.setTimeout = (f, ms) => ms < 30_000 ? real(f, ms) : (window.timeIsUp = f, 0);
}"""
# With no scrolling and so no drawing, which would take most of the time.
PASTE = """async ([name, insert]) => {
    const box = document.getElementById(`answer-${name}`);
    const view = (await import("@codemirror/view")).EditorView.findFromDOM(box);
    view.dispatch({changes: {from: 0, to: view.state.doc.length, insert}});
    if (box.querySelector("button").textContent !== "Run") return;
    box.querySelector("button").click();
    const hasEnded = () => !["loading", "running"].includes(box.dataset.state);
    await new Promise((resolve) =>
        new MutationObserver(() => hasEnded() && resolve()).observe(box, {attributes: true}));
    return [box.dataset.state, box.querySelector(".solve-output").textContent];
}"""
SUM_OF_PAIRS = """\
def count_pairs(words):
    counts = Counter()
    for word, n in words.items():
        for pair in pairwise(word):
            counts[pair] -= n
    return counts"""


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

    def start(self, text=None):
        if text:
            self.type(text)
        self.editor.press("Shift+Enter")

    def verdict(self):
        expect(self.box).to_have_attribute("data-state", re.compile("^(?!loading|running)."))
        return self.box.get_attribute("data-state"), self.output.inner_text()

    def run(self, text=None):
        if text:
            return tuple(self.page.evaluate(PASTE, [self.name, text]))
        self.start()
        return self.verdict()


@pytest.fixture(scope="module")
def host(site):
    with static_host(site.parent) as address:
        yield address


@pytest.fixture(scope="module")
def tab(browser, host):
    """Python takes seconds to start, so the pages of the site share a worker, kept by an opener."""
    with new_page(browser, reduced_motion="reduce") as opener:
        opener.goto(f"{host}/")
        with opener.expect_popup() as popup:
            opener.evaluate("open()")
        popup.value.add_init_script(SAVE_TIME)
        yield popup.value, watch(opener), watch(popup.value)


@pytest.fixture
def page(tab, host):
    """Every test also shows that no request fails, or goes to another host."""
    page, of_the_worker, of_the_page = tab
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="light")
    of_the_worker.clear()
    of_the_page.clear()
    yield page
    page.evaluate("localStorage.clear()")
    assert of_the_worker + of_the_page == []


def visit(page, address, chapter, *, drawn=True):
    page.goto(f"{address}/assignment-{chapter}.html{'' if drawn else '?undrawn'}")
    page.locator(".solve-count").wait_for(state="attached")


def offered(site, chapter):
    plan = json.loads((site / "assignments" / f"{chapter}.json").read_text())
    return [cell["name"] for cell in plan["cells"] if cell.get("offered")]


def solutions(chapter, course=COURSE):
    cells = course.master(chapter).cells(Role.SOLUTION)
    return {
        grade_id(cell): re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source) for cell in cells
    }


def a_mistake(chapter, name):
    """The first known mistake that the practice cases can name and that can be typed."""
    exercise = graded_by(chapter)[name].exercise
    entries = practice_file.entries((ROOT / "release" / chapter / "practice.json").read_bytes())
    practice = practice_file.load(entries[exercise.name])
    held = [KnownMistake(m.name, m.advice, m.outcome) for m in practice.mistakes]
    known = [m.name for m in without_look_alikes(held, practice.cases, practice.tolerance)]
    for mistake in exercise.mistakes:
        with suppress(NotTypable):
            if mistake_name(mistake) in known:
                return mistake_name(mistake), as_typed(mistake, exercise.name)
    raise AssertionError(f"No known mistake of {name} can be typed")


def download(page):
    with page.expect_download() as event:
        page.locator("button", has_text="Download my notebook").first.dispatch_event("click")
    return event.value.suggested_filename, event.value.path().read_bytes()


def test_most_exercises_are_offered_and_none_that_needs_a_library(site):
    assert sum(len(offered(site, chapter)) for chapter in CHAPTERS if chapter < "09") >= 55
    # The second has no import of its own, but calls the first.
    assert set(solutions("03-byte-level")) - set(offered(site, "03-byte-level")) == {
        "pre_split",
        "encode",
    }


def test_endless_code_is_stopped_and_the_page_lives_on(host, page):
    """It comes before the others, which then use the worker that it starts last."""
    visit(page, f"{host}/course", BPE)
    count = Exercise(page, "count_pairs")
    count.start("def count_pairs(words):\n    while words:\n        pass")
    assert "endless loop, at line 2" in count.verdict()[1]
    assert "outside your functions was stopped" in count.run("while True: pass")[1]
    assert (
        "RecursionError" in count.run("def count_pairs(words):\n    return count_pairs(words)")[1]
    )

    page.evaluate(HOLD_LONG_TIMERS)
    count.start("import itertools\nprint('begun')\nsum(itertools.repeat(0))")
    expect(count.output).to_contain_text("begun")
    page.evaluate("timeIsUp(); opener.worker = null")
    state, output = count.verdict()
    assert state == "stopped" and "still running after 40 s" in output
    assert count.run(solutions(BPE)["count_pairs"])[0] == "passed"
    assert len(page.opener().workers) == 1


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_exercise_names_a_mistake_accepts_the_solution_and_is_downloaded(
    site, host, page, chapter, tmp_path
):
    visit(page, f"{host}/course", chapter, drawn=False)
    names, answers = offered(site, chapter), solutions(chapter)
    for name in answers:
        exercise = Exercise(page, name)
        if name not in names:
            assert "ResetThis exercise needs the notebook" in exercise.box.text_content()
            assert exercise.box.locator("button").count() == 1
            page.evaluate(PASTE, [name, answers[name]])
            continue
        mistake, code = a_mistake(chapter, name)
        state, output = exercise.run(code)
        assert state == "failed" and f"Likely cause ({mistake})" in output, output
        state, output = exercise.run(answers[name])
        assert state == "passed" and re.search(r"all \d+ practice cases passed", output), output
    expect(page.locator(".solve-count")).to_contain_text(f"{len(names)} of {len(names)} passed")

    typed = dict(answers)
    for name in map(grade_id, COURSE.master(chapter).cells(Role.WRITTEN)):
        typed[name] = f"Für {name}:\n\n{MARKUP} 🙂"
        field = Exercise(page, name).box.locator("textarea")
        field.evaluate("(field, text) => field.value = text", typed[name])
    file_name, content = download(page)
    expected = nbformat.read(ROOT / "release" / chapter / file_name, 4)
    for cell in expected.cells:
        cell.source = typed.get(grade_id(cell), cell.source)
    assert nbformat.reads(content.decode(), 4) == expected
    if chapter == BPE:
        course = copy_course(tmp_path, [chapter])
        hand_in(course, "reader", content, assignment=chapter)
        run(tmp_path, "tokengrader", "grade", chapter)
        tests = [graded_by(chapter)[name] for name in names]
        points = sum(test.visible_points + test.hidden_points for test in tests)
        assert earned(by_student(course, chapter)["reader"]) == points


def test_help_for_wrong_answers_and_what_a_reload_keeps(site, host, page, faults):
    visit(page, f"{host}/course", BPE)
    answers = solutions(BPE)
    count, best, train = (
        Exercise(page, name) for name in ("count_pairs", "best_pair", "train_bpe")
    )
    assert "not attempted yet" in count.run()[1]
    state, output = count.run(SUM_OF_PAIRS)
    assert state == "failed" and "Look at line 5: counts[pair] -= n" in output, output
    assert best.run(answers["best_pair"])[0] == "passed"
    merge = Exercise(page, "merge_pair").type(answers["merge_pair"])
    assert "Fix count_pairs first" in train.run(answers["train_bpe"])[1]
    assert "line 1" in merge.run("def merge_pair(word, pair)\n    return word")[1]
    assert "your earlier answer merge_pair has an error" in train.run()[1]
    state, output = merge.run("def merge_pair(word, pair):\n    return english_text(5)")
    assert state == "notebook" and "uses english_text, and only the notebook" in output
    count.type(answers["count_pairs"])
    assert "train_bpe calls merge_pair, which uses english_text" in train.run()[1]
    assert "standard library and NumPy" in merge.run("import pandas")[1]

    shouting = f"def merge_pair(word, pair):\n    print('{MARKUP}')\n    return '{MARKUP}'"
    before = merge.run(shouting)
    written = Exercise(page, "written-evidence").type(MARKUP)
    page.reload()
    expect(written.editor).to_have_value(MARKUP)
    merge.box.scroll_into_view_if_needed()
    assert merge.verdict() == before and before[1].startswith(MARKUP)
    assert merge.editor.inner_text() == shouting and page.locator(".solve img").count() == 0
    assert best.verdict()[0] == "passed"
    expect(page.locator(".solve-count")).to_have_text("1 of 9 passed")
    best.type("# changed")
    expect(page.locator(".solve-count")).to_have_text("0 of 9 passed")

    page.locator(".solve, .solve-panel").evaluate_all(  # the contrast check looks at outputs
        "all => all.forEach(part => part.classList.add('cell_output'))"
    )
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert faults(page, "width", "contrast", "glyphs") == []

    (site.parent / "other").symlink_to(site)
    visit(page, f"{host}/other", BPE, drawn=False)
    expect(written.box.locator("textarea")).to_have_value("")
    assert merge.output.text_content() == ""


def test_numpy_takes_the_ids_of_a_practice_case_as_it_does_in_a_notebook(host, page):
    """Its integers are narrower here, and `bincount` would refuse the cases' own."""
    visit(page, f"{host}/course", "06-embeddings", drawn=False)
    counting = (
        "def lookup(table, ids):\n    np.bincount(np.ravel(ids))\n    return plain(table, ids)"
    )
    plain = solutions("06-embeddings")["lookup"].replace("def lookup", "def plain")
    state, output = Exercise(page, "lookup").run(f"{plain}\n{counting}")
    assert state == "passed" and "practice cases passed" in output, output


def test_python_loads_at_the_first_run_which_can_fail_or_be_stopped(host, browser):
    with new_page(browser, viewport=PHONE) as page:
        requests, held = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.context.route("**/*.wasm", lambda route: route.abort())
        visit(page, f"{host}/course", BPE)
        count = Exercise(page, "count_pairs")
        assert "pyodide" not in str(requests)
        assert "could not be loaded" in count.run()[1]
        assert "pyodide.asm.wasm" in str(requests) and "numpy" not in str(requests)
        page.context.route("**/*.wasm", lambda route: held.append(route))
        count.start()
        count.box.get_by_role("button", name="Stop").click()
        assert count.verdict()[0] == "stopped"
        page.context.unroute_all(behavior="ignoreErrors")


def test_the_keyboard_is_never_trapped_and_turns_no_page(host, page):
    visit(page, f"{host}/course", BPE)
    exercise = Exercise(page, "split_words")
    button = exercise.box.get_by_role("button", name="Run")
    exercise.editor.press("Tab")
    expect(button).to_be_focused()
    page.keyboard.press("Shift+Tab")
    exercise.type("x")
    for key in ("Tab", "ArrowRight", "/", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(button).to_be_focused()
    assert exercise.editor.inner_text() == "    x/"
    page.once("dialog", lambda dialog: dialog.accept())
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(exercise.editor).to_contain_text("NotImplementedError")


def test_a_search_excerpt_has_no_menu_text(host, page):
    page.goto(f"{host}/course/search.html?q=assignment")
    expect(page.locator("p.search-summary")).to_contain_text("Search finished")
    page.wait_for_load_state("networkidle")
    excerpts = page.locator("ul.search p.context").all_inner_texts()
    assert excerpts and not re.search("On this page|Light|System Settings", "".join(excerpts))


def own_cell(source, name, **roles):
    labels = {
        "grade": False,
        "solution": False,
        "locked": False,
        "task": False,
        "schema_version": 3,
    }
    metadata = {"nbgrader": labels | {"grade_id": name} | roles}
    return nbformat.v4.new_code_cell(source, id=name, metadata=metadata)


def test_an_instructor_serves_their_own_exercise_without_practice(page, tmp_path):
    course = small_course(tmp_path)
    for lesson in tmp_path.glob("course/lessons/[!0]*"):  # links to them must do no harm
        lesson.unlink()
    (tmp_path / "course" / "lessons" / f"{BPE}.ipynb").unlink()
    solution = (
        "def halve(n):\n    ### BEGIN SOLUTION\n    return floor(n / 2)\n    ### END SOLUTION"
    )
    cells = [
        own_cell(
            "%matplotlib inline\nimport pandas, math\nfloor = math.floor", "more", locked=True
        ),
        own_cell(solution, "halve", solution=True),
        own_cell("assert halve(7) == 3", "halve-visible", grade=True, locked=True, points=1),
    ]
    edit_notebook(course.master(BPE).path, lambda notebook: notebook.cells.extend(cells))
    for folder, error in [("site", "is stale"), ("source", "is not a site")]:
        with pytest.raises(CourseError, match=error):
            write_site(course, [], tmp_path / folder, practice=True)
    release(course, [BPE])
    (course.path("release", BPE) / "practice.json").write_bytes(
        (ROOT / "release" / BPE / "practice.json").read_bytes()
    )
    earlier = {"_static/book.js": "", "old.html": "", "CNAME": "", ".built": "_static\nold.html"}
    for name, text in earlier.items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(text)

    command = [BIN / "tokengrader", "site", BPE, "--no-practice", "--serve", "--port=0"]
    options = {"cwd": tmp_path, "env": ENVIRONMENT, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as server:
        try:
            line = next(line for line in server.stdout if line.startswith("Open "))
            address, port = re.search(r"(http://127.0.0.1:(\d+))/", line).groups()
            visit(page, address, BPE, drawn=False)
            halve = Exercise(page, "halve")
            state, output = halve.run("def halve(n):\n    return n / 2")
            assert state == "failed" and "assert halve(7) == 3" in output
            assert halve.run(solutions(BPE, course)["halve"])[0] == "passed"
            output = Exercise(page, "count_pairs").run(solutions(BPE)["count_pairs"])[1]
            assert output == "count_pairs: all 3 examples passed."
            with pytest.raises(CourseError, match="Name another with --port"):
                local_server(tmp_path, int(port))
        finally:
            server.send_signal(signal.SIGTERM)
    built = snapshot(tmp_path / "site")
    names = {path.name for path in built}
    assert "CNAME" in names and not names & {"old.html", "practice.json", "01-text.html"}

    # Highlighted code is no longer the same text, and must be found all the same.
    leak = re.search(r"(?s)SOLUTION\n(.*?)###", course.master(BPE).cells(Role.SOLUTION)[0].source)[
        1
    ]
    lesson = tmp_path / "course" / "lessons" / "00-contents.ipynb"
    edit_cell(lesson, "title", lambda text: f"{text}\n```python\n{leak}\n```")
    with pytest.raises(CourseError, match="holds the solution of count_pairs"):
        write_site(course, [BPE], tmp_path / "site", practice=True)
    assert snapshot(tmp_path / "site") == built
