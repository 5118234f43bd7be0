"""Standard output and error for the commands: results, warnings, progress and quiet endings."""

import errno
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from incmap_tui.cli.pipes import with_given_names
from incmap_tui.model.errors import InputError, UserError
from incmap_tui.model.memory import collect_seldom
from incmap_tui.model.progress import ProgressReport
from incmap_tui.model.text import clean
from incmap_tui.storage.files import cause_of, do_without_css_selectors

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
        self.heading = ""

    def __call__(self, step: str, done: int, total: int) -> None:
        if self._enabled and time.monotonic() >= self._due:
            # Noted first, so that a Ctrl-C just after the print still clears the line.
            self._due, self._shown = time.monotonic() + _PROGRESS_INTERVAL, True
            text = f"{self.heading}{ProgressReport(step, done, total)}"
            print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._shown = False


@contextmanager
def _reader_may_leave(stream: TextIO) -> Iterator[None]:
    """The command goes on to its verdict, with the rest of this stream's output thrown away."""
    try:
        yield
        stream.flush()
    except OSError as error:
        # Python flushes again at exit, which would print the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if stream is sys.stdout and error.errno not in (errno.EPIPE, errno.EBADF):
            raise InputError("standard output", cause_of(error)) from error


def write_out(output: str | bytes) -> None:
    with _reader_may_leave(sys.stdout):
        if isinstance(output, bytes):
            sys.stdout.buffer.write(output)
        else:
            sys.stdout.write(output)


def write_error(text: str) -> None:
    with _reader_may_leave(sys.stderr):
        sys.stderr.write(text)


def print_error(program: str, message: str) -> None:
    lines = with_given_names(message).split("\n")
    with _reader_may_leave(sys.stderr):
        print(f"{program}: " + "\n".join(map(clean, lines)), file=sys.stderr)


def _prepare_streams() -> None:
    # In this order, each takes the number that was closed, and no later file can.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def run(program: str, command: Callable[[], int]) -> int:
    """Run a command so that no expected trouble ends in a traceback."""
    _prepare_streams()
    do_without_css_selectors()
    collect_seldom()
    try:
        try:
            return command()
        finally:
            write_out("")  # what argparse has left in the buffer
    except (UserError, OSError) as error:
        print_error(program, str(error))
        return 2
    except KeyboardInterrupt:
        return 130
