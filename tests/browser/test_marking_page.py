"""A marker's page of 250 answers, opened from disk, and its CSV imported."""

import json
import shutil
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import needs_browser, new_page, watch
from support.courses import BPE, mark, small_course
from support.marking import answering, page_data, stored, tokengrader
from tokengrader.course.release import release
from tokengrader.stores.fingerprint import digest
from tokengrader.stores.folder import Course
from tokengrader.stores.records import read_record, write_record
from tokengrader_tests.lms.classes import collect_and_grade

pytestmark = [needs_browser, pytest.mark.xdist_group("marking-page")]
SIZE = 250
PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
HOSTILE = '</script><script>window.ran=1</script><img src=x onerror="window.ran=1"> {{7*7}} <!--'
COMMENT = '=1+1;-2, "né" <b>\n- second line'


def copy_student(course, gradebook, student, text):
    """Give one more student the first one's grade, with another written answer."""
    for step in ("submitted", "autograded"):
        shutil.copytree(course.path(step, BPE, "pupil-0"), course.path(step, BPE, student))
    path = course.path("autograded", BPE, student) / "bpe.ipynb"
    notebook = path.read_text("utf-8").replace("ANSWER", json.dumps(text)[1:-1])
    path.write_text(notebook, "utf-8")
    write_record(path.parent, replace(read_record(path.parent), notebook=digest(notebook)))
    gradebook.add_student(student)
    for grade in gradebook.add_submission(BPE, student).notebooks[0].grades:
        grade.auto_score = gradebook.find_grade(grade.name, "bpe", BPE, "pupil-0").auto_score


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("class"))
    release(course, [BPE])
    collect_and_grade(course, {"pupil-0.ipynb": answering(course, "ANSWER")})
    with course.gradebook() as gradebook:
        for n in range(1, SIZE):
            text = f"Answer {n}: {HOSTILE} ![a](data:image/png;base64,{PIXEL})"
            copy_student(course, gradebook, f"pupil-{n}", text)
        gradebook.db.commit()
    with chdir(course.root):
        tokengrader("marks", "export", BPE, "-o", "pages")
        yield course


@pytest.fixture
def path(course):
    return course.root / "pages" / f"{BPE}-marker-1.html"


def test_a_class_is_marked_by_keyboard_across_a_closed_tab(browser, course, path):
    answers = page_data(path)["answers"]
    assert "pupil-" not in path.read_text("utf-8") and path.stat().st_size < 300_000
    with new_page(browser) as first:
        first.goto(path.as_uri())
        for key in "13c":
            first.keyboard.press(key)
        first.keyboard.insert_text(COMMENT)
        for key in ["Control+Enter", "r", "Enter", "m", "1", "1"]:
            first.keyboard.press(key)
        expect(first.locator("#notice")).to_contain_text("from 0 to 10")
        for key in ["Backspace", ",", "5", "Enter"]:
            first.keyboard.press(key)
        page = first.context.new_page()
        first.close()
        problems = watch(page)
        page.goto(path.as_uri())
        expect(page.locator("#progress")).to_have_text(f"2 of {SIZE} marked")
        page.keyboard.type("f\n" * (SIZE - 2))
        expect(page.locator("#progress")).to_have_text(f"{SIZE} of {SIZE} marked")
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(course.root / "marks.csv")
        assert not problems and page.evaluate("window.ran") is None
    assert "\"'=1+1;'-2" in (course.root / "marks.csv").read_text("utf-8")
    assert f"{SIZE} stored" in tokengrader("marks", "import", "marks.csv")
    marks = stored(course)
    numbers = [a["text"].partition(":")[0].partition(" ")[2] or "0" for a in answers]
    ticked, typed, *rest = (marks[f"pupil-{number}"] for number in numbers)
    assert ticked[0] == 4 and ticked[1].endswith(COMMENT)
    assert typed == (1.5, COMMENT.split("\n")[0])
    assert {mark for mark, _ in rest} == {10}
    feedback = (course.path("feedback", BPE, f"pupil-{numbers[0]}") / "bpe.html").read_text("utf-8")
    assert "<li><strong>Met</strong> (2): any segmentation" in feedback
    assert feedback.count("<strong>Not met</strong>") == 3


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_answer_stays_text_beside_its_figures(browser, path, faults, scheme):
    with new_page(browser, color_scheme=scheme) as page:
        page.goto(path.as_uri())
        if page.inner_text("#answer") == "ANSWER":
            page.keyboard.press("ArrowRight")
        assert HOSTILE in page.inner_text("#answer")
        expect(page.locator("#answer img")).to_have_js_property("naturalWidth", 1)
        assert page.locator("#figures pre").all_inner_texts() == ["('lo', 'w')"]
        assert not faults(page, "width", "contrast")


