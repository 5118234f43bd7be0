"""Queries answered off the screen's thread.

A project-wide query belongs to the project. It runs on while the user goes elsewhere, until it is
done, cancelled or made stale. Any other belongs to the view, and is stale once no pane wants it.
Quick work is waited for, so that it never flickers; slow work gives way to key presses.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from math import inf
from typing import Any

from incmap_tui.model.progress import ProgressReport
from incmap_tui.queries.scope import QueryCall, Scope

_QUICK = 0.0015  # seconds that one update waits for ordinary work
_LONGEST_REPAINT = 0.1  # work goes on after this, if nothing was painted
_BUSY_SAMPLE = 0.025  # longer than Textual waits between two repaints
_BUSY_SHARE = 0.1  # of one core
_LONGEST_ANSWER = 0.4  # whatever is busy this long after a key is something else
_KEYS_STOPPED = 0.4
_REST = 0.3  # longer than between the keys of someone who steps through a list
_POLL = 0.01
_PROGRESS_INTERVAL = 0.25
_VIEW_RESULTS_KEPT = 96


class Pending(Exception):
    """The answer is not known yet."""


class _Cancelled(BaseException):
    """Not an `Exception`, so that no query catches it."""


def _is_process_busy() -> bool:
    """Sleeps for a moment, and tells whether other threads used the CPU meanwhile."""
    cpu_time_before = time.process_time()
    time.sleep(_BUSY_SAMPLE)
    return time.process_time() - cpu_time_before >= _BUSY_SAMPLE * _BUSY_SHARE


class Pacer:
    """Shared by all background work, so that it can pause for keys."""

    def __init__(self, *, blocking: bool = False) -> None:
        """`blocking` waits for every answer, for tests and screenshots."""
        self.blocking = blocking
        self.on_change: Callable[[], None] = lambda: None  # called from any thread
        self._paused_until = 0.0
        self._last_key_time = -inf
        self._answered_key_time = -inf  # when the last key that has been answered was pressed

    def note_key(self) -> None:
        self._last_key_time = time.monotonic()
        self.expect_repaint()

    def expect_repaint(self) -> None:
        self._paused_until = time.monotonic() + _LONGEST_REPAINT

    def note_repaint(self) -> None:
        self._paused_until = 0.0

    def wait_for_keys(self, step: str = "", done: int = 0, total: int = 0) -> None:
        """A `Progress` that pauses while the screen answers a key, or shows an update."""
        while self._is_repaint_due() or self._has_unanswered_key():
            key_time = self._last_key_time  # another key may come during the wait
            if self._is_repaint_due():
                time.sleep(_POLL)
            elif not _is_process_busy():
                # A key can take several repaints, so only an idle process shows that it is done.
                self._answered_key_time = key_time

    def _is_repaint_due(self) -> bool:
        return time.monotonic() < self._paused_until

    def _has_unanswered_key(self) -> bool:
        if self._answered_key_time == self._last_key_time:
            return False
        return time.monotonic() <= self._last_key_time + _LONGEST_ANSWER

    @property
    def time_until_rest(self) -> float:
        """The seconds that must pass with no key before the cursor counts as resting."""
        return max(self._last_key_time + _REST - time.monotonic(), 0)

    def wait_for_gap(self) -> None:
        """Until the keys stop, or one has just been answered, when the next is furthest off."""
        key_time = self._last_key_time
        while self._last_key_time == key_time and time.monotonic() < key_time + _KEYS_STOPPED:
            time.sleep(_POLL)
        self.wait_for_keys()


class _Task:
    def __init__(self, deadline: float, *, may_pause: bool) -> None:
        self.deadline = deadline  # until then the screen waits for it
        self.may_pause = may_pause
        self.released = threading.Event()  # the screen no longer waits
        self.finished = threading.Event()
        self.result: Any = None
        self.error: Exception | None = None
        self.cancelled = False
        self.progress = ProgressReport("", 0, 0)


class _TaskScope(Scope):
    """Gives the project-wide queries that a task asks tasks of their own, so all can share them."""

    def __init__(self, base: Scope, tasks: Tasks, task: _Task) -> None:
        super().__init__(base.project, base.settings, self._report, base.graph)
        self._tasks, self._task = tasks, task

    def _report(self, step: str, done: int, total: int) -> None:
        self._tasks.report_progress(self._task, ProgressReport(step, done, total))

    def _answer(self, call: QueryCall) -> Any:
        if not call.is_project_wide:
            return super()._answer(call)
        other = self._tasks.find_or_start(call, self._task.deadline)
        while not other.finished.wait(_QUICK if time.monotonic() < self._task.deadline else 0.05):
            self._report("", 0, 0)
        if other.cancelled:
            raise _Cancelled
        if other.error:
            raise other.error
        return other.result


class Tasks:
    def __init__(self, scope: Scope, pacer: Pacer) -> None:
        self._scope = scope
        self._pacer = pacer
        self._lock = threading.RLock()
        self._of_project: dict[QueryCall, _Task] = {}
        self._of_view: dict[QueryCall, _Task] = {}  # least recently wanted first
        self._timing: list[_Task] = []  # all that have started compilers, cancelled or not
        self._wanted: set[QueryCall] = set()
        self._patience = _QUICK
        self._next_report = 0.0
        self._extras_running = 0  # an extra is work for the view that waits for the cursor to rest
        self._has_unshown_extra = False

    def require(self, call: QueryCall, wait: float = 0) -> Any:
        """The answer, or `Pending`. An error in the query is raised here."""
        self._wanted.add(call)
        started = time.monotonic()
        budget = inf if self._pacer.blocking else max(wait, self._patience)
        task = self.find_or_start(call, started + budget)
        if self._pacer.blocking:
            task.finished.wait()
        elif budget and task.deadline > started:
            task.released.wait(budget + _QUICK)
        task.released.set()
        if not wait:
            self._patience = max(self._patience - (time.monotonic() - started), 0)
        if task.cancelled or not task.finished.is_set():
            raise Pending
        if task.error:
            raise task.error
        return task.result

    def answer_if_found(self, call: QueryCall) -> Any:
        """Like `require`, but it never waits. Work for the view starts once the cursor rests."""
        self._wanted.add(call)
        if self._pacer.blocking:
            return self.require(call)
        task = self.find_or_start(call, deadline=0, is_extra=not call.is_project_wide)
        if task.cancelled or not task.finished.is_set():
            raise Pending
        if task.error:
            raise task.error
        return task.result

    def was_asked(self, call: QueryCall) -> bool:
        return call in self._of_project

    def is_running(self, call: QueryCall) -> bool:
        task = self._of_project.get(call)
        return task is not None and not (task.cancelled or task.finished.is_set())

    @property
    def timings_ended(self) -> int:
        return sum(task.finished.is_set() for task in self._timing)

    def find_or_start(self, call: QueryCall, deadline: float, *, is_extra: bool = False) -> _Task:
        with self._lock:
            store = self._of_project if call.is_project_wide else self._of_view
            task = store.pop(call, None)
            if task is None:
                task = _Task(deadline, may_pause=not call.times_compilers)
                if call.times_compilers:
                    self._timing.append(task)
                self._extras_running += is_extra
                run = self._run_extra if is_extra else self._run
                threading.Thread(target=run, args=(task, call), daemon=True).start()
            store[call] = task
            return task

    def _find_answer(self, task: _Task, call: QueryCall) -> None:
        try:
            scope = _TaskScope(self._scope, self, task)
            scope.progress("", 0, 0)
            task.result = call.query(scope, *call.arguments)
        except _Cancelled:
            task.cancelled = True
        except Exception as error:  # raised again for whoever asks
            task.error = error
        task.finished.set()

    def _run(self, task: _Task, call: QueryCall) -> None:
        self._find_answer(task, call)
        is_waited_for = not task.released.is_set() and time.monotonic() < task.deadline
        task.released.set()
        if not (is_waited_for or task.cancelled):
            self._pacer.on_change()

    def _run_extra(self, task: _Task, call: QueryCall) -> None:
        """The last extra to end asks for one repaint, which shows the answers of them all."""
        while not task.cancelled and (seconds := self._pacer.time_until_rest):
            time.sleep(seconds)
        task.deadline = time.monotonic()  # so that the rest does not count as slow progress
        self._find_answer(task, call)
        with self._lock:
            self._extras_running -= 1
            self._has_unshown_extra |= not task.cancelled
            if self._has_unshown_extra and not self._extras_running:
                self._has_unshown_extra = False
                self._pacer.on_change()

    def report_progress(self, task: _Task, report: ProgressReport) -> None:
        task.progress = report
        if time.monotonic() >= task.deadline:
            # Stepping aside here is quicker than having the screen time out and take the GIL.
            task.released.set()
            if task.may_pause:
                self._pacer.wait_for_keys()
        if task.cancelled:
            raise _Cancelled
        if time.monotonic() > max(self._next_report, task.deadline + _PROGRESS_INTERVAL):
            self._next_report = time.monotonic() + _PROGRESS_INTERVAL
            self._pacer.on_change()

    def _drop(self, should_go: Callable[[QueryCall, _Task], bool]) -> None:
        with self._lock:
            for store in (self._of_project, self._of_view):
                for call in [q for q, task in store.items() if should_go(q, task)]:
                    store.pop(call).cancelled = True

    def end_unwanted_view_work(self) -> None:
        """After the panes have asked for all that they want."""
        wanted, self._wanted = self._wanted, set()
        self._patience = _QUICK
        with self._lock:
            spare = len(self._of_view) - _VIEW_RESULTS_KEPT
            for place, (call, task) in enumerate(list(self._of_view.items())):
                if call not in wanted and (place < spare or not task.finished.is_set()):
                    self._of_view.pop(call).cancelled = True

    def drop_stale(self, is_stale: Callable[[QueryCall], bool]) -> None:
        self._drop(lambda call, _: is_stale(call))

    def close(self) -> None:
        """Returns once every compiler has ended and the scratch files are gone."""
        self._drop(lambda *_: True)
        for task in self._timing:
            task.finished.wait()

    def cancel_running(self) -> None:
        """They stay pending, and do not start again, until `allow_retries`."""
        with self._lock:
            for task in self._of_project.values():
                task.cancelled = task.cancelled or not task.finished.is_set()

    def allow_retries(self) -> None:
        self._drop(lambda _, task: task.cancelled or task.error is not None)

    @property
    def progress(self) -> ProgressReport | None:
        """Of the first work that has run for a while, and has an end in sight or compilers."""
        noticeable = time.monotonic() - _PROGRESS_INTERVAL
        with self._lock:
            for task in (*self._of_project.values(), *self._of_view.values()):
                is_running = not (task.cancelled or task.finished.is_set())
                if (
                    is_running
                    and (task.progress.total or not task.may_pause)
                    and task.deadline < noticeable
                ):
                    return task.progress
        return None
