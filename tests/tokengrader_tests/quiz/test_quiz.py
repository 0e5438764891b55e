"""A quiz in each format, read back by readers that we did not write."""

import io
import json
import shutil
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from pyslet.qtiv1 import common, item
from pyslet.qtiv1.xml import QTIDocument

from support.chapters import COURSE
from support.courses import BPE, copy_course, needs, run, snapshot
from tokencourse.drills import DATA, drills
from tokencourse.errors import CourseError
from tokengrader.course.leaks import find_leak
from tokengrader.course.release import release
from tokengrader.exercises.secret import SECRET_FILE, SECRET_VARIABLE
from tokengrader.quiz.drawing import draw_quiz
from tokengrader.quiz.drills import drills_json
from tokengrader.quiz.files import Target, write_quiz

pytestmark = pytest.mark.xdist_group("quiz")
AWKWARD = '''"""Awkward <text> & "quotes" / slashes."""
from tokengrader.questions import Draw, Kind, Wrong, code, table, tokens

KIND = Kind.PREDICT


def draw(random):
    rows = [[code("<|endoftext|>"), code("a`b ]]> &amp;")]]
    text = f"Is <b>{random.randrange(10**6)}</b> in 你好 or سلام?" + table(["x", "y"], rows)
    wrong = [Wrong([" a"], "One <space>."), Wrong(["a"], "None."), Wrong([b"\\xe4", "न"], "Bytes.")]
    return Draw(text, ["  a", "<|endoftext|>"], wrong, "Count <them>.", tokens)
'''
IN_THE_TEXT = ["<b>", "你好", "سلام", "<|endoftext|>", "a`b␣]]>␣&amp;", "␣ is a space"]
KEY, OTHERS = "␣␣a · <|endoftext|>", {"␣a", "a", r"\xe4 · न"}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.delenv(SECRET_VARIABLE, raising=False)
    course = copy_course(tmp_path / "course", [BPE])
    (course.root / SECRET_FILE).write_text("one secret")
    own_question(course, AWKWARD)
    return course


def own_question(course, source):
    path = course.root / "questions" / BPE / "own.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source, "utf-8")


def written(course, target, name, variants=3):
    quiz = draw_quiz(course, [BPE], variants, None, "")
    return quiz, write_quiz(course, quiz, Target(target), course.root / name)


def shown(html):
    return " ".join(BeautifulSoup(html, "html.parser").text.split())


def check_own_question(text, options, key):
    assert all(part in shown(text) for part in IN_THE_TEXT)
    assert shown(options[key]) == KEY and set(map(shown, options)) == {KEY, *OTHERS}


def test_paper_has_numbered_sheets_without_keys_and_keys_that_fit_them(course):
    quiz, (sheets, keys) = written(course, "paper", "exam")
    pages = BeautifulSoup(sheets.read_text("utf-8"), "html.parser").select("section")
    rows = BeautifulSoup(keys.read_text("utf-8"), "html.parser").select("section tr")[:3]
    for number, (page, row, variants) in enumerate(zip(pages, rows, quiz.sheets, strict=True), 1):
        assert f"Sheet {number}" in page.header.text and row.th.text == f"Sheet {number}"
        letters = row.td.text.replace(" ", "")
        assert letters == "".join("ABCD"[variant.key] for variant in variants)
        last = page.select(".question")[-1]
        check_own_question(str(last), list(map(str, last.select("li"))), "ABCD".index(letters[-1]))
    assert "Count <them>." in shown(keys.read_text("utf-8"))
    assert "Count" not in shown(str(last)) and len({page.text for page in pages}) == 3


def test_pyslet_reads_the_canvas_zip_as_groups_that_each_draw_one_variant(course):
    quiz, [path] = written(course, "canvas", "quiz.zip")
    archive = ZipFile(path)
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    items, settings = (file.get("href") for file in manifest.findall(".//{*}file"))
    (document := QTIDocument()).read(src=io.BytesIO(archive.read(items)))

    def within(element, kind):
        return list(element.find_children_depth_first(kind))

    def text_of(element):
        return within(element, common.MatText)[0].get_value()

    [root] = document.root.Assessment.SectionMixin
    groups = root.SectionItemMixin
    assert len(groups) == 7 and len({i.ident for g in groups for i in g.SectionItemMixin}) == 21
    for group, variants in zip(groups, quiz.variants.values(), strict=True):
        for each, variant in zip(group.SectionItemMixin, variants, strict=True):
            labels = within(each, item.ResponseLabel)
            [scoring] = [c for c in within(each, item.RespCondition) if within(c, common.SetVar)]
            key = [label.ident for label in labels].index(
                within(scoring, common.VarEqual)[0].get_value()
            )
            assert key == variant.key
    check_own_question(text_of(each), list(map(text_of, labels)), key)
    picks = ElementTree.fromstring(archive.read(items)).findall(".//{*}selection_number")
    assert [pick.text for pick in picks] == ["1"] * 7
    # Canvas's importer looks for the settings at exactly this path.
    assert settings == f"{document.root.Assessment.ident}/assessment_meta.xml"
    assert ElementTree.fromstring(archive.read(settings)).findtext("{*}hide_results") == "always"


