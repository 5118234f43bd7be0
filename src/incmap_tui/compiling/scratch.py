"""Makes the temporary folder that compilers write to, and removes it however the program ends."""

import fcntl
import glob
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PREFIX = "incmap-"
_LOCK = "incmap-scratch.lock"  # held for as long as the folder's owner lives
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGPIPE)


class _Interruption(threading.local):
    """This turns the first ending signal into an exception, so that clean-up code runs.

    Later signals are ignored, because they would break off that clean-up.
    """

    holds = 0  # how many `uninterrupted` blocks are open
    number = 0  # of the first signal, once one has come
    is_raised = False

    def on_signal(self, number: int, frame: object) -> None:
        self.number = self.number or number
        self.raise_if_due()

    def raise_if_due(self) -> None:
        if self.number and not (self.holds or self.is_raised):
            self.is_raised = True
            if self.number == signal.SIGINT:
                raise KeyboardInterrupt
            raise SystemExit(128 + self.number)


_interruption = _Interruption()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off the effect of an ending signal until the block is over.

    A signal mask would not serve, because the compilers would inherit it.
    """
    _interruption.holds += 1
    try:
        yield
    finally:
        _interruption.holds -= 1
        _interruption.raise_if_due()


@contextmanager
def _signals_as_exceptions() -> Iterator[None]:
    """Within the block, handle each ending signal that still has its default handler."""
    handlers = {}
    if threading.current_thread() is threading.main_thread():  # no other may set a handler
        handlers = {number: signal.getsignal(number) for number in _ENDING_SIGNALS}
    taken = [n for n in handlers if handlers[n] in (signal.SIG_DFL, signal.default_int_handler)]
    if taken:
        _interruption.number = 0
        _interruption.is_raised = False
    try:
        for number in taken:
            signal.signal(number, _interruption.on_signal)
        yield
    finally:
        for number in taken:
            signal.signal(number, handlers[number])


def _remove_abandoned_folders() -> None:
    """Remove the folders of runs that were killed, whose locks nobody holds any more."""
    for path in glob.glob(f"{glob.escape(tempfile.gettempdir())}/{_PREFIX}*/{_LOCK}"):
        folder = os.path.dirname(path)
        with suppress(OSError):
            if os.lstat(folder).st_uid == os.getuid():
                with open(path, "r+b") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """Give a temporary folder for the length of the block.

    Meanwhile, a signal that would end the program raises an exception, so that the folder is
    removed.
    """
    _remove_abandoned_folders()
    with _signals_as_exceptions():
        folder = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        try:
            with open(f"{folder.name}/new", "wb") as lock:
                # The file gets its name once it is locked, or another run would remove the folder.
                with suppress(OSError):
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    os.rename(lock.name, f"{folder.name}/{_LOCK}")
                yield os.path.realpath(folder.name)
        finally:
            with uninterrupted():
                folder.cleanup()
