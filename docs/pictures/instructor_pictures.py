"""Make the pictures of the instructor's pages again, from the sample class of `tokengrader demo`.

Run it in the repository's root:  PYTHONPATH=tests python docs/pictures/instructor_pictures.py

The manual is published on the students' site, so no picture may show a solution or a model answer.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import Page

from support.browser import chromium, jupyterlab, new_page
from tokengrader.stores.folder import Course

HERE = Path(__file__).parent
ASSIGNMENT = "02-bpe"
WIDTH = 820  # the marker's page needs more than 800 pixels to have two columns
SCALE = 1.5
COLOURS = 128
MARGIN = 8
SAMPLE_MODEL_ANSWER = """**Model answer.** The question's own model answer stands here.

**Marking points**

- 4: Makes a clear claim.
- 3: Quotes their own figures.
- 3: Explains the plot.
"""


def tokengrader(folder: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "tokengrader.cli", *arguments], cwd=folder, check=True)


def top_of(page: Page, selector: str) -> float:
    return page.locator(selector).first.evaluate("e => e.getBoundingClientRect().top + scrollY")


def save(page: Page, name: str, top: float, bottom: float) -> None:
    clip = {"x": 0, "y": max(top - MARGIN, 0), "width": WIDTH, "height": bottom - top}
    picture = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=clip))).convert("RGB")
    picture.quantize(COLOURS).save(HERE / f"{name}.png", optimize=True)


def report(page: Page, course: Path) -> None:
    page.goto((course / f"autograded/{ASSIGNMENT}-report.html").as_uri())
    save(page, "report", top_of(page, "h1"), top_of(page, "h2:text('Difficulty')"))
    save(page, "report-mistakes", top_of(page, "h2:text('teach')"), top_of(page, "#attention"))


def feedback(page: Page, course: Path) -> None:
    page.goto((course / f"feedback/takes-longest-match/{ASSIGNMENT}/bpe.html").as_uri())
    verdict = page.locator("pre.short").first.bounding_box()
    save(page, "feedback", top_of(page, "h1"), verdict["y"] + verdict["height"] + 2 * MARGIN)


def similar(page: Page, course: Path) -> None:
    tokengrader(course, "similar", ASSIGNMENT)
    page.goto((course / f"autograded/{ASSIGNMENT}-similar.html").as_uri())
    end_of_docstring = top_of(page, "pre") + 160
    save(page, "similar", top_of(page, "#similar"), end_of_docstring)


def marking(page: Page, course: Path) -> None:
    master = course / f"source/{ASSIGNMENT}/bpe.ipynb"
    notebook = nbformat.read(master, 4)
    [answer] = [cell for cell in notebook.cells if "**Marking points**" in cell.source]
    answer.source = SAMPLE_MODEL_ANSWER
    nbformat.write(notebook, master)
    tokengrader(course, "marks", "export", ASSIGNMENT, "-o", "marking")
    page.goto((course / f"marking/{ASSIGNMENT}-marker-1.html").as_uri())
    page.add_style_tag(content="#earlier { display: none }")  # it quotes the real model answer
    page.keyboard.press("1")
    save(page, "marking", 0, page.evaluate("innerHeight"))


def formgrader(page: Page, course: Path) -> None:
    with Course.open(course).gradebook() as gradebook:
        submission = gradebook.find_submission_notebook("bpe", ASSIGNMENT, "skips-overlaps").id
    with jupyterlab(course) as lab:
        page.goto(lab.url(f"formgrader/submissions/{submission}/"), wait_until="networkidle")
        box = page.locator(".nbgrader_cell:has(#written-evidence-comment)").bounding_box()
        save(page, "formgrader", box["y"], box["y"] + box["height"] + 2 * MARGIN)


def main() -> None:
    window = {"viewport": {"width": WIDTH, "height": 620}, "device_scale_factor": SCALE}
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        course = Path(scratch, "demo")
        tokengrader(Path(scratch), "demo", str(course))
        for take_pictures in (report, feedback, similar, formgrader, marking):
            with new_page(browser, **window) as page:
                take_pictures(page, course)


if __name__ == "__main__":
    main()
