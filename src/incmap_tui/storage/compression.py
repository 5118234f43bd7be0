"""Recognises compressed files and archives by their first bytes, and decompresses files."""

import bz2
import gzip
import lzma
import os
import re
import zlib
from typing import IO, cast

from incmap_tui.model.errors import FileTooLargeError, InputError
from incmap_tui.storage.files import MAX_FILE_BYTES, cause_of

_GZIP = b"\x1f\x8b"
_XZ = b"\xfd7zXZ\0"
_BZIP2 = tuple(b"BZh%d1AY&SY" % level for level in range(1, 10))
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_UNSUPPORTED = {b"\x28\xb5\x2f\xfd": "Zstandard", b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a": "RAR"}
_PACKED = (_GZIP, _XZ, *_BZIP2, *_ZIP, *_UNSUPPORTED)
_TAR_BLOCK = 512
# Automake still writes the oldest tar format. It has no signature, so its fields must show it.
_OLD_TAR_FIELDS = re.compile(rb"[ 0-7]{11}[\0 ][ 0-7]{6}\0 ")
SUFFIXES = (".gz", ".bz2", ".xz")
STREAM_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)  # what a damaged stream raises


def first_bytes(path: str) -> bytes:
    """Return the first block of a regular file of any size, and nothing for any other path."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read(_TAR_BLOCK)
    except OSError as error:
        raise InputError(path, cause_of(error)) from error


def is_zip(head: bytes) -> bool:
    return head.startswith(_ZIP)


def _is_tar(head: bytes) -> bool:
    if head.startswith((b"ustar\0", b"ustar  \0"), 257):
        return True
    return _OLD_TAR_FIELDS.match(head, 136) is not None


def is_packed(head: bytes) -> bool:
    return head.startswith(_PACKED) or _is_tar(head)


def damage(error: Exception) -> str:
    """Word an error from a damaged archive for the user."""
    cause = cause_of(error) if isinstance(error, OSError) else str(error).lower()
    return f"cannot be unpacked: {cause}"


def open_stream(path: str) -> IO[bytes]:
    """Open a file for reading, and decompress it on the way if it is compressed."""
    head = first_bytes(path)
    for mark, name in _UNSUPPORTED.items():
        if head.startswith(mark):
            raise InputError(path, f"packed with {name}, which incmap cannot open: unpack it first")
    if head.startswith(_GZIP):
        return cast(IO[bytes], gzip.open(path))
    if head.startswith(_XZ):
        return lzma.open(path)
    if head.startswith(_BZIP2):
        return bz2.open(path)
    return open(path, "rb")


def _read(path: str, size: int) -> bytes:
    try:
        with open_stream(path) as stream:
            return stream.read(size)
    except STREAM_ERRORS as error:
        raise InputError(path, damage(error)) from error


def is_archive(path: str) -> bool:
    """Say whether a file is a zip, or a tar with any compression.

    Raises `InputError` if the file cannot be read.
    """
    head = first_bytes(path)
    return is_packed(head) and (is_zip(head) or _is_tar(_read(path, _TAR_BLOCK)))


def read_single_file(path: str, head: int | None = None) -> bytes:
    """Return the content of a compressed file, or its first `head` bytes."""
    if is_archive(path):
        raise InputError(path, "an archive: it is opened only when named")
    data = _read(path, head or MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        cause = f"unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB a file"
        raise FileTooLargeError(path, cause)
    return data
