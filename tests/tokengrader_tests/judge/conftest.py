import pytest

from tokengrader.judge import sandbox


@pytest.fixture
def force(monkeypatch):
    def choose(name):
        monkeypatch.setenv(sandbox.SETTING, name)
        sandbox._choose.cache_clear()

    yield choose
    sandbox._choose.cache_clear()
