"""Put the notebooks into a wheel for `tokengrader init`, and escape an editable install's path."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TEMPLATE = [
    "source",
    "book",
    "docs",
    "course/lessons",
    "autograded/README.md",
    "nbgrader_config.py",
    "environment.yml",
    "LICENSE",
]


class CourseTemplate(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout itself; a copy would only go stale.
        if version != "editable":
            found = Path(self.root).glob("release/*/practice.json")
            practice = sorted(path.relative_to(self.root).as_posix() for path in found)
            build_data["force_include"] |= {
                path: f"tokengrader/template/{path}" for path in [*TEMPLATE, *practice]
            }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version == "editable":
            editable = runpy.run_path(str(Path(self.root, "course/tokencourse/editable.py")))
            editable["escape_paths"](artifact_path)
