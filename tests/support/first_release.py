"""An earlier release's own code, taken from git, to make courses as its users did."""

import os
import shutil
import subprocess
import sys

from support.chapters import ROOT
from support.courses import ENVIRONMENT, needs

COMMIT = "8399a41"


def _git(*arguments):
    return subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True)


needs_first_release = needs(
    shutil.which("git") and _git("cat-file", "-e", COMMIT).returncode == 0,
    "needs git, and a clone with its history",
)


class EarlierRelease:
    def __init__(self, folder, commit=COMMIT):
        self.folder = folder
        subprocess.run(["tar", "-xC", folder], input=_git("archive", commit).stdout, check=True)

    def python(self, cwd, *arguments):
        path = os.pathsep.join([str(self.folder / "course"), ENVIRONMENT["PYTHONPATH"]])
        # Compile its code only once, for all its commands and their workers.
        environment = ENVIRONMENT | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
        result = subprocess.run(
            [sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def tokengrader(self, cwd, *arguments):
        return self.python(cwd, "-m", "tokengrader.cli", *arguments)

    def init(self, folder, assignments):
        code = "import pathlib, tokengrader.course.template as t\n"
        self.python(folder, "-c", f"{code}t.init(pathlib.Path.cwd(), {assignments!r})")
