"""Keeping the garbage collector away from bulk work."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# With Python's 700, every tenth key meets a full collection, which at 50,000 files takes 200 ms.
_OBJECTS_PER_COLLECTION = 30_000


def collect_seldom() -> None:
    """Suit the collector to a program whose many small objects stay until it ends."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Python would look through them all once more as it ends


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
