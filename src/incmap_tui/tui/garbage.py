"""Garbage is collected between keys. Left to itself, Python adds up to 130 ms to one of them."""

import gc
from asyncio import TimerHandle, get_running_loop

_OBJECTS_A_COLLECTION = 50_000  # more than any one key makes
_AFTER_THE_REPAINT = 0.06  # seconds
_AFTER_A_PAUSE = 2.0
_SMALL_TO_FULL = 50


class GarbageSchedule:
    def __init__(self) -> None:
        self._is_started = False
        self._next: TimerHandle | None = None

    def start(self) -> None:
        gc.freeze()
        gc.set_threshold(_OBJECTS_A_COLLECTION, 4, _SMALL_TO_FULL)
        gc.enable()
        self._is_started = True

    def note_key_press(self) -> None:
        if self._next:
            self._next.cancel()
        if self._is_started:
            self._next = get_running_loop().call_later(_AFTER_THE_REPAINT, self._collect_young)

    def _collect_young(self) -> None:
        gc.collect(1)
        if gc.get_count()[2] >= _SMALL_TO_FULL:
            self._next = get_running_loop().call_later(_AFTER_A_PAUSE, gc.collect)
