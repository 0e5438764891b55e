"""Time `export --all` and `report` on 2,500 students, beside the code of commit f3e5fae.

    python benchmarks/results.py [STUDENTS]

That commit grades a few submissions of 02-bpe, which are then copied for the rest of the class.
Both versions read the same folder. Exits with 1 if today's code takes more than half the time or
more than 500 MB, or if the totals differ. It needs git, and takes about five minutes.
"""

import compileall
import csv
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.solved import tests_of
from tokengrader.stores.fingerprint import digest, submission_hashes
from tokengrader.stores.folder import CONFIG_FILE, Course

ROOT, PEER, ASSIGNMENT = Path(__file__).parents[1], "f3e5fae", "02-bpe"
KINDS, MAX_SHARE, MAX_MB = 10, 0.5, 500
COMMANDS = {
    "export --all": ["export", "--all", "-o", "term.csv"],
    "report": ["report", ASSIGNMENT],
}
POLICY = f"""
c.Policy.due = {{"{ASSIGNMENT}": "2025-03-01 17:00 UTC"}}
c.Policy.late_percent = 10
c.Policy.free_days = 1
"""
PLACEHOLDER = "THE WRITTEN ANSWER"


class Run(NamedTuple):
    seconds: float
    megabytes: float


def python(code: Path, folder: Path, *arguments: str) -> Run:
    variables = os.environ | {"PYTHONPATH": str(code / "course")}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=variables, **quiet)
    peak = 0
    while process.poll() is None:
        # A page that forked processes share is counted once.
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            family = [root := psutil.Process(process.pid), *root.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
            process.wait(0.25)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed in {folder}, with the code in {code}.")
    return Run(time.perf_counter() - start, peak / 1e6)


def grade_some(peer: Path, root: Path) -> Course:
    """Every second one has a known mistake."""
    imports = "import pathlib, tokengrader.course.template as template"
    python(peer, root, "-c", f"{imports}; template.init(pathlib.Path.cwd(), [{ASSIGNMENT!r}])")
    with (root / CONFIG_FILE).open("a") as config:
        config.write(POLICY)
    course = Course.open(root)
    master = course.master(ASSIGNMENT)
    mistakes = [(name, found.exercise.mistakes[0]) for name, found in tests_of(master).items()]
    for number in range(KINDS):
        draft = Draft(master).solve().write("written-evidence", PLACEHOLDER)
        folder = course.path("submitted", ASSIGNMENT, f"s{number}")
        folder.mkdir(parents=True)
        content = bytes(draft.paste(*mistakes[number // 2]) if number % 2 else draft)
        (folder / master.path.name).write_bytes(content)
        (folder / "timestamp.txt").write_text(f"2025-03-0{1 + number // 3} 12:00:00 UTC")
    python(peer, root, "-m", "tokengrader.cli", "grade", ASSIGNMENT)
    return course


def copy_rows(db: sqlite3.Connection, table: str, where: dict[str, str], **new: str) -> None:
    [(column, value)] = where.items()
    for row in db.execute(f"SELECT * FROM {table} WHERE {column} = ?", [value]).fetchall():
        fresh = {"id": uuid.uuid4().hex} if "id" in dict(row) else {}
        values = list((dict(row) | fresh | new).values())
        db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)


def copy_student(course: Course, db: sqlite3.Connection, old: str, new: str, text: str) -> None:
    """The copy has a written answer of its own, with the hashes that go with it."""
    for step in ("submitted", "autograded"):
        shutil.copytree(course.path(step, ASSIGNMENT, old), course.path(step, ASSIGNMENT, new))
        path = course.path(step, ASSIGNMENT, new) / "bpe.ipynb"
        path.chmod(0o644)
        path.write_text(path.read_text("utf-8").replace(PLACEHOLDER, text), "utf-8")
    files_hash = submission_hashes(course.path("submitted", ASSIGNMENT, new))[1]
    record = json.loads((record_file := path.with_name("grading.json")).read_bytes())
    old_hash, record["fingerprint"]["submission"] = record["fingerprint"]["submission"], files_hash
    record_file.chmod(0o644)
    record_file.write_text(json.dumps(record | {"notebook": digest(path.read_text("utf-8"))}))

    query = "SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a"
    query += " ON n.assignment_id = a.id WHERE a.student_id = ?"
    [[source]], submission, notebook = db.execute(query, [old]), uuid.uuid4().hex, uuid.uuid4().hex
    copy_rows(db, "student", {"id": old}, id=new)
    copy_rows(db, "submitted_assignment", {"student_id": old}, id=submission, student_id=new)
    copy_rows(db, "submitted_notebook", {"id": source}, id=notebook, assignment_id=submission)
    for table in ("grade", "comment", "tokengrader_history"):
        copy_rows(db, table, {"notebook_id": source}, notebook_id=notebook)
    update = "UPDATE tokengrader_history SET content = replace(content, ?, ?) WHERE notebook_id = ?"
    db.execute(update, [old_hash, files_hash, notebook])


def fill_class(course: Course, size: int) -> None:
    rng, master = random.Random(0), course.master(ASSIGNMENT)
    words = [
        word for cell in master.released.cells for word in cell.source.split() if word.isalpha()
    ]
    with sqlite3.connect(course.root / "gradebook.db") as db:
        db.row_factory = sqlite3.Row
        db.execute(
            "UPDATE grade SET manual_score = 8, needs_manual_grade = 0 WHERE auto_score IS NULL"
        )
        for table in ("grade", "comment"):
            db.execute(f"CREATE INDEX copying_{table} ON {table} (notebook_id)")
        for number in range(KINDS, size):
            text = " ".join(rng.choices(words, k=120))
            copy_student(course, db, f"s{number % KINDS}", f"s{number}", text)
        for table in ("grade", "comment"):
            db.execute(f"DROP INDEX copying_{table}")
    roster = ["Name,Login", *(f"student {number},s{number}" for number in range(size))]
    (course.root / "roster.csv").write_text("\n".join(roster))
    lines = [f"s{number},{ASSIGNMENT},extension,1,Travel" for number in range(0, size, 23)]
    header = "student,assignment,kind,value,reason"
    (course.root / "adjustments.csv").write_text("\n".join([header, *lines]))


def totals(root: Path) -> dict[str, str]:
    rows = csv.DictReader((root / "term.csv").read_text("utf-8-sig").splitlines())
    return {row["student"]: row["total_percent"] for row in rows}


def main(size: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        peer, root = Path(scratch, "peer"), Path(scratch, "course")
        peer.mkdir()
        root.mkdir()
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", PEER])
        subprocess.run(["tar", "-xC", peer], input=archive, check=True)
        for code in (peer, ROOT):
            compileall.compile_dir(code / "course", quiet=2)
        fill_class(grade_some(peer, root), size)
        runs, found = {}, {}
        for code in (peer, ROOT):
            shutil.rmtree(root / "feedback")  # so that each version writes every page
            for name, command in COMMANDS.items():
                runs[name, code] = python(code, root, "-m", "tokengrader.cli", *command)
            found[code] = totals(root)
    is_met = found[peer] == found[ROOT] and all(found[ROOT].values())
    print(f"{size} students. The totals {'agree' if is_met else 'DIFFER'}.")
    for name in COMMANDS:
        old, new = runs[name, peer], runs[name, ROOT]
        share = new.seconds / old.seconds
        print(
            f"{name}: {new.seconds:.1f} s and {new.megabytes:.0f} MB, against {old.seconds:.1f} s "
            f"and {old.megabytes:.0f} MB: {share:.2f} of the time"
        )
        is_met = is_met and share <= MAX_SHARE and new.megabytes <= MAX_MB
    return is_met


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 2500) else 1)
