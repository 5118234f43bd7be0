"""Standard output and error for the commands: results, warnings, progress and quiet endings."""

import io
import os
import sys
import time
from collections.abc import Callable

from incmap_tui.model.errors import UserError
from incmap_tui.model.progress import ProgressReport
from incmap_tui.model.text import clean

_PROGRESS_DELAY, _PROGRESS_INTERVAL = 0.4, 0.1


def locale_is_utf8() -> bool:
    """By the environment as the user set it: Python turns the C locale into C.UTF-8."""
    coerced = sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8"
    names = ("LC_ALL", "LANG") if coerced else ("LC_ALL", "LC_CTYPE", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), "C")
    return "utf8" in setting.lower().replace("-", "")


class ProgressLine:
    """Shows long work on one line of stderr, if that is a terminal."""

    def __init__(self) -> None:
        self._enabled = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._due = time.monotonic() + _PROGRESS_DELAY
        self._shown = False

    def __call__(self, step: str, done: int, total: int) -> None:
        if self._enabled and time.monotonic() >= self._due:
            # Noted first, so that a Ctrl-C just after the print still clears the line.
            self._due, self._shown = time.monotonic() + _PROGRESS_INTERVAL, True
            print(
                f"\r{ProgressReport(step, done, total)}\x1b[K", end="", file=sys.stderr, flush=True
            )

    def clear(self) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._shown = False


def print_error(program: str, message: str) -> None:
    print(f"{program}: " + "\n".join(map(clean, message.split("\n"))), file=sys.stderr)


def run(program: str, command: Callable[[], int]) -> int:
    """Run a command so that no expected trouble ends in a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            return command()
        finally:
            sys.stdout.flush()
    except UserError as error:
        print_error(program, str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes stdout again at exit, which would print the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print_error(program, str(error))
        return 2
