"""Put the report together, as one file that needs no other."""

from base64 import b64encode
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.grading.feedback import graded_cells, parts_of
from tokengrader.grading.results import Results
from tokengrader.pages import render
from tokengrader.report import charts, summary
from tokengrader.similar.matching import similar_work
from tokengrader.stores.folder import Course


def write_report(results: Results, output: Path, course: Course | None = None) -> None:
    if output.exists() and output.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"{output} exists, and is not a web page. Choose another name for -o.")
    students, graded = results.students, summary.graded(results)
    scores, difficulty = summary.scores(results), summary.difficulty(results)
    course = course or Course.open(results.master.path.parents[2])
    pairs, unread = similar_work(course, results.master.assignment)
    page = render(
        "report.html",
        results=results,
        graded=graded,
        pairs=pairs,
        unread=unread,
        ungraded=[result for result in students if not result.standing.entry],
        to_mark=[result for result in students if result.to_mark],
        scores=scores,
        distribution=charts.distribution(scores) if graded else None,
        hardest=charts.hardest_first(difficulty, graded)
        if difficulty["share"].notna().any()
        else None,
        spreads=charts.spreads(graded),
        exercises=list(difficulty.itertuples()),
        mistakes=summary.mistakes(results),
        numbers={result.student: number for number, result in enumerate(students, start=1)},
        parts=lambda result: parts_of(graded_cells(result), result),
        feedback_path=lambda result: Path(*result.standing.feedback.parts[-4:]).as_posix(),
        base64=lambda content: b64encode(content).decode(),
    )
    write_atomically(output, page.encode(errors="backslashreplace"))
