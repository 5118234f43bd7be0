"""Keeping the garbage collector away from bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes no cycles, and scanning millions of new objects for them doubles its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def never_collected() -> Iterator[None]:
    """For what lives as long as the process: the collector does not scan it later either."""
    with collector_paused():
        yield
        gc.freeze()
