"""When background work steps aside for keys. The clock is the test's own."""

import pytest

from incmap_tui.explorer.background import tasks
from incmap_tui.model import progress


class Clock:
    def __init__(self):
        self.now, self._events = 0.0, []
        self.busy_until = 0.0

    def process_time(self):
        return min(self.now, self.busy_until)

    def monotonic(self):
        return self.now

    def at(self, moment, event):
        self._events.append((moment, event))

    def sleep(self, seconds):
        self.now += seconds
        while self._events and self._events[0][0] <= self.now:
            self._events.pop(0)[1]()


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(tasks, "time", clock)
    monkeypatch.setattr(progress, "monotonic", clock.monotonic)
    return clock


@pytest.mark.parametrize(("busy_until", "goes_on_at"), [(0.01, 0.04), (0.25, 0.28), (9, 0.41)])
def test_work_waits_until_the_screen_is_done_with_a_key(clock, busy_until, goes_on_at):
    pacer = tasks.Pacer()
    pacer.note_key()
    clock.at(0.01, pacer.note_repaint)
    clock.busy_until = busy_until
    pacer.wait_for_keys()
    assert clock.now == pytest.approx(goes_on_at, abs=0.025)


def test_work_waits_only_once_for_each_key(clock):
    pacer = tasks.Pacer()
    pacer.note_key()
    pacer.wait_for_keys()
    went_on_at, clock.busy_until = clock.now, 9
    pacer.wait_for_keys()
    assert clock.now == went_on_at < 0.15


def test_work_goes_on_as_soon_as_an_update_is_painted(clock):
    pacer = tasks.Pacer()
    pacer.expect_repaint()
    clock.at(0.01, pacer.note_repaint)
    pacer.wait_for_keys()
    assert clock.now == pytest.approx(0.01)


def test_the_cursor_rests_a_moment_after_the_last_key(clock):
    pacer = tasks.Pacer()
    assert pacer.time_until_rest == 0
    pacer.note_key()
    clock.sleep(0.1)
    assert pacer.time_until_rest == pytest.approx(0.2)


def test_a_gap_is_at_once_when_no_key_has_come(clock):
    tasks.Pacer().wait_for_gap()
    assert clock.now == 0


@pytest.mark.parametrize(("next_key", "gap_at"), [(0.2, 0.33), (5, 0.4)])
def test_a_gap_is_after_the_next_key_or_when_the_keys_stop(clock, next_key, gap_at):
    pacer = tasks.Pacer()
    pacer.note_key()
    clock.at(next_key, pacer.note_key)
    pacer.wait_for_gap()
    assert clock.now == pytest.approx(gap_at, abs=0.025)


def test_work_can_pause_at_its_start_and_after_each_slow_item(clock):
    reported = []
    seconds_for_each = [0, 0, 0, 0.01, 0, 0.01, 0.01, 0]
    for seconds in progress.with_progress(seconds_for_each, "", lambda *r: reported.append(r[1])):
        clock.sleep(seconds)
    assert reported == [0, 4, 6, 7]
