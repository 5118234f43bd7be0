"""Garbage is collected between keys. Left to itself, Python adds up to 130 ms to one of them."""

import gc
from asyncio import TimerHandle, get_running_loop

# Background work gets small collections, which hold up no key for long, and seldom a full one.
_THRESHOLDS = (2_000, 2, 2_000)
_AFTER_THE_REPAINT = 0.06  # seconds
_AFTER_A_PAUSE = 2.0
_SMALL_TO_FULL = 100


class GarbageSchedule:
    def __init__(self) -> None:
        self._is_started = False
        self._full: TimerHandle | None = None

    def start(self) -> None:
        gc.freeze()
        gc.set_threshold(*_THRESHOLDS)
        gc.enable()
        self._is_started = True

    def note_key_press(self) -> None:
        if self._full:
            self._full.cancel()
        if self._is_started and gc.get_threshold()[0]:
            gc.set_threshold(0)
            get_running_loop().call_later(_AFTER_THE_REPAINT, self._after_the_repaint)

    def _after_the_repaint(self) -> None:
        gc.set_threshold(*_THRESHOLDS)
        if not gc.isenabled():
            return  # a project is being unpacked
        gc.collect(1)
        if gc.get_count()[2] >= _SMALL_TO_FULL:
            self._full = get_running_loop().call_later(_AFTER_A_PAUSE, gc.collect)
