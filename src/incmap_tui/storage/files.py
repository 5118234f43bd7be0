"""Reads and writes files without hanging, overrunning memory or leaving half a file."""

import os
import stat
import sys
import time
import warnings
from functools import cache
from typing import TYPE_CHECKING

from incmap_tui.model.errors import FileTooLargeError, InputError

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

MAX_FILE_BYTES = 64 * 1024 * 1024


def do_without_css_selectors() -> None:
    """Keep Beautiful Soup from importing its optional selectors, which take most of its start.

    This holds for the whole process, so the commands call it and the Python API does not.
    """
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package is not installed")


@cache
def _import_decoder() -> "type[UnicodeDammit]":
    import logging

    from bs4 import UnicodeDammit

    # Without a handler, its warning about damaged bytes would be printed over the screen.
    logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())
    return UnicodeDammit


def to_text(data: bytes) -> str:
    """Decode bytes by their byte-order mark, else as UTF-8, else as Windows-1252.

    Bytes that fit none of these become U+FFFD.
    """
    return _import_decoder()(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def own_folder(variable: str, default: str) -> str:
    """Return this program's folder under the XDG base folder that the variable names."""
    home = os.environ.get(variable, "")
    return os.path.join(home if os.path.isabs(home) else os.path.expanduser(default), "incmap-tui")


def file_state(path: str) -> str:
    """Return a text that changes whenever the file is written, replaced or removed."""
    try:
        return state_of(os.stat(path))
    except OSError:
        return "missing"


def state_of(status: os.stat_result) -> str:
    # The change time moves even when a copy or an archive keeps size and modification time.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def changed_since(path: str, moment: int) -> bool:
    """Say whether a file is gone, or has changed since the moment, which is in nanoseconds."""
    try:
        return moment <= os.stat(path).st_ctime_ns <= time.time_ns()
    except OSError:
        return True


def read_bytes(path: str, head: int | None = None, *, limit: int | None = None) -> bytes:
    """Return a regular file's content, or its first `head` bytes. Raises `InputError`."""
    limit = limit or MAX_FILE_BYTES
    try:
        # Opening a FIFO would otherwise wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise InputError(path, "not a regular file")
            if status.st_size > limit:
                cause = f"larger than the limit of {limit >> 20} MB a file"
                raise FileTooLargeError(path, cause)
            with open(descriptor, "rb", buffering=0, closefd=False) as file:
                return file.read(head) if head else file.readall()
        finally:
            os.close(descriptor)
    except OSError as error:
        raise InputError(path, cause_of(error)) from error


def read_text(path: str, head: int | None = None, *, limit: int | None = None) -> str:
    return to_text(read_bytes(path, head, limit=limit))


def text_or_nothing(path: str, *, limit: int | None = None) -> str:
    """Return a file's text, or "" if it cannot be read. This suits files that only give hints."""
    try:
        return read_text(path, limit=limit)
    except InputError:
        return ""


def write_atomically(path: str, *parts: bytes, durable: bool = True) -> None:
    """Replace the file in one step, keeping its mode and any symlink to it."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            file.writelines(parts)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except OSError as error:
        raise InputError(path, f"cannot be written: {cause_of(error)}") from error
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)
