"""Windows counts processor time in ticks of 15.6 ms. These tests use a made-up clock like it."""

import math
import time

import nbformat
import pytest

from support.chapters import ROOT
from tokencourse.checks import Case, speed

TICK = 1 / 64


class Clock:
    """Time passes only when a test says so."""

    def __init__(self):
        self.now = 0.0

    def work(self, seconds):
        self.now += seconds

    def processor_time(self):
        return math.floor(self.now / TICK) * TICK


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(time, "process_time", clock.processor_time)
    monkeypatch.setattr(time, "perf_counter", lambda: clock.now)
    return clock


def is_called_slow(clock, seconds_on_large, power):
    def answer(words):
        clock.work(seconds_on_large * (len(words) / speed.LARGE) ** power)

    return bool(speed.slow_growth(lambda case: case.run(answer), [Case((["a", "b"],))]))


@pytest.mark.parametrize("seconds", [0.001, 0.033, 0.045, 0.06, 0.1, 0.13, 0.24, 1])
def test_linear_work_is_never_called_slow(clock, seconds):
    for part_of_a_tick in (0, 0.3, 0.6, 0.9):
        clock.now = part_of_a_tick * TICK
        assert not is_called_slow(clock, seconds, power=1)


@pytest.mark.parametrize("seconds", [0.1, 2])
def test_quadratic_work_is_still_called_slow(clock, seconds):
    assert is_called_slow(clock, seconds, power=2)


def cell_source(path, cell_id):
    [cell] = [cell for cell in nbformat.read(ROOT / path, 4).cells if cell.id == cell_id]
    return cell.source


def test_the_race_of_chapter_3_measures_a_trainer_that_ends_within_a_tick(clock, capsys):
    def trainer(seconds):
        return lambda sample, num_merges: clock.work(seconds) or []

    names = {"train_bytes": trainer(0.2), "train_fast": trainer(0.002), "CL100K_PATTERN": ""}
    names |= dict.fromkeys(["Counter", "pre_split", "english_text"], lambda *arguments: None)
    exec(cell_source("source/03-byte-level/byte_level.ipynb", "race"), names)
    assert "Speed-up: 100 times" in capsys.readouterr().out
