"""Take the screenshots of the learner's, the lecturer's and the author's pages.

PYTHONPATH=tests python docs/pictures/learner_pictures.py
"""

import io
import re
import tempfile
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import Page

from support.browser import Lab, chromium, command, jupyterlab, new_page, wait_until_idle
from support.courses import edit_cell, run
from tokencourse import workspace
from tokengrader.course.template import init

HERE = Path(__file__).parent
COLOURS = 128
WRONG_ANSWER = """def split_words(text: str) -> dict[Word, int]:
    return {tuple(word): 1 for word in text.split()}"""


def save(screenshot: bytes, name: str) -> None:
    image = Image.open(io.BytesIO(screenshot)).convert("RGB")
    image.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(HERE / f"{name}.png", optimize=True)


def contents(page: Page, lab: Lab, course: Path) -> None:
    page.set_viewport_size({"width": 960, "height": 620})
    lab.open(page, workspace.prepare_contents(course))
    save(page.screenshot(), "lab-contents")


def failed_check(page: Page, lab: Lab, course: Path) -> None:
    notebook = "work/02-bpe/bpe.ipynb"
    edit_cell(course / notebook, "split_words", lambda _: WRONG_ANSWER)
    page.set_viewport_size({"width": 960, "height": 1400})
    lab.open(page, notebook)
    command(page, "application:toggle-left-area")
    command(page, "notebook:run-all-cells")
    wait_until_idle(page)
    cells = page.locator(".jp-CodeCell")
    cells.nth(2).get_by_text("Hint:").wait_for()
    cells.nth(1).evaluate("(cell) => cell.scrollIntoView({block: 'center'})")
    top, bottom = cells.nth(1).bounding_box(), cells.nth(2).bounding_box()
    height = bottom["y"] + bottom["height"] - top["y"]
    save(page.screenshot(clip=top | {"height": height}), "failed-check")


def create_assignment(page: Page, lab: Lab, course: Path) -> None:
    """Show a cell of the guide's own exercise, so that no solution is in the picture."""
    guide = (HERE.parent / "adding-an-exercise.md").read_text("utf-8")
    examples = re.findall(r"(?s)```python\n(.*?)\n```", guide)[1]
    labels = {"grade_id": "longest_token-visible", "points": 1, "schema_version": 3}
    labels |= {"grade": True, "locked": True, "solution": False, "task": False}
    notebook = nbformat.read(course / "source/02-bpe/bpe.ipynb", 4)
    notebook.cells = [nbformat.v4.new_code_cell(examples, metadata={"nbgrader": labels})]
    nbformat.write(notebook, course / "bpe.ipynb")
    page.set_viewport_size({"width": 1020, "height": 320})
    lab.open(page, "bpe.ipynb")
    command(page, "application:toggle-left-area")
    page.get_by_role("tab", name=re.compile("Create Assignment", re.IGNORECASE)).click()
    page.locator(".nbgrader-CellId input").first.wait_for()
    save(page.screenshot(), "create-assignment")


def slide(page: Page, course: Path) -> None:
    run(course, "tokengrader", "slides", "02-bpe")
    page.set_viewport_size({"width": 960, "height": 540})
    page.goto((course / "slides/02-bpe.html").as_uri())
    prediction = page.evaluate("Reveal.getSlides().findIndex((s) => s.matches('.predict'))")
    page.evaluate(f"Reveal.slide({prediction + 1})")
    save(page.screenshot(), "slide")


def quiz_sheet(page: Page, course: Path) -> None:
    run(course, "tokengrader", "quiz", "02-bpe", "-o", "exam", TOKENGRADER_SECRET="a picture")
    page.set_viewport_size({"width": 780, "height": 620})
    page.goto((course / "exam/sheets.html").as_uri())
    third = page.locator(".question").nth(2).bounding_box()
    clip = {"x": 0, "y": 0, "width": 780, "height": third["y"]}
    save(page.screenshot(clip=clip, full_page=True), "quiz-sheet")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser, new_page(browser) as page:
        course = init(Path(scratch)).root
        list(workspace.copy_assignments(course))
        with jupyterlab(course) as lab:
            for picture in (contents, failed_check, create_assignment):
                picture(page, lab, course)
        slide(page, course)
        quiz_sheet(page, course)


if __name__ == "__main__":
    main()
