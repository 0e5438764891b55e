"""Copies are found in disguise, and independent work is left alone."""

import ast

import pytest

from support.chapters import ROOT
from support.courses import BPE, hand_in, run
from tokengrader.course.template import init
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import read_master
from tokengrader.notebooks.reading import Cell, parse_cells
from tokengrader.similar.matching import find_pairs
from tokengrader.stores.class_lists import class_list_file

STYLES = ROOT / "tests/styles"
CHAPTERS = sorted({path.parent.name for path in STYLES.glob("*/*.py")})


def styles(chapter):
    return {p.stem: [Cell(True, p.read_text("utf-8"))] for p in (STYLES / chapter).glob("*.py")}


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
    assert find_pairs(master, styles(chapter) | {"blank": blank, "blank-too": blank}) == {}


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_disguised_copies_are_found(chapter):
    master, works = read_master(ROOT / "source" / chapter), styles(chapter)
    solved = parse_cells(bytes(Draft(master).solve()))
    works["copy"] = [disguised(works["from_the_text_alone"][0])]
    works["solved"] = [disguised(cell) for cell in reversed(solved) if cell.is_code]
    assert set(find_pairs(master, works)) == {("copy", "from_the_text_alone"), ("solved", "")}


def test_a_third_of_the_class_copies_the_solution():
    master = read_master(ROOT / "source" / BPE)
    kinds = [parse_cells(bytes(Draft(master).solve())), *styles(BPE).values()][:3]
    pairs = find_pairs(master, {str(n): kinds[n % 3] for n in range(90)})
    assert {int(student) for student, other in pairs if not other} == set(range(0, 90, 3))


def test_the_command_needs_no_grading_and_counts_a_group_once(tmp_path):
    course = init(tmp_path / "course", [BPE])
    draft = Draft(course.master(BPE)).solve()
    draft.cell("written-evidence").source += " <script>"
    for student, content in {"member-1": draft, "member-2": draft, "broken-3": b"{"}.items():
        hand_in(course, student, content)
    class_list_file(course, BPE).write_text("canvas_user_id,group_name\n1,A\n2,A\n")
    output = run(course.root, "tokengrader", "similar", BPE)
    assert "Similar pairs: 1." in output and "Not compared: broken-3" in output
    page = (course.root / f"autograded/{BPE}-similar.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page
