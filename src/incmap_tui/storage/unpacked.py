"""Keeps unpacked copies of the few most recently used archives in the cache."""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from incmap_tui.model.errors import FormatError, InputError
from incmap_tui.model.progress import Progress
from incmap_tui.storage import compression
from incmap_tui.storage.archives import Unpacker
from incmap_tui.storage.cache import cache_folder
from incmap_tui.storage.files import cause_of, file_state, read_bytes, write_atomically

MAX_COPIES = 4
MAX_BYTES = 4 << 30
_RECORD = "record.json"


class UnpackedCopy(NamedTuple):
    folder: str  # named like the archive
    left_out: list[str]  # members that lead outside it


class _Record(NamedTuple):
    """A record describes an unpacked copy. It is written last, so it shows the copy is whole."""

    archive_state: str
    files: int
    size: int
    left_out: list[str]


def unpacked_copy(archive: str, progress: Progress, in_use: Collection[str] = ()) -> UnpackedCopy:
    """Return an archive's unpacked copy, and unpack it first unless the copy is current.

    `in_use` holds the folders of other copies, which must not be deleted to make room.
    """
    archive = os.path.abspath(archive)
    home = os.path.join(cache_folder(), "unpacked")
    entry = os.path.join(home, hashlib.sha256(os.fsencode(archive)).hexdigest()[:16])
    folder = os.path.join(entry, "files", os.path.basename(archive))
    try:
        os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
        os.makedirs(home, exist_ok=True)
        with open(os.path.join(home, "lock"), "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            record = _read_record(entry)
            if not (record and _is_current(record, archive, folder)):
                record = _unpack(archive, entry, folder, progress)
                _prune(home, [folder, *in_use])
            os.utime(entry)  # marks it as recently used
    except FormatError as error:
        raise InputError(archive, error.cause) from error
    except OSError as error:
        cause = f"cannot be unpacked into {home}: {cause_of(error)}; set XDG_CACHE_HOME"
        raise InputError(archive, cause) from error
    return UnpackedCopy(folder, record.left_out)


def _read_record(entry: str) -> _Record | None:
    with suppress(InputError, ValueError, TypeError):
        return _Record(**json.loads(read_bytes(os.path.join(entry, _RECORD))))
    return None


def _is_current(record: _Record, archive: str, folder: str) -> bool:
    if record.archive_state != file_state(archive):
        return False
    # The files are counted, because tools that clean caches remove single ones.
    return record.files == sum(len(names) for _, _, names in os.walk(folder))


def _unpack(archive: str, entry: str, folder: str, progress: Progress) -> _Record:
    state = file_state(archive)
    shutil.rmtree(entry, ignore_errors=True)
    os.makedirs(folder)
    try:
        unpacker = Unpacker(folder, progress)
        unpacker.unpack(archive)
        left_out = unpacker.left_out
        # CI services zip every artifact, even one that is an archive already.
        only_file = os.path.join(folder, *unpacker.files) if len(unpacker.files) == 1 else ""
        if only_file and compression.is_archive(only_file):
            inner = os.path.join(entry, "inner")
            os.rename(only_file, inner)
            unpacker = Unpacker(folder, progress)
            unpacker.unpack(inner)
            left_out = left_out + unpacker.left_out
            os.unlink(inner)
        record = _Record(state, len(unpacker.files), sum(unpacker.files.values()), left_out)
        write_atomically(os.path.join(entry, _RECORD), json.dumps(record._asdict()).encode())
    except BaseException:
        shutil.rmtree(entry, ignore_errors=True)
        raise
    return record


def _prune(home: str, in_use: list[str]) -> None:
    """Delete broken copies, and the least recently used ones that exceed the limits."""
    with os.scandir(home) as found:
        entries = [(entry.stat().st_mtime_ns, entry.path) for entry in found if entry.is_dir()]
    used = 0
    for count, (_, entry) in enumerate(sorted(entries, reverse=True)):
        record = _read_record(entry)
        used += record.size if record else 0
        is_wanted = any(folder.startswith(entry + "/") for folder in in_use)
        if not is_wanted and (record is None or count >= MAX_COPIES or used > MAX_BYTES):
            shutil.rmtree(entry, ignore_errors=True)
