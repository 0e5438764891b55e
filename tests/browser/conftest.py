from pathlib import Path

import pytest

from support.browser import chromium, static_host
from support.chapters import ROOT
from support.courses import run
from support.firefox import start_firefox

FAULTS = Path(__file__).with_name("faults.js").read_text()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Built once: the tests that use it are all in the xdist group "book"."""
    folder = tmp_path_factory.mktemp("host") / "course"
    printed = run(ROOT, "tokengrader", "site", "-o", folder)
    assert "WARNING" not in printed and "ERROR" not in printed, printed
    return folder


@pytest.fixture(scope="session")
def host(site):
    """The address of a plain static host, on which the site is at /course/."""
    with static_host(site.parent) as address:
        yield address


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    with start_firefox(tmp_path_factory.mktemp("firefox")) as firefox:
        yield firefox


@pytest.fixture(scope="session")
def faults():
    """What the named checks of faults.js find wrong with a page."""

    def find(page, *checks):
        return page.evaluate(f"names => names.flatMap(name => ({FAULTS})[name]())", list(checks))

    return find
