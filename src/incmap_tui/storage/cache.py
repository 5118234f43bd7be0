"""Keeps results between runs. A cache that is missing or damaged costs only time."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256

from incmap_tui.model.errors import InputError
from incmap_tui.model.project import Project
from incmap_tui.storage import codec
from incmap_tui.storage.files import file_state, own_folder, write_atomically
from incmap_tui.version import __version__

MAX_BYTES = 256 * 1024 * 1024
MAX_ENTRIES = 64
_LAYERS_BEHIND_RESULTS = (
    "model",
    "c_text",
    "sources",
    "storage",
    "compiling",
    "proving",
    "advising",
)


def cache_folder() -> str:
    return own_folder("XDG_CACHE_HOME", "~/.cache")


def _code_state() -> list[str]:
    """Describe the state of this program's own files, so that an upgrade empties the cache.

    The version is not enough, because two installs from git can share one.
    """
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return [
        file_state(os.path.join(folder, name))
        for layer in _LAYERS_BEHIND_RESULTS
        for folder, _, names in sorted(os.walk(os.path.join(package, layer)))
        for name in sorted(names)
        if name.endswith(".py")
    ]


def digest(parts: Sequence[str]) -> str:
    return sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()


class CacheEntry:
    """An entry is the cache file for a list of paths, valid until their fingerprint changes."""

    def __init__(self, paths: Sequence[str], fingerprint: Sequence[str], kind: str = "") -> None:
        name = digest([kind, *map(os.path.abspath, paths)])[:32]
        self._path = os.path.join(cache_folder(), name + ".index")
        self._fingerprint = digest([__version__, *_code_state(), *fingerprint]).encode()

    def read_bytes(self) -> bytes | None:
        try:
            with open(os.open(self._path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                if file.read(len(self._fingerprint)) != self._fingerprint:
                    return None
                checksum, data = file.read(4), file.read()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(self._path)  # marks it as recently used
        return data if checksum == zlib.crc32(data).to_bytes(4) else None

    def write_bytes(self, *parts: bytes) -> None:
        checksum = 0
        for part in parts:
            checksum = zlib.crc32(part, checksum)
        header = self._fingerprint + checksum.to_bytes(4)
        with suppress(OSError, InputError):
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            write_atomically(self._path, header, *parts, durable=False)
            _prune(os.path.dirname(self._path))

    def read(self) -> Project | None:
        data = self.read_bytes()
        return codec.decode(data) if data else None

    def write(self, project: Project) -> None:
        self.write_bytes(codec.encode(project))


def _prune(folder: str) -> None:
    """Delete the least recently used entries until the cache is within its limits."""
    with os.scandir(folder) as entries:
        files = [(entry.stat(), entry.path) for entry in entries if ".index" in entry.name]
    used = 0
    for count, (status, path) in enumerate(sorted(files, key=lambda file: -file[0].st_mtime_ns)):
        used += status.st_size
        if used > MAX_BYTES or count >= MAX_ENTRIES:
            os.unlink(path)
