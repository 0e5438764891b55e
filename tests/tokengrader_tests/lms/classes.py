"""A small class, collected and graded for real."""

from contextlib import chdir

from support.courses import BPE
from tokengrader.collecting.collect import collect
from tokengrader.course.release import register
from tokengrader.grading import job
from tokengrader_tests.lms.downloads import write_zip


def collect_and_grade(course, files, zone=None, groups=None):
    """In this process: a pool would take longer to start than these few take to grade."""
    download = {name: bytes(content) for name, content in files.items()}
    source = write_zip(course.root / "download.zip", download)
    placed = collect(course, BPE, source, zone, class_list=groups).placed
    with chdir(course.root):
        register(course, course.master(BPE))
        for each in placed:
            job.autograde(course, BPE, each.student)


def mark(course, student, points):
    """As the Formgrader does."""
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade("written-evidence", "bpe", BPE, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.db.commit()
