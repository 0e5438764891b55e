"""Copies are found in disguise, and independent work is left alone."""

import ast
import tracemalloc

import pytest

from support.chapters import ROOT
from support.courses import BPE, hand_in, run, small_course
from tokengrader.collecting.collect import collect
from tokengrader.course.template import init
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import read_master
from tokengrader.notebooks.reading import Cell, parse_cells
from tokengrader.similar.matching import find_pairs, work_in
from tokengrader.similar.shapes import prose
from tokengrader.stores.class_lists import class_list_file
from tokengrader_tests.lms.downloads import write_zip

STYLES = ROOT / "tests/styles"
CHAPTERS = sorted({path.parent.name for path in STYLES.glob("*/*.py")})


def styles(chapter):
    return {p.stem: [Cell(True, p.read_text("utf-8"))] for p in (STYLES / chapter).glob("*.py")}


def pairs_of(master, works):
    return find_pairs(master, {name: work_in(cells, master) for name, cells in works.items()})


def disguised(cell):
    tree = ast.parse(cell.source)
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in own:
            node.id += "_2"
        elif isinstance(node, ast.FunctionDef):
            node.body[:0] = ast.parse("'My own.'\nunused = 0").body
    return Cell(True, ast.unparse(tree))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_independent_and_blank_work_matches_nothing(chapter):
    master = read_master(ROOT / "source" / chapter)
    blank = parse_cells(bytes(Draft(master)))
    assert pairs_of(master, styles(chapter) | {"blank": blank, "blank-too": blank}) == {}


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_disguised_copies_are_found(chapter):
    master, works = read_master(ROOT / "source" / chapter), styles(chapter)
    solved = parse_cells(bytes(Draft(master).solve()))
    works["copy"] = [disguised(works["from_the_text_alone"][0])]
    works["solved"] = [disguised(cell) for cell in reversed(solved) if cell.is_code]
    assert set(pairs_of(master, works)) == {("copy", "from_the_text_alone"), ("solved", "")}


def test_a_third_of_the_class_copies_the_solution():
    master = read_master(ROOT / "source" / BPE)
    kinds = [parse_cells(bytes(Draft(master).solve())), *styles(BPE).values()][:3]
    pairs = pairs_of(master, {str(n): kinds[n % 3] for n in range(90)})
    assert {int(student) for student, other in pairs if not other} == set(range(0, 90, 3))


@pytest.mark.parametrize("chapter", CHAPTERS)
@pytest.mark.parametrize("copies", [4, 25])
def test_copying_does_not_fade_as_it_spreads(chapter, copies):
    master, names = read_master(ROOT / "source" / chapter), [f"s{n}" for n in range(copies)]
    solved = parse_cells(bytes(Draft(master).solve()))
    assert pairs_of(master, dict.fromkeys(names, solved)).clusters == [(names, True)]
    for style in styles(chapter).values():
        assert pairs_of(master, dict.fromkeys(names, style)).clusters == [(names, False)]


def test_everybody_in_a_large_class_is_listed_once():
    master = read_master(ROOT / "source" / BPE)
    solved = work_in(parse_cells(bytes(Draft(master).solve())), master)
    pairs = find_pairs(master, {str(n): solved for n in range(2500)})
    assert set(pairs) == {(str(n), "") for n in range(2500)}


def test_one_answer_that_everybody_shares_is_found():
    master = read_master(ROOT / "source" / BPE)
    works = styles(BPE) | {"blank": [], "blank-too": []}
    text = " ".join(f"word{n}" for n in range(60))
    answer = Cell(False, text, grade_id="written-evidence")
    pairs = pairs_of(master, {name: [*cells, answer] for name, cells in works.items()})
    assert pairs.clusters == [(list(works), False)]


def test_memory_grows_linearly():
    master = read_master(ROOT / "source" / BPE)

    def peak(size):
        answers = [f"a b c d e f {n} g h i j {n // 2} k l m n" for n in range(size)]
        works = {str(n): {"written-evidence": prose(text)} for n, text in enumerate(answers)}
        tracemalloc.start()
        try:
            find_pairs(master, works)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(800) < 5 * peak(200)


def test_mass_copying_comes_first(tmp_path):
    course = small_course(tmp_path)
    draft = Draft(course.master(BPE)).solve()
    own = Draft(course.master(BPE)).write("written-evidence", " ".join(map(str, range(60))))
    for student, content in {"a": draft, "b": own, "c": own, "d": own}.items():
        hand_in(course, student, content)
    assert run(course.root, "tokengrader", "similar", BPE).splitlines()[:2] == [
        "3 of 4 match one another: b, c, d",
        "1 of 4 match the course's answer: a",
    ]
    page = (course.root / f"autograded/{BPE}-similar.html").read_text("utf-8")
    assert page.index("3 of 4") < page.index("1 of 4") < page.index("<table")


def test_the_command_needs_no_grading_and_counts_a_group_once(tmp_path):
    course = init(tmp_path / "course", [BPE])
    draft = Draft(course.master(BPE)).solve()
    draft.cell("written-evidence").source += " <script>"
    works = {"first_1": bytes(draft), "second_2": bytes(draft), "broken_3": b"{"}
    files = {f"{name}_900_bpe.ipynb": content for name, content in works.items()}
    collect(course, BPE, write_zip(tmp_path / "download.zip", files))
    class_list_file(course, BPE).write_text("canvas_user_id,group_name\n1,A\n2,A\n")
    output = run(course.root, "tokengrader", "similar", BPE)
    assert "Similar pairs: 1." in output and "Not compared: broken-3" in output
    page = (course.root / f"autograded/{BPE}-similar.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page
