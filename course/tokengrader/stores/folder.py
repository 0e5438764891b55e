"""A course folder, as nbgrader's configuration describes it."""

import copy
import logging
import os
import shutil
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname
from zoneinfo import ZoneInfo

from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.engine import URL, make_url
from traitlets import Int, TraitError
from traitlets.config.loader import Config, PyFileConfigLoader

from tokencourse.errors import CourseError
from tokengrader.exercises.secret import CONFIG_FILE
from tokengrader.judge.limits import Limits
from tokengrader.notebooks.master import Master, read_master

__all__ = ["CONFIG_FILE", "QUIET", "Course", "load_config"]

# nbgrader narrates every step. The commands report what matters themselves.
QUIET = logging.Logger("tokengrader", logging.CRITICAL + 1)
# `upgrade` keeps the first of these while it writes. An earlier version may have left the second.
UPGRADE_MARKERS = (".upgrade-unfinished", ".upgrade-undo.json")


@dataclass(frozen=True)
class Course:
    """A course folder: its settings, its paths, its masters and its gradebook."""

    config: Config

    @classmethod
    def open(cls, root: Path, *, upgrading: bool = False) -> "Course":
        """Read and check the configuration of the course in `root`.

        A course whose upgrade has not finished is refused, unless `upgrading` is set.
        """
        root = root.resolve()
        if not (root / CONFIG_FILE).is_file():
            raise CourseError(
                f"{root} is not a course folder: it has no {CONFIG_FILE}. Change to your course "
                "folder, or make one with `tokengrader init DIR`."
            )
        if not upgrading and any((root / name).exists() for name in UPGRADE_MARKERS):
            raise CourseError(
                f"An upgrade of {root} has not finished. Run `tokengrader upgrade` there to finish "
                "it. Your edits stay."
            )
        config = Config({"CourseDirectory": {"root": str(root)}})
        for folder in [*map(Path, reversed(jupyter_config_path())), root]:
            config.merge(load_config(folder / CONFIG_FILE))
        _check_limits(config, root / CONFIG_FILE)
        for name, value in config.get("Judge", {}).items():
            if not isinstance(value, bool):
                raise CourseError(f"Set c.Judge.{name} to True or False in {root / CONFIG_FILE}.")
        return cls._with_gradebook_url(config)

    @classmethod
    def of(cls, converter: Any) -> "Course":
        """Return the course that one of nbgrader's converters works on, with its settings."""
        config = copy.deepcopy(converter.config)
        config.CourseDirectory.merge(Config(converter.coursedir.trait_values(config=True)))
        return cls(config)

    @classmethod
    def _with_gradebook_url(cls, config: Config) -> "Course":
        if "db_url" not in config.CourseDirectory:
            # As a URI, the path may hold ? and %. Several processes write, and so must wait.
            file = Path(CourseDirectory(config=config).root, "gradebook.db").as_uri()
            url = URL.create("sqlite", database=file, query={"uri": "true", "timeout": "60"})
            config.CourseDirectory.db_url = url.render_as_string()
        return cls(config)

    def __getstate__(self) -> dict[str, Config]:
        return {"config": self.config}

    def directory(self, **settings: str) -> CourseDirectory:
        """Return nbgrader's `CourseDirectory` for this course, with any settings replaced."""
        return CourseDirectory(config=self.config, **settings)

    @cached_property
    def _directory(self) -> CourseDirectory:
        return self.directory()

    @property
    def root(self) -> Path:
        return Path(self._directory.root)

    @property
    def inbound(self) -> Path:
        """Where nbgrader's exchange keeps every attempt that was handed in through it."""
        exchange = self.config.Exchange.get("root", "/usr/local/share/nbgrader/exchange")
        return Path(exchange, self._directory.course_id, "inbound")

    @property
    def exchange_zone(self) -> tzinfo | None:
        """The zone in which nbgrader's exchange writes its timestamps, if one is set."""
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(self.config.Exchange.get("timezone", ""))
        return None

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """Return the folder of an assignment at one step, for one student if the step has them.

        `step` is source, release, submitted, autograded or feedback. An assignment of "." gives the
        step's own folder.
        """
        step_folder = getattr(self._directory, f"{step}_directory")
        return Path(self._directory.format_path(step_folder, student, assignment))

    def assignments(self) -> list[str]:
        """Return the names of the folders in source/ that hold a notebook, sorted."""
        masters = self.path("source", ".").glob("[!.]*/*.ipynb")
        return sorted({path.parent.name for path in masters})

    def master(self, assignment: str) -> Master:
        """Return an assignment's master notebook. An unknown name raises `CourseError`."""
        if assignment not in self.assignments():
            known = ", ".join(self.assignments()) or "none"
            raise CourseError(f"There is no assignment {assignment!r}. The course has: {known}.")
        return read_master(self.path("source", assignment))

    def students(self, assignment: str) -> list[str]:
        """Return the student id of each submission of this assignment."""
        return self.students_by_assignment().get(assignment, [])

    def students_by_assignment(self) -> dict[str, list[str]]:
        """Return, for each assignment, the student ids that have a folder of it in submitted/."""
        found: dict[str, list[str]] = {name: [] for name in self.assignments()}
        folders = filter(Path.is_dir, self.path("submitted", ".").glob("[!.]*"))
        for folder in sorted(folders, key=lambda folder: folder.name):
            for entry in os.scandir(folder):
                if entry.name in found and (entry.is_symlink() or entry.is_dir()):
                    found[entry.name].append(folder.name)
        return found

    def unfinished_collection(self, assignment: str) -> Path:
        """Return the path of a file that exists while part of a class may be missing."""
        return self.path("submitted", ".") / f".{assignment}.collecting"

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Keep other commands from changing an assignment's submissions or grades.

        The lock ends with its process, so a killed command leaves none behind.
        """
        try:
            held = FileLock(self.path("autograded", ".") / f".{name}.lock").acquire(timeout=1)
        except Timeout:
            raise CourseError(
                "Another command is running in this course folder. Wait for it to end, and try "
                "again."
            ) from None
        with held:
            yield

    def has_graded_work(self, assignment: str = "*") -> bool:
        """Tell whether autograded/ has a notebook of this assignment, or by default of any."""
        return any(self.path("autograded", ".").glob(f"[!.]*/{assignment}/*.ipynb"))

    def lost_gradebook(self, problem: str) -> CourseError:
        """Return the error for a gradebook that has lost its grades. `problem` says how."""
        return CourseError(
            f"{self._gradebook_file or 'The gradebook'} {problem}, although work has been graded "
            "here. It is the only place with manual marks and comments: restore it from your "
            f"backup. To start again without them, move {self.path('autograded', '.')} away."
        )

    @property
    def _gradebook_file(self) -> Path | None:
        url = make_url(self._directory.db_url)
        if url.get_backend_name() != "sqlite" or not url.database:
            return None
        is_uri = "uri" in url.query
        return self.root / (url2pathname(urlsplit(url.database).path) if is_uri else url.database)

    def has_gradebook(self) -> bool:
        """Tell whether the gradebook exists. Raise if it is missing although work was graded."""
        is_there = not self._gradebook_file or self._gradebook_file.exists()
        if not is_there and self.has_graded_work():
            raise self.lost_gradebook("is missing")
        return is_there

    def gradebook(self) -> Gradebook:
        """Open the gradebook for writing, and make it if need be."""
        self.has_gradebook()
        # To create a gradebook nbgrader runs `alembic`, also where no environment is activated.
        if not shutil.which("alembic"):
            os.environ["PATH"] = os.pathsep.join(
                [*os.get_exec_path(), sysconfig.get_path("scripts")]
            )
        directory = self.directory()
        return Gradebook(directory.db_url, directory.course_id)


def _check_limits(config: Config, path: Path) -> None:
    for name, value in config.get("Limits", {}).items():
        try:
            Limits(config=Config({"Limits": {name: value}}))
        except TraitError:
            setting = getattr(Limits, name)
            kind = "a whole number" if isinstance(setting, Int) else "a number"
            raise CourseError(
                f"c.Limits.{name} cannot be {value!r}. In {path}, set it to {kind} that is at "
                f"least {setting.min:g}."
            ) from None


def load_config(path: Path) -> Config:
    """Run one configuration file, and return its settings. A missing file has none."""
    if not path.is_file():
        return Config()
    try:
        return PyFileConfigLoader(path.name, str(path.parent)).load_config()
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f", in line {lines[-1]}" if lines else ""  # a SyntaxError names its own line
        raise CourseError(
            f"{path} does not load ({type(error).__name__}: {error}{where}). Correct that line. "
            "Until then, do not use `nbgrader autograde` either: it would skip the sandbox."
        ) from error
