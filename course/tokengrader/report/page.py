"""Put the report together, as one file that needs no other."""

from base64 import b64encode
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.feedback.parts import Part, graded_cells, parts_of
from tokengrader.notebooks.master import exercise_of
from tokengrader.pages import render_large
from tokengrader.report import charts, ranking, summary
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.scores import ScoredSubmission
from tokengrader.similar.matching import similar_work
from tokengrader.stores.folder import Course
from tokengrader.times import show_deadline


def write_report(course: Course, results: AssignmentResults, output: Path) -> None:
    """Write the class report to `output`, as one HTML page."""
    if output.exists() and output.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"{output} exists, and is not a web page. Choose another name for -o.")
    graded, difficulty = summary.graded(results), summary.difficulty(results)
    scores = summary.scores(results, course.master(results.assignment))
    has_shares = difficulty["share"].notna().any()
    pairs, unread = similar_work(course, results.assignment)
    page = render_large(
        "report.html",
        results=results,
        people=summary.tally(results),
        graded=graded,
        pairs=pairs,
        unread=unread,
        scores=scores,
        distribution=charts.distribution(scores) if graded else None,
        hardest=charts.hardest_first(difficulty, graded) if has_shares else None,
        spreads=charts.spreads(graded),
        rankings=ranking.rankings(graded),
        exercises=list(difficulty.itertuples()),
        mistakes=summary.mistakes(results),
        numbers={submission: number for number, submission in enumerate(graded, start=1)},
        parts=_parts_to_show,
        feedback_path=lambda submission: Path(*submission.state.feedback.parts[-4:]).as_posix(),
        show_deadline=show_deadline,
        base64=lambda content: b64encode(content).decode(),
    )
    write_atomically(output, page)


def _parts_to_show(submission: ScoredSubmission) -> list[Part]:
    """Return the exercises that lost points, wait for a marker or have a comment."""
    # Only they are shown, so the rest of the notebook need not be built.
    scoring, marks = submission.scoring, submission.state.marks
    commented = set(map(exercise_of, marks.comments if marks else []))
    wanted = {
        name
        for name, worth in scoring.worth.items()
        if name in commented or submission.by_exercise.get(name, 0) < round(worth, 2)
    }
    wanted -= set(scoring.waived)
    return parts_of(graded_cells(submission.state, wanted), submission) if wanted else []
