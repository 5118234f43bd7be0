"""Keeping the garbage collector away from bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes no cycles, and scanning its new objects for them makes it a third slower."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This moves the new objects to the oldest generation, with no look at any of them.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()
