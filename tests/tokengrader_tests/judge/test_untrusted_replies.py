"""Whatever a worker sends, the judge neither fails nor writes an invalid or active notebook."""

from contextlib import suppress

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from support.values import any_text, json_with, plain_data
from tokencourse.checks import Case, wire
from tokencourse.checks.compare import DEFAULT_TOLERANCE
from tokencourse.checks.results import Results
from tokencourse.display import line_plot, show_tokens
from tokengrader.judge.limits import Limits
from tokengrader.judge.outputs import Screen
from tokengrader.judge.process import WorkerStopped
from tokengrader.judge.session import as_outcome

WORDS = ["stdout", "stderr", "error", "display", "text/plain", "text/html", "image/png", ""]
SECONDS = st.floats() | st.integers()
raised = st.tuples(st.lists(any_text | st.integers(), max_size=2), any_text, any_text, any_text)
replies = (
    plain_data
    | st.tuples(
        plain_data, st.none(), st.just("") | any_text, st.booleans(), st.booleans(), SECONDS
    )
    | st.tuples(st.none(), raised, st.just(""), st.just(False), st.just(False), SECONDS)
)
items = json_with(WORDS) | st.tuples(
    st.sampled_from(WORDS),
    any_text | st.tuples(any_text, any_text) | st.dictionaries(st.sampled_from(WORDS), any_text),
)


@settings(max_examples=400)
@given(replies, plain_data)
def test_any_reply_is_refused_or_can_be_marked_and_explained(reply, expected):
    case = Case((1,), expected)
    with suppress(WorkerStopped):
        outcome = as_outcome(wire.normalise(reply))
        if outcome and not case.passed_by(outcome):
            results = Results("f", [case], {case: outcome}, DEFAULT_TOLERANCE)
            lines = results.failure() + results.remarks()
            assert 0 < len("\n".join(lines).encode()) < 5000


@settings(max_examples=300)
@given(st.lists(items, max_size=6))
def test_any_outputs_make_a_valid_notebook(sent):
    cell = nbformat.v4.new_code_cell("")
    cell.outputs = Screen(Limits()).accept(wire.normalise(sent))
    notebook = nbformat.v4.new_notebook(cells=[cell])
    nbformat.validate(notebook)
    assert nbformat.writes(notebook).encode()


def test_the_judge_does_its_own_cutting():
    screen = Screen(Limits(cell_text_kb=1, output_mb=1))
    flood = [("stdout", "é" * 5000), ("display", {"text/html": "x" * 300_000})] * 3
    outputs = [output for _ in range(50) for output in screen.accept(flood)]
    assert len(outputs[0].text.encode()) == 1024
    assert len(str(outputs)) < 1_100_000


def cleaned(html):
    [output] = Screen(Limits()).accept([("display", {"text/html": html})])
    return BeautifulSoup(output.data["text/html"], "html.parser")


@pytest.mark.parametrize(
    "html",
    [
        "<script>x</script><iframe srcdoc=x></iframe><form action=x></form><style>*{}</style>",
        '<img src="//elsewhere.invalid/x" onerror="x"><a href="javascript:x">a</a>',
        '<div style="position:fixed">a</div><div style="background:url(//other.invalid)"></div>',
    ],
)
def test_html_can_run_fetch_and_cover_nothing(html):
    page = cleaned(html)
    assert not page.select("script, iframe, form, style, [onerror], [src], [href]")
    assert "position" not in str(page) and "url" not in str(page)


def test_the_courses_own_displays_survive():
    assert "border" in cleaned(show_tokens(["a", "<b>"])._repr_html_()).span["style"]
    plot = line_plot([1, 2], {"a": [1, 2]}, title="t", xlabel="x", ylabel="y", alt="A line")
    assert cleaned(plot._repr_html_()).img["src"].startswith("data:image/png;base64,")
