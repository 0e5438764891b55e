"""nbgrader's own pages, from handing out an assignment to handing back its feedback."""

import csv
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from support.browser import chromium, command, jupyterlab, needs_browser, new_page
from support.courses import BPE, FULL, by_student, earned, run, small_course
from tokengrader.course.release import release
from tokengrader.exercises.bpe.encode_word import stops_at_unused_merge
from tokengrader.notebooks.draft import Draft

pytestmark = [needs_browser, pytest.mark.xdist_group("nbgrader-route")]
FIXES, REWRITES = "fixes-the-code", "rewrites-the-answer"
WRITTEN, COMMENT = "written-evidence", "Quote <your> figures."


class Student:
    """Has a JupyterLab of their own, which shares only the exchange with the teacher's."""

    def __init__(self, name, course, folder, browser, stack):
        self.folder = folder / name
        self.folder.mkdir()
        (self.folder / "nbgrader_config.py").write_text(
            f"import nbgrader.utils\n"
            f"nbgrader.utils.get_osusername = lambda: {name!r}\n"  # in place of an account
            f"c.CourseDirectory.course_id = 'tokencourse'\n"
            f"c.Exchange.root = {str(course.root / 'exchange')!r}"
        )
        lab = stack.enter_context(jupyterlab(self.folder))
        self.page = stack.enter_context(new_page(browser))
        lab.open(self.page)
        command(self.page, "nbgrader:open-assignment-list")
        self.page.get_by_role("button", name="Fetch", exact=True).click()
        self.page.locator("#fetched_assignments_list").get_by_text(BPE).click()

    def save(self, draft):
        (self.folder / BPE / "bpe.ipynb").write_bytes(bytes(draft))

    def validate(self):
        self.page.get_by_role("button", name="Validate").click()
        report = self.page.locator(".jp-Dialog").inner_text()
        self.page.locator(".jp-Dialog").get_by_role("button", name="OK").click()
        return report

    def submit(self, draft):
        self.save(draft)
        with self.page.expect_response(lambda response: "assignments/submit" in response.url):
            self.page.get_by_role("button", name="Submit").click()
        expect(self.page.locator("#submitted_assignments_list")).to_contain_text(BPE)

    def read_feedback(self):
        self.page.locator("#refresh_assignments_list").click()
        self.page.get_by_role("button", name="Fetch Feedback").click()
        expect(self.page.get_by_text("view feedback")).to_be_visible()
        [feedback] = (self.folder / BPE / "feedback").glob("*/bpe.html")
        self.page.goto(feedback.as_uri())
        return self.page.locator("body")


def press(page, column, row=""):
    """Press a button in one of the Formgrader's tables, and dismiss its report of success."""
    page.locator("tr", has_text=row).locator(f"td.{column} a").click()
    expect(page.locator(".modal-title")).to_have_text("Success")
    page.locator(".modal-footer button").click()
    expect(page.locator(".modal")).to_have_count(0)


def collect_and_autograde(page, lab):
    page.goto(lab.url("formgrader/manage_assignments"))
    press(page, "collect")
    page.goto(lab.url(f"formgrader/manage_submissions/{BPE}"))
    for student in (FIXES, REWRITES):
        press(page, "autograde", student)


def open_submission(page, lab, course, student):
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook("bpe", BPE, student).id
    page.goto(lab.url(f"formgrader/submissions/{submission}/"))
    page.wait_for_load_state("networkidle")


def enter(page, field, value):
    page.locator(field).fill(value)
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator(field).blur()


def exported(course):
    run(course.root, "tokengrader", "export", BPE, "-o", "grades.csv")
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: (row["status"], row["total"]) for row in csv.DictReader(file)}


def follow_a_link_of_the_report(page, lab, course):
    run(course.root, "tokengrader", "report", BPE)
    lab.open(page)
    command(page, "docmanager:open", path=f"autograded/{BPE}-report.html")
    report = page.frame_locator(".jp-HTMLViewer iframe")
    report.get_by_role("link", name=REWRITES).first.click()
    expect(report.locator(".student:visible")).to_contain_text("stops-at-unused-merge")


def test_two_students_submit_are_marked_resubmit_and_are_exported(tmp_path):
    course = small_course(tmp_path / "course")
    release(course, [BPE])

    def with_a_mistake():
        return Draft(course.master(BPE)).solve().paste("encode_word", stops_at_unused_merge)

    with ExitStack() as stack:
        lab, browser = stack.enter_context(jupyterlab(course.root)), stack.enter_context(chromium())
        teacher = stack.enter_context(new_page(browser))
        teacher.goto(lab.url("formgrader/manage_assignments"))
        press(teacher, "release")
        fixes, rewrites = (Student(n, course, tmp_path, browser, stack) for n in (FIXES, REWRITES))
        assert "not attempted yet" in fixes.validate()
        fixes.save(with_a_mistake())
        assert "passes all the tests" in fixes.validate()  # that mistake is for the hidden tests
        for student in (fixes, rewrites):
            student.submit(with_a_mistake())
        collect_and_autograde(teacher, lab)
        for student in (FIXES, REWRITES):
            open_submission(teacher, lab, course, student)
            expect(teacher.locator("body")).to_contain_text("stops-at-unused-merge")
            enter(teacher, f"#{WRITTEN}", "7")
            enter(teacher, f"#{WRITTEN}-comment", COMMENT)
        automatic = earned(by_student(course)[REWRITES])
        assert 0 < automatic < FULL

        fixes.submit(Draft(course.master(BPE)).solve())
        rewrites.submit(with_a_mistake().write(WRITTEN, "The ids differ in 111 words."))
        collect_and_autograde(teacher, lab)
        assert exported(course) == {FIXES: ("graded", "41"), REWRITES: ("needs marking", "")}
        open_submission(teacher, lab, course, REWRITES)
        expect(teacher.locator(f"#{WRITTEN}")).to_have_value("")
        expect(teacher.locator("blockquote")).to_contain_text("No longer counts: 7 of 10")
        expect(teacher.locator("blockquote")).to_contain_text("figures.")
        enter(teacher, f"#{WRITTEN}", "9")
        assert exported(course)[REWRITES] == ("graded", f"{automatic + 9:g}")

        teacher.goto(lab.url("formgrader/manage_assignments"))
        press(teacher, "generate-feedback")
        press(teacher, "release-feedback")
        page = fixes.read_feedback()
        for words in ("41 of 44 points", "7 of 10", COMMENT):
            expect(page).to_contain_text(words)
        page = rewrites.read_feedback()
        for words in (f"{automatic + 9:g} of 44 points", "9 of 10", "Likely cause"):
            expect(page).to_contain_text(words)
        expect(page).not_to_contain_text(COMMENT)
        follow_a_link_of_the_report(teacher, lab, course)
