"""The sample class as Moodle would hand it over, and the instructor's rules for it."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tokengrader.demo.samples import ASSIGNMENT, GROUP
from tokengrader.sheets.writing import csv_text
from tokengrader.stores.folder import CONFIG_FILE, Course

MEMBERS = ["member-late", "member-with-extension", "member-excused"]
POLICY = "\nc.Policy.late_percent = 10\n"
ADJUSTMENTS = f"""\
student,assignment,kind,value,reason
member-with-extension,{ASSIGNMENT},extension,2,Illness
member-excused,{ASSIGNMENT},excused,,Joined in week 3
"""


def add_policy(root: Path) -> Course:
    """Add a late penalty and two adjustments to a course, and return the course."""
    with (root / CONFIG_FILE).open("a") as config:
        config.write(POLICY)
    (root / "adjustments.csv").write_text(ADJUSTMENTS)
    return Course.open(root)


def write_download(path: Path, notebooks: dict[str, bytes], numbers: dict[str, int]) -> Path:
    """Write the notebooks as a zip with Moodle's names. `numbers` has each sender's number."""
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in notebooks.items():
            archive.writestr(f"{name}_{numbers[name]}_assignsubmission_file/bpe.ipynb", content)
    return path


def write_worksheet(path: Path, numbers: dict[str, int]) -> Path:
    """Write Moodle's grading worksheet for the sample class, in which the group is late."""
    on_time, late = "Submitted for grading", "Submitted for grading - 1 day 3 hours late"
    people = [(number, name, on_time, "") for name, number in numbers.items() if name != GROUP]
    people += [(number, name, late, GROUP) for number, name in enumerate(MEMBERS, start=201)]
    rows = [["Identifier", "Full name", "Username", "Status", "Group", "Grade", "Maximum grade"]]
    for number, name, status, group in people:
        rows.append([f"Participant {number}", name, name, status, group, "", "100"])
    path.write_bytes(csv_text(rows).encode())
    return path
