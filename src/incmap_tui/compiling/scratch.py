"""The temporary folder that compilers write to, and removing it however the program ends."""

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
    """The first signal unwinds the program. Later ones must not break off its clean-up."""

    holds = 0
    number = 0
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
    """A signal takes effect after the block. A signal mask would pass to the compilers."""
    _interruption.holds += 1
    try:
        yield
    finally:
        _interruption.holds -= 1
        _interruption.raise_if_due()


@contextmanager
def _signals_unwinding() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in _ENDING_SIGNALS if is_main}
    taken = [n for n in handlers if handlers[n] in (signal.SIG_DFL, signal.default_int_handler)]
    if taken:
        _interruption.number, _interruption.is_raised = 0, False
    try:
        for number in taken:
            signal.signal(number, _interruption.on_signal)
        yield
    finally:
        for number in taken:
            signal.signal(number, handlers[number])


def _remove_abandoned_folders() -> None:
    """Those of runs that were killed."""
    for path in glob.glob(f"{glob.escape(tempfile.gettempdir())}/{_PREFIX}*/{_LOCK}"):
        folder = os.path.dirname(path)
        with suppress(OSError):
            if os.lstat(folder).st_uid == os.getuid():
                with open(path, "r+b") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch_folder() -> Iterator[str]:
    """While it exists, a signal that would end the program unwinds it instead."""
    _remove_abandoned_folders()
    with _signals_unwinding():
        folder = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
        try:
            with open(f"{folder.name}/new", "wb") as lock:
                with suppress(OSError):  # where there are no locks, nobody removes it for us
                    fcntl.flock(lock, fcntl.LOCK_EX)
                    os.rename(lock.name, f"{folder.name}/{_LOCK}")
                yield os.path.realpath(folder.name)
        finally:
            with uninterrupted():
                folder.cleanup()
