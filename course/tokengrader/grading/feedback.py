"""The classes that nbgrader_config.py names, so that nbgrader's own feedback is our page."""

from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Unicode

from tokengrader.feedback.folder import add_exchange_files
from tokengrader.feedback.page import submission_page
from tokengrader.policy.term import term_of_run
from tokengrader.results.assignments import read_one_submission
from tokengrader.stores.folder import Course


class FeedbackExporter(Exporter):
    """Gives `nbgrader generate_feedback` and the Formgrader the same page."""

    file_extension = Unicode(".html")

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        course, term, names = Course.of(self.parent), term_of_run(self), resources["nbgrader"]
        results = read_one_submission(course, term, names["assignment"], names["student"])
        [submission] = results.submissions
        add_exchange_files(submission.state)
        page = submission_page(results, submission)
        return page, resources | {"output_extension": self.file_extension}


class GetMarks(NbGraderPreprocessor):  # type: ignore[misc]
    """Does nothing. The nbgrader_config.py of the first release names it."""
