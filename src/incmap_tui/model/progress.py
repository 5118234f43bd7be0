"""How long work reports, and how it is cancelled: the callback raises."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the count so far, and the total (0 when unknown)."""


def silent(step: str, done: int, total: int) -> None:
    """The `Progress` for callers that do not listen."""


def reporting(items: Collection[T], step: str, progress: Progress, every: int = 64) -> Iterator[T]:
    for done, item in enumerate(items):
        if done % every == 0:
            progress(step, done, len(items))
        yield item
