"""Find the lines of nbgrader_config.py that name no setting. nbgrader would pass over them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module

from traitlets.config import Config, Configurable

from tokencourse.errors import CourseError
from tokengrader.stores.folder import CONFIG_FILE, Course, load_config

# Settings of ours whose readers may not be imported here, or are no class.
_OUR_SETTINGS = {
    "Judge": {"sandbox", "carry_marks", "enabled"},
    "Bundle": {"address", "held_back"},
}
# These define most other settings. They are slow to import, so only an unknown name loads them.
_LIBRARIES = ["nbgrader.apps", "nbgrader.server_extensions.formgrader.formgrader"]
Settings = dict[str, set[str]]  # by section


def check_names(course: Course) -> None:
    """Raise if nbgrader_config.py names a setting that does not exist, and suggest one."""
    config = load_config(course.root / CONFIG_FILE)
    if not any(_problems(course, config, _known_settings())):
        return
    for module in [*_LIBRARIES, *_modules_named_in(config)]:
        with suppress(ImportError):
            import_module(module)
    if problems := list(_problems(course, config, _known_settings())):
        raise CourseError("\n".join(problems))


def line_of(course: Course, *names: str) -> str:
    """Return the place of the last line that mentions these names, joined by dots."""
    path = course.root / CONFIG_FILE
    pattern = re.compile(rf"[^#]*\b{re.escape('.'.join(names))}\b")
    lines = path.read_text("utf-8", "replace").splitlines()
    numbers = [number for number, line in enumerate(lines, start=1) if pattern.match(line)]
    return f"Line {numbers[-1]} of {path}" if numbers else str(path)


def _problems(course: Course, config: Config, known: Settings) -> Iterator[str]:
    for section, values in config.items():
        if section not in known or not isinstance(values, Config):
            owners = [f"{name}.{section}" for name in known if section in known[name]]
            cure = _cure(section, known) if not owners else f"Did you mean c.{owners[0]}?"
            yield (
                f"{line_of(course, 'c', section)}: c.{section} is not a known group of settings. "
                f"{cure}"
            )
            continue
        for name, value in values.items():
            if isinstance(value, Config) and name not in known[section]:
                yield from _problems(course, Config({name: value}), known)
            elif name not in known[section]:
                cure = _cure(name, known[section])
                place = line_of(course, section, name)
                yield f"{place}: c.{section} has no setting {name!r}. {cure}"


def _cure(name: str, known: Collection[str]) -> str:
    by_lower = {each.lower(): each for each in known}
    if close := get_close_matches(name.lower(), by_lower, n=1):
        return f"Did you mean {by_lower[close[0]]}?"
    return "Correct the name, or remove the line."


def _known_settings() -> Settings:
    """Return the settings of every class that is loaded. A section also serves its subclasses."""
    known = {section: set(names) for section, names in _OUR_SETTINGS.items()}
    waiting: list[type[Configurable]] = [Configurable]
    while waiting:
        waiting += (each := waiting.pop()).__subclasses__()
        names = each.class_trait_names(config=True)
        for section in set(each.section_names()) - {"Configurable", "LoggingConfigurable"}:
            known.setdefault(section, set()).update(names)
    return known


def _modules_named_in(value: object) -> Iterator[str]:
    """Yield the modules of the plugins that the configuration names, which may have settings."""
    if isinstance(value, str) and re.fullmatch(r"(\w+\.)+[A-Z]\w*", value):
        yield value.rpartition(".")[0]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _modules_named_in(item)
