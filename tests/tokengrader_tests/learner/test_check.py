import nbformat
import pytest
from nbclient import NotebookClient

from support.courses import BPE, copy_course, run, small_course, snapshot
from tokengrader.exercises.bpe.count_pairs import skips_overlaps
from tokengrader.notebooks.draft import Draft


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path, others=["03-byte-level"])


def save(course, draft, name="work/02-bpe/bpe.ipynb"):
    path = course.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(draft))
    return path


def test_a_mistake_is_named_and_no_file_changes(course):
    draft = Draft(course.master(BPE)).solve().paste("count_pairs", skips_overlaps)
    path = save(course, draft, "elsewhere/my try.ipynb")
    before = snapshot(course.root)
    output = run(path.parent, "tokengrader", "check", path.name, expect=1)
    assert "count_pairs: 6 of 10 points" in output and "Likely cause (skips-overlaps)" in output
    assert "30 of 34 autograded points" in output and "Next: count_pairs." in output
    assert snapshot(course.root) == before


def test_exit_0_needs_every_autograded_point_but_no_written_answer(course):
    master = course.master(BPE)
    path = save(course, Draft(master).solve(*master.functions))
    assert "tokengrader answer 02-bpe" in run(course.root, "tokengrader", "check", path)
    assert "Marking points" in run(course.root, "tokengrader", "answer", BPE)


def test_a_name_or_a_folder_finds_the_copy_with_the_most_answers(course):
    assert "`tokencourse lab`" in run(course.root, "tokengrader", "check", BPE, expect=1)
    path = save(course, Draft(course.master(BPE)))
    save(course, Draft(course.master(BPE)).solve(), "work/02-bpe/my try.ipynb")
    save(course, Draft(course.master("03-byte-level")).solve(), "work/02-bpe/misplaced.ipynb")
    save(course, b"{", "work/02-bpe/cut.ipynb")
    for folder, name in [(path.parent, BPE), (course.root, "work/02-bpe/")]:
        output = run(folder, "tokengrader", "check", name)
        assert "my try.ipynb" in output and "02-bpe: 34 of 34" in output


def test_a_verdict_on_a_terminal_without_its_characters(course):
    draft = Draft(course.master(BPE)).solve()
    draft.write("merge_pair", "def merge_pair(word, pair): return ('▁',)")
    path = save(course, draft)
    output = run(course.root, "tokengrader", "check", path, expect=1, PYTHONIOENCODING="cp1252")
    assert r"returned ('\u2581',)" in output and "Next: merge_pair." in output


def test_progress_says_what_to_do_next(course):
    assert "tokencourse lab" in run(course.root, "tokengrader", "check", expect=1)
    save(course, Draft(course.master("03-byte-level")), "work/03-byte-level/byte_level.ipynb")
    save(course, Draft(course.master(BPE)).solve("count_pairs"))
    output = run(course.root, "tokengrader", "check", expect=1)
    assert "10 of 34, 2 to go" in output and "Next: work on merge_pair." in output
    save(course, Draft(course.master(BPE)).solve())
    output = run(course.root, "tokengrader", "check", expect=1)
    assert "34 of 34, done" in output and "Next: read course/lessons/03-byte-level" in output


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.ipynb", "is not a file"),
        ("environment.yml", "not a notebook's JSON. Use an .ipynb file"),
        ("course/lessons/00-contents.ipynb", "not an assignment of this course"),
    ],
)
def test_another_file(course, name, cause):
    assert cause in run(course.root, "tokengrader", "check", name, expect=1)


def test_the_last_cell_gives_the_verdict_and_notices_unsaved_work(tmp_path):
    course = copy_course(tmp_path, [BPE])
    draft = Draft(course.master(BPE)).solve("merge_pair")
    path = save(course, draft)
    ask = draft.cell("verdict").source
    sources = [draft.cell("setup").source, draft.cell("merge_pair").source, ask]
    sources += ["def merge_pair(word, pair): return ()", ask]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    resources = {"metadata": {"path": str(path.parent)}}
    NotebookClient(notebook, coalesce_streams=True, resources=resources).execute()
    assert "merge_pair: 10 of 10 points" in notebook.cells[2].outputs[0].text
    assert "Your merge_pair differs from the saved" in notebook.cells[4].outputs[0].text
