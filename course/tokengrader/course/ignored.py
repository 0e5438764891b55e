"""A course folder's .gitignore, which keeps grades, names and the secret out of git."""

from codecs import BOM_UTF8

TITLE = b"# Written by tokengrader: git tracks only the course itself."
# Exports and downloads can have any name, so this lists what is safe, and not what is private.
RULES = b"""
# Any other file here may hold grades, names or the secret. To track one of your own, add a line
# such as !/syllabus.md below.
/*
!/.github/
!/.gitignore
!/.made-from.json
!/LICENSE
!/README.md
!/book/
!/course/
!/environment.yml
!/nbgrader_config.py
!/questions/
!/release/
!/source/
.ipynb_checkpoints/
__pycache__/

"""


def with_our_rules(gitignore: bytes) -> bytes:
    """Return the file with our rules at its top, so that the instructor's own lines win."""
    if TITLE in gitignore:
        return gitignore
    return TITLE + RULES + gitignore.removeprefix(BOM_UTF8)