def test_another_export_has_progress_of_its_own(browser, course, path):
    other = path.with_name("other.html")
    other.write_text(path.read_text("utf-8").replace(page_data(path)["id"], "other"), "utf-8")
    with new_page(browser) as page:
        page.goto(path.as_uri())
        page.keyboard.press("f")
        expect(page.locator("#progress")).to_have_text(f"1 of {SIZE} marked")
        page.goto(other.as_uri())
        assert page.inner_text("#progress") == f"0 of {SIZE} marked"


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("three"))
    collect_and_grade(course, {f"{text}.ipynb": answering(course, text) for text in "abc"})
    return course


@pytest.fixture
def few(three, tmp_path):
    shutil.copytree(three.root, tmp_path / "course")
    with chdir(tmp_path / "course"):
        yield Course.open(Path())


def open_page(page, folder, *options):
    """Return the students of the page's answers, in its order."""
    tokengrader("marks", "export", BPE, "-o", folder, *options)
    [path] = Path(folder).resolve().iterdir()
    page.goto(path.as_uri())
    return [answer["text"] for answer in page_data(path)["answers"]]


def save(page, name):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(name)
    return name


def test_a_marker_corrects_their_own_marks_but_not_somebody_elses(browser, few):
    with new_page(browser) as page:
        first, second, _ = open_page(page, "pages")
        page.fill("#comment", "Déjà vu\u00a0– 好 😀")
        page.fill("#mark", "5")
        page.click("#next")
        page.fill("#mark", "6")
        tokengrader("marks", "import", save(page, "old.csv"))
        mark(few, second, 9)
        page.fill("#mark", "7")
        page.click("#previous")
        page.fill("#mark", "2.125")
        page.fill("#comment", "")
        output = tokengrader("marks", "import", save(page, "new.csv"), "old.csv", expect=1)
    assert "1 stored" in output and "Conflict: the gradebook has 9" in output
    assert stored(few) == {first: (2.125, ""), second: (9, "")}
    tokengrader("marks", "import", "old.csv", expect=1)
    assert stored(few)[first] == (2.125, "")


def test_all_marks_come_back_ready_to_correct(browser, few):
    with new_page(browser) as page:
        ticked, typed, _ = open_page(page, "pages")
        page.keyboard.type("12")
        page.fill("#comment", "Good.")
        tokengrader("marks", "import", save(page, "a.csv"))
        mark(few, typed, 3, comment="From the Formgrader.")
        assert open_page(page, "again", "--all")[:2] == [ticked, typed]
        assert (page.input_value("#mark"), page.input_value("#comment")) == ("4", "Good.")
        expect(page.locator("#points input:checked")).to_have_count(2)
        page.keyboard.press("3")
        mark(few, typed, 4)  # the page has not touched this one, and must not undo it
        assert "1 stored" in tokengrader("marks", "import", save(page, "b.csv"))
    assert stored(few)[ticked][0] == 6 and stored(few)[ticked][1].count("**Met**") == 3
    assert stored(few)[typed] == (4, "From the Formgrader.")


def test_what_a_marker_leaves_half_done_is_neither_lost_nor_a_zero(browser, few):
    with new_page(browser, viewport={"width": 500, "height": 600}) as page:
        commented, _, overridden = open_page(page, "pages")
        page.fill("#comment", "=2*3*4 is *not* `a*b`")
        assert page.inner_html("#preview") == "<div>=2*3*4 is <em>not</em> <code>a*b</code></div>"
        page.click("#next")
        expect(page.locator("#answer")).to_be_in_viewport()
        page.keyboard.type("11")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("f")
        page.fill("#mark", "7.5")
        tokengrader("marks", "import", save(page, "a.csv"))
    assert stored(few) == {commented: (None, "=2*3*4 is *not* `a*b`"), overridden: (7.5, "")}


def test_in_a_viewer_that_drops_downloads_the_page_says_so_and_offers_the_text(browser, few):
    with new_page(browser) as page:
        first, *_ = open_page(page, "pages")
        # As JupyterLab shows a trusted HTML file.
        Path("viewer.html").write_text(
            f'<iframe sandbox="allow-scripts" src="{page.url}"></iframe>'
        )
        page.goto(Path("viewer.html").resolve().as_uri())
        viewer = page.frame_locator("iframe")
        viewer.locator("#mark").fill("5")
        viewer.locator("#save").click()
        expect(viewer.locator("#notice")).to_contain_text("may block downloads")
        Path("copied.csv").write_text(viewer.locator("#csv").input_value())
    tokengrader("marks", "import", "copied.csv")
    assert stored(few) == {first: (5, "")}
