"""A course that commit f3e5fae made, graded and had marked keeps its marks and totals."""

import csv

from support.courses import BPE, SANDBOXED, configure, run
from support.first_release import EarlierRelease, needs_first_release
from support.marking import WRITTEN, page_data
from tokengrader.notebooks.draft import Draft
from tokengrader_tests.lms.downloads import blackboard, write_zip

pytestmark = needs_first_release
POLICY = f"""
c.Judge.sandbox = {SANDBOXED}
c.Policy.due = {{"{BPE}": "2025-03-01 17:00 Europe/London"}}
c.Policy.late_percent = 10
"""
ADJUSTMENTS = f"student,assignment,kind,value,reason\nextended,{BPE},extension,2,Travel\n"
# merge_pair has 10 points and the marker gives 7. One day late costs 10.
TOTALS = {"absent": "0", "extended": "17", "late": "7"}


def totals(root):
    rows = csv.DictReader((root / "term.csv").read_text("utf-8-sig").splitlines())
    return {row["name"]: row["total_percent"] for row in rows}


def test_totals_stand_before_and_after_the_upgrade_and_the_regrade(tmp_path_factory):
    old = EarlierRelease(tmp_path_factory.mktemp("code"), "f3e5fae")
    old.init(root := tmp_path_factory.mktemp("course"), [BPE])
    course = configure(root, POLICY)
    (root / "roster.csv").write_text("\n".join(TOTALS))
    (root / "adjustments.csv").write_text(ADJUSTMENTS)
    work = bytes(Draft(course.master(BPE)).solve("merge_pair").write(WRITTEN, "An answer."))
    names = [blackboard(name, "2025-03-02-12-00-00") for name in ("extended", "late")]
    write_zip(root / "in.zip", dict.fromkeys(names, work))
    old.tokengrader(root, "collect", BPE, "in.zip", "--timezone", "UTC")
    old.tokengrader(root, "grade", BPE)
    old.tokengrader(root, "marks", "export", BPE, "-o", "pages")
    keys = [answer["key"] for answer in page_data(root / f"pages/{BPE}-marker-1.html")["answers"]]
    (root / "marks.csv").write_text(
        "key,question,mark,comment\n" + "".join(f"{k},q,7,\n" for k in keys)
    )
    old.tokengrader(root, "marks", "import", "marks.csv")
    old.tokengrader(root, "export", "--all", "-o", "term.csv")
    assert totals(root) == TOTALS

    def exported():
        run(root, "tokengrader", "export", "--all", "-o", "term.csv")
        assert "replaced-attempt" not in run(root, "tokengrader", "export", BPE, "-o", "one.csv")
        return totals(root)

    gradebook = (root / "gradebook.db").read_bytes()
    assert exported() == TOTALS and (root / "gradebook.db").read_bytes() == gradebook
    assert "2 already there" in run(root, "tokengrader", "marks", "import", "marks.csv")
    run(root, "tokengrader", "collect", BPE, "in.zip", "--timezone", "Europe/Paris")
    for command in (["upgrade"], ["grade", BPE]):
        run(root, "tokengrader", *command)
        assert exported() == TOTALS
    configure(root, "c.Policy.due = {}")  # the date that the old release entered goes with it
    assert exported() == TOTALS | {"late": "17"}
