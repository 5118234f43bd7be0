"""How long work reports, and how it is cancelled: the callback raises."""

from collections.abc import Callable, Collection, Iterator
from math import inf
from time import monotonic
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_REPORT_INTERVAL = 0.0005  # seconds

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the count so far, and the total (0 when unknown)."""


class ProgressReport(NamedTuple):
    step: str
    done: int
    total: int

    def __str__(self) -> str:
        if self.total:
            return f"{self.step} {self.done:,} of {self.total:,}"
        return f"{self.step} {self.done:,}" if self.done else self.step


def no_progress(step: str, done: int, total: int) -> None:
    """The `Progress` for callers that do not listen."""


def with_progress(items: Collection[T], step: str, progress: Progress) -> Iterator[T]:
    """Reports by the clock: items differ in cost, and work can pause for a key only at a report."""
    due = -inf
    for done, item in enumerate(items):
        if monotonic() >= due:
            progress(step, done, len(items))
            due = monotonic() + _REPORT_INTERVAL
        yield item
