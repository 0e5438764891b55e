"""Solving the exercises on the site, in Chromium, from a plain static host."""

import copy
import json
import re
import signal
import subprocess
import sys
from contextlib import suppress

import nbformat
import numpy
import pytest
from playwright.sync_api import expect

from support.browser import PHONE, needs_browser, new_page, watch
from support.chapters import CHAPTERS, COURSE, ROOT, graded_by
from support.courses import (
    BIN,
    BPE,
    ENVIRONMENT,
    SANDBOXED,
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
from support.newer_python import ANSWERS, annotated, running
from support.solving import (
    HIDE_UNDRAWN,
    MARKUP,
    Exercise,
    download,
    load,
    solutions,
    store_as_first_release,
    visit,
)
from support.typed import NotTypable, as_typed
from tokencourse.checks import practice_file
from tokencourse.checks.advice import WIDTH
from tokencourse.checks.mistakes import without_look_alikes
from tokencourse.checks.results import KnownMistake
from tokencourse.errors import CourseError
from tokengrader.course.release import release
from tokengrader.course.site import local_server, write_site
from tokengrader.exercises.exercise import mistake_name
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement
from tokengrader.judge.trial import judge
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Master, Role, grade_id
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild

pytestmark = [needs_browser, pytest.mark.xdist_group("book")]

SHARE_WORKER = """
if (location.pathname.startsWith("/course/")) window.Worker = function (...how) {
    return opener.worker ??= new opener.Worker(...how);
}"""
HOLD_LONG_TIMERS = """() => {
    const real = setTimeout;
    window.setTimeout = (f, ms) => ms < 30_000 ? real(f, ms) : (window.timeIsUp = f, 0);
}"""
TYPE_INTO_FIELD = """(field, text) => {
    field.value = text;
    field.dispatchEvent(new Event("input"));
}"""
SUM_OF_PAIRS = """\
def count_pairs(words):
    counts = Counter()
    for word, n in words.items():
        for pair in pairwise(word):
            counts[pair] -= n
    return counts"""


@pytest.fixture(scope="module")
def tab(browser, host):
    """Python takes seconds to start, so the pages of the site share a worker, kept by an opener."""
    with new_page(browser, reduced_motion="reduce") as opener:
        opener.goto(f"{host}/")
        with opener.expect_popup() as popup:
            opener.evaluate("open()")
        popup.value.add_init_script(SHARE_WORKER + HIDE_UNDRAWN)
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


def offered(site, chapter, role="answer"):
    assignments = json.loads((site / "assignments.json").read_text())["assignments"]
    (cells,) = (entry["cells"] for entry in assignments if entry["chapter"] == chapter)
    return [cell["name"] for cell in cells if cell["offered"] and cell["role"] == role]


def earns_full_marks(chapter, name, code):
    """Ask the judge, with an assignment that has only this exercise."""
    whole = COURSE.master(chapter)
    notebook = copy.copy(whole.notebook)
    notebook.cells = [c for c in notebook.cells if grade_id(c).split("-")[0] in ("setup", name)]
    master = Master(whole.path, notebook)
    handed_in, _ = rebuild(parse_cells(bytes(Draft(master).write(name, code))), master)
    marks = judge(handed_in, master, Confinement(Limits(), SANDBOXED, COURSE.root)).marks
    assert marks
    return all(mark.earned == mark.points for mark in marks)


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
            exercise.paste(answers[name])
            continue
        mistake, code = a_mistake(chapter, name)
        state, output = exercise.run(code)
        assert state == "failed" and f"Likely cause ({mistake})" in output, output
        state, output = exercise.run(answers[name])
        assert state == "passed" and re.search(r"all \d+ practice cases passed", output), output
    expect(page.locator(".solve-count")).to_contain_text(f"{len(names)} of {len(names)} passed")

    typed = dict(answers)
    released = COURSE.master(chapter).released.cells
    steps = [cell for cell in released if cell.id.endswith("-step")]
    assert {cell.id for cell in steps} <= set(offered(site, chapter, "step"))
    for cell in steps:
        function = cell.id.removesuffix("-step")
        typed[cell.id] = cell.source.replace("# Write", f"def {function}(*_): return 'no'\n#")
        state, output = Exercise(page, cell.id).run(typed[cell.id])
        assert state == "failed" and output.startswith(f"{function}: example 1 of"), output
    assert page.locator("article .cell:not(:has(+ .solve-note))").count() == len(
        COURSE.master(chapter).cells(Role.SETUP, Role.TEST)
    )
    for name in map(grade_id, COURSE.master(chapter).cells(Role.WRITTEN)):
        expect(page.locator(f".solve-note:has(+ #answer-{name})")).to_contain_text("Figures")
        typed[name] = f"Für {name}:\n\n{MARKUP} 🙂"
        field = Exercise(page, name).box.locator("textarea")
        field.evaluate(TYPE_INTO_FIELD, typed[name])
    file_name, content = download(page)
    expected = nbformat.read(ROOT / "release" / chapter / file_name, 4)
    for cell in expected.cells:
        cell.source = typed.get(grade_id(cell) or cell.id, cell.source)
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


def test_an_answer_passes_exactly_if_the_judge_accepts_it(host, page):
    visit(page, f"{host}/course", BPE, drawn=False)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    grader = (f"The grader runs Python {python}, ", f"The grader has NumPy {numpy.__version__}, ")
    wrong = []
    for code in ANSWERS:
        state, output = Exercise(page, "count_pairs").run(code)
        is_accepted = earns_full_marks(BPE, "count_pairs", code)
        is_explained = output.startswith(grader) or "return {}" in code
        if (state == "passed") != is_accepted or not (is_accepted or is_explained):
            wrong.append(f"{code}\nThe judge accepts it: {is_accepted}. The page: {output}")
    assert not wrong, "\n\n".join(wrong)


def test_a_library_that_only_the_notebook_has_may_stand_in_an_annotation(site, host, page):
    chapter = "08-multilingual"
    visit(page, f"{host}/course", chapter, drawn=False)
    name = offered(site, chapter)[0]
    for annotation in ("pd.DataFrame | None", "list[pd.Series]", "pd.Frame", "pd.DataFrame | Set"):
        helper = f"def helper(table: {annotation}): ..."
        right = solutions(chapter)[name].replace(f"def {name}", "def right")
        code = f"{helper}\n{right}\n{name} = helper and right"
        state, output = Exercise(page, name).run(code)
        assert (state == "passed") == earns_full_marks(chapter, name, code), output


def test_what_only_the_notebook_has_is_named(host, page):
    visit(page, f"{host}/course", BPE, drawn=False)
    count = Exercise(page, "count_pairs")
    for code, state, words in [
        ("print(len(text))", "notebook", "Line 1 uses text, and only the notebook has that."),
        (running("pass", "print(len(text))"), "passed", "Line 1 uses text, and only the notebook"),
        (running("SIZE", "SIZE = len(text)"), "notebook", "count_pairs uses SIZE, and only"),
        (running("Own().get()", "class Own:\n get = lambda _: text"), "notebook", "uses text, and"),
        (running("import regex"), "notebook", "The notebook has the rest."),
        (running("pass", "%time 1"), "notebook", "Only the notebook has IPython's"),
    ]:
        found, output = count.run(code)
        assert found == state and words in output, output
    output = Exercise(page, "encode_word").run("def encode_word(word, merges): return rhyme")[1]
    assert "encode_word uses rhyme, and only the notebook has that." in output
    count.paste("rhyme = 'my own'")
    output = Exercise(page, "encode_word").run("def encode_word(word, merges): return rhyme")[1]
    assert "uses rhyme, and a cell above sets that name again" in output


def test_a_step_is_checked_and_an_answer_can_call_it(host, page):
    visit(page, f"{host}/course", "10-prediction", drawn=False)
    step, heal = Exercise(page, "could_grow-step"), Exercise(page, "heal_prompt")
    step.press("Run")
    assert step.verdict() == ("failed", "could_grow: not written yet. This step is optional.")
    right = "def could_grow(tail, pieces):\n    return any(p[:-1].startswith(tail) for p in pieces)"
    state, output = step.run(step.text.replace("# Write could_grow here.", right))
    assert (state, output) == ("passed", "could_grow: all 2 examples passed.")
    calling = solutions("10-prediction")["heal_prompt"].replace("def heal_prompt", "def plain")
    calling += "\ndef heal_prompt(*given):\n    could_grow(b'', [])\n    return plain(*given)"
    assert heal.run(calling)[0] == "passed"
    expect(page.locator(".solve-count")).to_contain_text("1 of ")
    step.reset()
    expect(page.locator(".solve-count")).to_contain_text("0 of ")

    visit(page, f"{host}/course", "01-text", drawn=False)
    shout = Exercise(page, "practice")
    assert shout.run(shout.text)[0] == "passed"
    assert "exclamation mark" in shout.run(shout.text.replace(' + "!"', ""))[1]


def ticked(page):
    """The exercises that have passed, on which the boxes, the links and the count must agree."""
    boxes = page.locator(".solve[data-state=passed]").evaluate_all("all => all.map(b => b.id)")
    links = [text[2:] for text in page.locator(".solve-links a").all_text_contents() if "✓" in text]
    assert boxes == [f"answer-{name}" for name in links]
    assert page.locator(".solve-count").text_content() == f"{len(links)} of 9 passed"
    assert page.locator(".solve-output", has_text="cases passed").count() == len(links)
    return links


def test_a_tick_lasts_as_long_as_all_that_it_was_earned_with(site, host, page):
    visit(page, f"{host}/course", BPE, drawn=False)
    answers = solutions(BPE)
    names = ["count_pairs", "best_pair", "merge_pair", "train_bpe"]
    for name in names:
        Exercise(page, name).paste(answers[name])
    page.locator("button", has_text="Check my answers").dispatch_event("click")
    assert Exercise(page, "train_bpe").verdict()[0] == "passed" and ticked(page) == names

    first, merge = Exercise(page, "split_words"), Exercise(page, "merge_pair")
    first.paste("def split_words(text):\n    return Counter(text)\nprint(len('a'))")
    assert ticked(page) == names
    first.paste("pairwise = None")
    assert "count_pairs" not in ticked(page) and "train_bpe" not in ticked(page)
    first.reset()
    merge.paste("# undone next")
    assert ticked(page) == names[:2]
    merge.paste(answers["merge_pair"])
    assert ticked(page) == names

    with page.context.new_page() as other:
        other.add_init_script(HIDE_UNDRAWN)
        visit(other, f"{host}/course", BPE, drawn=False)
        assert ticked(other) == names
        Exercise(other, "merge_pair").reset()
        expect(merge.box).to_have_attribute("data-state", "")
        assert ticked(page) == ticked(other) == names[:2]
        assert download(page) == download(other) and "NotImplementedError" in merge.text
        assert (
            merge.output.text_content() == merge.box.locator(".solve-status").text_content() == ""
        )
        other.goto(f"{host}/course/index.html")
        expect(other.locator(".left-off li")).to_contain_text("2 of 9 passed. 1 answer to check.")

    changed = json.loads((site / "assignments.json").read_text())
    changed["assignments"][1]["cells"][1]["version"] = "of other checks"
    with page.route("**/assignments.json", lambda route: route.fulfill(json=changed)):
        visit(page, f"{host}/course", BPE, drawn=False)
    assert ticked(page) == ["best_pair"]


def test_a_tick_of_the_first_release_or_from_a_file_must_be_earned_again(host, page):
    visit(page, f"{host}/course", BPE, drawn=False)
    count, code = Exercise(page, "count_pairs"), annotated("List[int]")
    store_as_first_release(page, BPE, "count_pairs", code, "passed", "all 9 practice cases passed")
    visit(page, f"{host}/course", BPE, drawn=False)
    assert ticked(page) == [] and count.text == code
    expect(count.box.locator(".solve-status")).to_contain_text("Run it again")

    assert count.run(solutions(BPE)["count_pairs"])[0] == "passed"
    saved = json.loads(download(page, "Save my answers")[1])
    verdicts = [value for value in page.evaluate("Object.values(localStorage)") if "basis" in value]
    saved["answers"][0] |= json.loads(verdicts[0])
    count.reset()
    assert load(page, saved).startswith("Loaded 1 answer.") and ticked(page) == []


def test_no_click_on_run_or_stop_costs_a_verdict(host, page):
    visit(page, f"{host}/course", BPE)
    answers = solutions(BPE)
    count, best = (Exercise(page, n).paste(answers[n]) for n in ("count_pairs", "best_pair"))
    count.box.get_by_role("button", name="Run").dblclick()
    best.press("Run")
    assert count.verdict()[0] == best.verdict()[0] == "passed"
    # The second run is still waiting for the first, so stopping it leaves Python alive.
    run_both_and = """button => {
        const buttons = (name) => [...document.querySelectorAll(`#answer-${name} button`)];
        for (const name of ["count_pairs", "best_pair"]) buttons(name)[0].click();
        window.confirm = () => true;
        buttons("best_pair").find(({ textContent }) => textContent === button).click();
    }"""
    page.evaluate(run_both_and, "Stop")
    assert count.verdict()[0] == best.verdict()[0] == "passed"
    assert "This run was stopped" in best.verdict()[1]
    page.evaluate(run_both_and, "Reset")
    assert count.verdict()[0] == "passed" and ticked(page) == ["count_pairs"]

    mistake, code = a_mistake(BPE, "count_pairs")
    (advice,) = (
        m for m in graded_by(BPE)["count_pairs"].exercise.mistakes if mistake_name(m) == mistake
    )
    cause = f"  Likely cause ({mistake}): {' '.join(advice.__doc__.split())}"
    assert len(cause) > WIDTH and cause in count.run(code)[1].split("\n")
    count.reset()
    assert count.output.text_content() == ""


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
    for folder, error in [("site", "is out of date"), ("source", "is not a site")]:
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
