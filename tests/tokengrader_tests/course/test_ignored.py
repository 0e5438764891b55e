"""Git tracks the course, and nothing that holds grades, names or the secret."""

import shutil
import subprocess

import pytest

from support.chapters import ROOT
from support.courses import BPE, needs
from tokengrader.course.template import init
from tokengrader.course.upgrade import upgrade

pytestmark = needs(shutil.which("git"), "needs git")
PRIVATE = """course-secret.txt gradebook.db gradebook.db-wal roster.csv Roster.xlsx adjustments.csv
    autograder.zip term.csv upload.csv gradebook.csv feedback.zip submissions.zip grades out/a.txt
    marking/02-bpe-marker-1.html 02-bpe-marker-1.csv downloads/kim_1_2_bpe.ipynb kim_1_2_helper.py
    submitted/kim/02-bpe/bpe.ipynb autograded/02-bpe-report.html feedback/kim/02-bpe/bpe.html
    exchange/tokencourse/inbound/kim .~lock.term.csv#""".split()  # noqa: SIM905
TRACKED = """.gitignore nbgrader_config.py environment.yml README.md book/glossary.md
    source/02-bpe/bpe.ipynb source/02-bpe/words.csv source/02-bpe/data/texts.zip
    release/02-bpe/words.csv course/lessons/02-bpe.ipynb""".split()  # noqa: SIM905


def ignored(folder, paths):
    subprocess.run(["git", "init", "-q", folder], check=True)
    command = ["git", "-C", folder, "check-ignore", "--no-index", *paths]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()


def test_a_new_course_and_an_upgraded_one(tmp_path):
    course = init(tmp_path, [BPE])
    records = [".made-from.json", "source/.released-text"]
    assert ignored(tmp_path, PRIVATE + TRACKED + records) == PRIVATE

    (tmp_path / ".gitignore").write_text("/course-secret.txt\n/source/\n!/mine.py")
    assert upgrade(course)[0] == [".gitignore"]
    assert ignored(tmp_path, [*PRIVATE, "mine.py", "source/a"]) == [*PRIVATE, "source/a"]

    (tmp_path / ".gitignore").unlink()
    upgrade(course)
    assert ignored(tmp_path, PRIVATE + TRACKED) == PRIVATE


def test_a_clone_of_this_repository(tmp_path):
    shutil.copy(ROOT / ".gitignore", tmp_path)
    assert ignored(tmp_path, PRIVATE + TRACKED) == PRIVATE


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")
def test_no_file_of_this_repository_is_ignored():
    command = ["git", "-C", ROOT, "ls-files", "--cached", "--ignored", "--exclude-standard"]
    assert subprocess.check_output(command, text=True) == ""
