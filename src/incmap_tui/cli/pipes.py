"""Inputs that come through a pipe. Each is copied to a file, as it is read more than once."""

import atexit
import os
import select
import stat

from incmap_tui.model.errors import InputError
from incmap_tui.storage.files import MAX_FILE_BYTES, cause_of

_WAIT_FOR_WRITER = 2.0  # seconds, for a named pipe whose writer starts after its reader

_copies: dict[str, str] = {}  # by the path that the user gave


def _is_pipe(path: str) -> bool:
    try:
        return stat.S_ISFIFO(os.stat(path).st_mode)
    except (OSError, ValueError):
        return False


def _read_pipe(path: str) -> bytes:
    """One byte past the limit, so that the reader of the copy refuses it."""
    descriptor = os.dup(0) if path == "-" else os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    with open(descriptor, "rb") as pipe:
        select.select([pipe], [], [], _WAIT_FOR_WRITER)
        os.set_blocking(descriptor, True)
        return pipe.read(MAX_FILE_BYTES + 1)


def as_file(path: str) -> str:
    """The path itself, unless it is a pipe, or `-` for standard input."""
    if path not in _copies and (path in ("-", "/dev/stdin") or _is_pipe(path)):
        try:
            data = _read_pipe("-" if path == "/dev/stdin" else path)
        except OSError as error:
            raise InputError(_name(path), cause_of(error)) from error
        if not data:
            raise InputError(_name(path), "a pipe with nothing in it")
        import shutil
        import tempfile

        folder = tempfile.mkdtemp(prefix="incmap-pipe-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        _copies[path] = os.path.join(folder, "pipe")
        with open(_copies[path], "wb") as file:
            file.write(data)
    return _copies.get(path, path)


def _name(path: str) -> str:
    return "standard input" if path == "-" else path


def with_given_names(message: str) -> str:
    for path, copy in _copies.items():
        message = message.replace(copy, _name(path))
    return message
