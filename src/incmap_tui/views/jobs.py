"""Figures worked out off the screen's thread.

A frame asks for what it needs. Quick work is waited for, so it never flickers; slow work shows
as pending, gives way to key presses, and is cancelled once no frame asks for it.
"""

import threading
import time
from collections.abc import Callable, Hashable
from math import inf
from typing import Any, TypeVar

from incmap_tui.model.progress import Progress

T = TypeVar("T")

_QUICK = 0.0015  # seconds that one frame waits for ordinary work
_YIELD_TO_KEY = 0.03
_PROGRESS_INTERVAL = 0.25
_RESULTS_KEPT = 96


class Pending(Exception):
    """The figure is not known yet."""


class _Cancelled(Exception):
    pass


class _Job:
    def __init__(self, deadline: float) -> None:
        self.deadline = deadline  # until then the frame waits for it
        self.let_go = threading.Event()
        self.done = False
        self.result: Any = None
        self.error: Exception | None = None
        self.cancelled = False
        self.progress = ("", 0, 0)


class Jobs:
    def __init__(self, *, blocking: bool = False) -> None:
        """`blocking` waits for everything, for screenshots and plain text."""
        self.on_change: Callable[[], None] = lambda: None
        # Rises whenever a figure is missing, so callers can tell what to cache.
        self.pending_asks = 0
        self._blocking = blocking
        self._recent: dict[Hashable, _Job] = {}
        self._lasting: dict[Hashable, _Job] = {}
        self._running: dict[Hashable, _Job] = {}
        self._asked: set[Hashable] = set()
        self._patience = _QUICK
        self._quiet_until = self._next_report = 0.0

    def need(
        self,
        key: Hashable,
        work: Callable[[Progress], T],
        *,
        wait: float = 0,
        lasting: bool = False,
    ) -> T:
        """The result, or `Pending`. An error in the work is raised here."""
        store = self._lasting if lasting else self._recent
        job = store.pop(key, None) or self._running.get(key) or self._start(key, work, wait)
        if not job.done:
            self._asked.add(key)
            raise self.pending()
        self._running.pop(key, None)
        store[key] = job
        if len(self._recent) > _RESULTS_KEPT:
            del self._recent[next(iter(self._recent))]
        if job.error:
            raise job.error
        result: T = job.result
        return result

    def pending(self) -> Pending:
        self.pending_asks += 1
        return Pending()

    def _start(self, key: Hashable, work: Callable[[Progress], object], wait: float) -> _Job:
        started = time.monotonic()
        budget = inf if self._blocking else max(wait, self._patience)
        job = self._running[key] = _Job(started + budget)
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        if budget:
            job.let_go.wait(None if self._blocking else budget + _QUICK)
        job.let_go.set()
        if not wait:
            self._patience = max(self._patience - (time.monotonic() - started), 0)
        return job

    def _run(self, job: _Job, work: Callable[[Progress], object]) -> None:
        def progress(step: str, done: int, total: int) -> None:
            job.progress = step, done, total
            if time.monotonic() < job.deadline:
                return
            # Stepping aside here is quicker than having the frame time out and take the GIL.
            job.let_go.set()
            while not job.cancelled and time.monotonic() < self._quiet_until:
                time.sleep(_YIELD_TO_KEY / 3)
            if job.cancelled:
                raise _Cancelled
            if time.monotonic() > max(self._next_report, job.deadline + _PROGRESS_INTERVAL):
                self._next_report = time.monotonic() + _PROGRESS_INTERVAL
                self.on_change()

        try:
            progress("", 0, 0)
            job.result = work(progress)
        except _Cancelled:
            return
        except Exception as error:  # raised again in the frame that asks
            job.error = error
        job.done = True
        was_waited_for = not job.let_go.is_set()
        job.let_go.set()
        if not was_waited_for:
            self.on_change()

    def give_way(self) -> None:
        """Background work pauses for a moment, so that the screen answers first."""
        self._quiet_until = time.monotonic() + _YIELD_TO_KEY
        self._patience = _QUICK

    def let_keys_pass(self, step: str, done: int, total: int) -> None:
        """A `Progress` for other threads' work."""
        while time.monotonic() < self._quiet_until:
            time.sleep(_YIELD_TO_KEY / 3)

    def end_frame(self) -> None:
        for key in self._running.keys() - self._asked:
            self._running.pop(key).cancelled = True
        self._asked.clear()
        self._patience = _QUICK

    def clear(self) -> None:
        self._asked.clear()
        self.end_frame()
        self._recent.clear()
        self._lasting.clear()

    @property
    def progress(self) -> tuple[str, int, int] | None:
        """Of the oldest work that knows how far it has to go."""
        return next((job.progress for job in self._running.values() if job.progress[2]), None)
