"""The class's feedback in one zip, named and shaped as an LMS's bulk upload expects."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import nbformat
from nbformat import v4

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.feedback.folder import write_feedback
from tokengrader.feedback.page import personal_page
from tokengrader.lms.names import folder_name, unused
from tokengrader.lms.origin import Lms, Origin
from tokengrader.notebooks.submission import files_in
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.persons import PersonResult
from tokengrader.results.scores import ScoredSubmission

SIGNATURE = b"Written by tokengrader feedback"  # the zip's comment


class FeedbackFile(NamedTuple):
    """One file of the zip, or the reason why this student gets none."""

    who: str
    name: str = ""
    content: bytes = b""
    why_left_out: str = ""


def write_zip(results: AssignmentResults, lms: Lms, output: Path) -> tuple[int, dict[str, str]]:
    """Write the zip, unless it would be empty.

    Return the number of files in it, and the reason for each student who is left out.
    """
    if output.exists() and not _is_ours(output):
        raise CourseError(
            f"{output} exists, and is not a feedback zip. Choose another name for -o."
        )
    write_feedback(results)
    if lms is Lms.PLAIN:
        files = _personal_files(results)
    else:
        files = (_lms_file(results, submission, lms) for submission in results.submissions)
    count, left_out = 0, {}
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.comment = SIGNATURE
        for file in files:
            if file.why_left_out:
                left_out[file.who] = file.why_left_out
            else:
                archive.writestr(file.name, file.content)
                count += 1
    if count:
        write_atomically(output, content.getvalue())
    return count, left_out


def _is_ours(path: Path) -> bool:
    with suppress(BadZipFile, OSError), ZipFile(path) as archive:
        return archive.comment == SIGNATURE
    return False


def _page_name(results: AssignmentResults) -> str:
    return f"{results.assignment}-feedback.html"


def _not_final(result: PersonResult) -> str:
    return f"{result.status.capitalize()}. {result.why_not_final}".strip()


def _personal_files(results: AssignmentResults) -> Iterator[FeedbackFile]:
    taken: set[str] = set()
    for result in results.listed:
        if result.why_not_final:
            yield FeedbackFile(result.label, why_left_out=_not_final(result))
            continue
        is_folder = result.label in results.term.people.folders_of(result.person)
        wanted = result.label if is_folder else folder_name(result.label)
        name = f"{unused(wanted, taken, '{name}-{number}')}/{_page_name(results)}"
        yield FeedbackFile(result.label, name, personal_page(results, result).encode())


def _lms_file(results: AssignmentResults, submission: ScoredSubmission, lms: Lms) -> FeedbackFile:
    who, origin, owners = submission.student, submission.work.origin, results.of_owners(submission)
    is_shared = results.term.people.is_shared(submission.work)
    final = [owner for owner in owners if owner.total is not None]
    if not final or (is_shared and submission.why_not_final):
        return FeedbackFile(who, why_left_out=_not_final((final or owners)[0]))
    if not origin or origin.lms is not lms:
        why = (
            f"Not collected from {lms.title()}. Get its page with `--to plain`, and send it "
            "yourself."
        )
        return FeedbackFile(who, why_left_out=why)
    if submission.state.marks:
        page = submission.state.feedback.read_text("utf-8")
    else:
        page = personal_page(results, owners[0])
    # Both split at underscores to find the numbers, and Canvas takes any all-digit part for one.
    name = folder_name(origin.name).replace("_", "-")
    if lms is Lms.CANVAS:
        name = f"x{name}" if name.isdigit() else name
        return _canvas_file(submission, origin, name, page, _page_name(results))
    folder = f"{name}_{origin.id}_assignsubmission_file"
    if not origin.id.isdigit():
        why = "Moodle takes no feedback for its default group. Send the page yourself."
        return FeedbackFile(who, why_left_out=why)
    return FeedbackFile(who, f"{folder}/{_page_name(results)}", page.encode())


def _canvas_file(
    submission: ScoredSubmission, origin: Origin, name: str, page: str, page_name: str
) -> FeedbackFile:
    """Canvas shows the file under the name of the student's upload, so it must be of that kind."""
    who = submission.student
    if origin.is_anonymous:
        why = (
            "Anonymous. Turn off anonymous grading in Canvas, and then download and collect again."
        )
        return FeedbackFile(who, why_left_out=why)
    number, upload = origin.attachment, origin.attachment_name
    if not upload:  # a label of format 1, whose number is sure only if there is one file
        files = files_in(submission.state.submitted)
        if len(files) != 1:
            return FeedbackFile(who, why_left_out="Collect the download again, and then retry.")
        number, upload = origin.order, files[0].name
    suffix = Path(upload).suffix.lower()
    if suffix not in (".ipynb", ".zip"):
        why = (
            f"Canvas would name the feedback {upload}, and it would not open. Get its page with "
            "`--to plain`, and send it yourself."
        )
        return FeedbackFile(who, why_left_out=why)
    content = _as_notebook(page) if suffix == ".ipynb" else _as_zip(page, page_name)
    return FeedbackFile(who, f"{name}_{origin.id}_{number}_feedback{suffix}", content)


def _as_notebook(page: str) -> bytes:
    """The page is a cell's output: in a Markdown cell, its code would be read as Markdown."""
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    forms = {"text/html": body, "text/plain": "Open this notebook in JupyterLab or Colab."}
    cell = v4.new_code_cell(
        "# Your feedback is below. Do not run this cell: that would clear it.",
        id="feedback",
        outputs=[v4.new_output("display_data", data=forms)],
    )
    return f"{nbformat.writes(v4.new_notebook(cells=[cell]))}\n".encode()


def _as_zip(page: str, page_name: str) -> bytes:
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(page_name, page)
    return content.getvalue()
