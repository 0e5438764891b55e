"""Clean environments to install into."""

import subprocess
import sys
import venv


def new_environment(folder):
    """Return the folder of its programs. It holds only the newest pip.

    The pip that comes with Python 3.11 takes half a minute to find that all the course's
    libraries are already installed.
    """
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "pip"], check=True)
    return folder / "bin"