@needs(shutil.which("npm"), "npm is not installed")
def test_another_reader_finds_the_moodle_questions_and_their_keys(course, tmp_path):
    quiz, [path] = written(course, "moodle", "quiz.xml")
    install = [
        "npm",
        "install",
        "--silent",
        "--ignore-scripts",
        "--prefix",
        ".",
        "moodlexml-to-json@1.1.3",
    ]
    subprocess.run(install, cwd=tmp_path, check=True)
    script = """const reader = require("moodlexml-to-json");
        (reader.default || reader)(require("fs").readFileSync(process.argv[1], "utf8"),
            (found, error) => console.log(JSON.stringify(found || error)));"""
    read = json.loads(subprocess.check_output(["node", "-e", script, path], cwd=tmp_path))
    questions = [each for each in read["questions"] if each["type"] == "multichoice"]
    variants = [variant for each in quiz.variants.values() for variant in each]
    for question, variant in zip(questions, variants, strict=True):
        scores = [answer["score"] for answer in question["answers"]]
        assert scores == [100 if at == variant.key else 0 for at in range(4)]
    options = [answer["text"] for answer in question["answers"]]
    check_own_question(question["questiontext"], options, variant.key)
    categories = [each.text for each in ElementTree.parse(path).findall(".//category/text")]
    assert len(set(categories)) == 7 and {each.count("/") for each in categories} == {3}


def test_draws_follow_the_secret_and_the_sitting_and_nothing_else(course):
    def file(name, *options, **variables):
        run(
            course.root,
            "tokengrader",
            "quiz",
            BPE,
            "--to",
            "canvas",
            "-o",
            name,
            *options,
            **variables,
        )
        return (course.root / name).read_bytes()

    first = file("first.zip", PYTHONHASHSEED="1")
    assert file("first.zip", PYTHONHASHSEED="2") == first
    ours = draw_quiz(course, [BPE], 5, None, "")
    assert draw_quiz(course, [BPE], 9, None, "").sheets[4][0].text == ours.sheets[4][0].text
    resit = draw_quiz(course, [BPE], 5, None, "resit")
    (course.root / SECRET_FILE).write_text("another secret")
    for other in (resit, draw_quiz(course, [BPE], 5, None, "")):
        assert other.id != ours.id
        assert {s[0].text for s in other.sheets}.isdisjoint(s[0].text for s in ours.sheets)


def test_a_few_questions_come_evenly_from_the_chapters(monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, "a secret")
    quiz = draw_quiz(COURSE, [BPE, "01-text", BPE], 1, 4, "")
    assert [question.name[:2] for question in quiz.variants] == ["01", "01", "02", "02"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("2-bpe -o out", "no chapter '2-bpe'"),
        (f"{BPE} --questions 8 -o out", "have 7 questions"),
        (f"{BPE} -o release/exam", "Students get"),
        (f"{BPE} -o source/{BPE}/q.zip --to canvas", "Students get"),
        (f"{BPE} -o nbgrader_config.py --to moodle", "is not this quiz"),
        (f"{BPE} -o nbgrader_config.py", "is not a folder"),
        (f"{BPE} -o autograded --to canvas", "is not a file"),
    ],
)
def test_a_bad_command_changes_nothing(course, arguments, words):
    before = snapshot(course.root)
    assert words in run(course.root, "tokengrader", "quiz", *arguments.split(), expect=1)
    assert snapshot(course.root) == before


def test_no_quiz_without_a_secret_and_no_key_is_replaced(course):
    written(course, "paper", "exam")
    with pytest.raises(CourseError, match="is not this quiz"):
        written(course, "paper", "exam", variants=2)
    (course.root / SECRET_FILE).unlink()
    with pytest.raises(CourseError, match="no secret"):
        written(course, "paper", "other")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("KIND = 1", "is not a question"),
        (AWKWARD.replace("10**6", "1 // 0"), r"own.py, line 9: ZeroDivisionError"),
        (AWKWARD.replace('[" a"]', '["a"]'), "3 wrong answers that differ"),
    ],
)
def test_a_broken_question_is_named(course, source, words):
    own_question(course, source)
    with pytest.raises(CourseError, match=words):
        draw_quiz(course, [BPE], 1, None, "")


@pytest.mark.parametrize("target", Target)
def test_a_key_stays_out_of_git_and_out_of_what_students_get(course, target):
    subprocess.run(["git", "init", "-q"], cwd=course.root, check=True)
    _, files = written(course, target, "week [3]/quiz one")
    listed = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=course.root)
    assert b"quiz one" not in listed and b"own.py" in listed
    assert "key of a quiz" in find_leak({"notes": files[-1].read_bytes()}, course, [BPE])
    shutil.copy(files[-1], course.path("source", BPE) / "notes")
    with pytest.raises(CourseError, match="holds a quiz's key"):
        release(course, [BPE])


@pytest.mark.parametrize("chapter", COURSE.assignments())
def test_the_drills_are_those_of_todays_questions(chapter):
    cure = "Run `python -m tokengrader.quiz.drills`, and then the lesson's last cell."
    assert (DATA / f"{chapter}.json").read_bytes() == drills_json(chapter), cure
    lesson = json.loads((COURSE.root / f"course/lessons/{chapter}.ipynb").read_bytes())
    [cell] = [cell for cell in lesson["cells"] if cell["id"] == "drills"]
    assert "".join(cell["outputs"][0]["data"]["text/html"]) == drills(chapter)._repr_html_(), cure
