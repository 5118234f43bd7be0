"""Reading and writing files without hanging, overrunning memory or leaving half a file."""

import codecs
import os
import stat

from incmap_tui.model.errors import InputError

MAX_FILE_BYTES = 64 * 1024 * 1024
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES >> 20} MB a file"

_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("incmap_cp1252", _as_windows_text)


def to_text(data: bytes) -> str:
    """UTF-8, with any other bytes taken as Latin-1 in its Windows form."""
    return data.decode("utf-8", "incmap_cp1252")


def to_utf8(data: bytes) -> bytes:
    for mark, encoding in _WIDE_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def read_file(path: str, head: int | None = None) -> bytes:
    """A regular file's content, or its first `head` bytes, with UTF-16 turned into UTF-8."""
    try:
        # Opening a FIFO would otherwise wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise InputError(path, "not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                raise InputError(path, TOO_LARGE)
            with open(descriptor, "rb", buffering=0, closefd=False) as file:
                return to_utf8(file.read(head) if head else file.readall())
        finally:
            os.close(descriptor)
    except OSError as error:
        raise InputError(path, cause_of(error)) from error


def write_atomically(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace the file in one step, keeping its mode and any symlink to it."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb") as file:
            file.write(data)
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
