"""Translates the paths of a database that was made on another machine."""

import os
import re
from collections.abc import Iterable

from incmap_tui.model.errors import UserError

_DRIVE = re.compile(r"[A-Za-z]:[\\/]|\\\\\w")


def is_windows_path(path: str) -> bool:
    return _DRIVE.match(path) is not None


def from_windows(path: str) -> str:
    """Turn `C:\\a` into `/C:/a`, which `os.path` can join and compare."""
    if is_windows_path(path):
        path = "/" + path[0].upper() + path[1:]
    return re.sub(r"[\\/]+", "/", path)


def as_written(path: str) -> str:
    """Remove the leading slash that `from_windows` adds, to show the path to the user."""
    return path[1:] if is_windows_path(path[1:]) else path


class PathMap:
    """A path map leads from folders as the database names them to folders on this machine."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.pairs = sorted(pairs, key=lambda pair: -len(pair[0]))
        self.used: set[str] = set()  # the old folders that some path lay under

    @classmethod
    def from_options(cls, texts: Iterable[str]) -> "PathMap":
        pairs = []
        for text in texts:
            old, _, new = text.partition("=")
            if not (old and new):
                raise UserError(f"--path-map takes OLD=NEW, not {text!r}")
            new = os.path.expanduser(new)
            if not os.path.isdir(new):
                raise UserError(f"--path-map: there is no folder {new!r}")
            pairs.append((os.path.normpath(from_windows(old)), os.path.realpath(new)))
        return cls(pairs)

    def apply(self, path: str) -> str:
        """Translate an absolute path. One that is under no old folder is returned as it is."""
        for old, new in self.pairs:
            whole = os.path.normpath(path) + "/"
            start = old.rstrip("/") + "/"
            if as_written(start) != start:  # Windows ignores case
                is_under_old = whole.lower().startswith(start.lower())
            else:
                is_under_old = whole.startswith(start)
            if is_under_old:
                self.used.add(old)
                return os.path.normpath(os.path.join(new, whole[len(start) :]))
        return path

    def apply_within(self, text: str) -> str:
        """Translate the paths inside a flag, such as that of a header in a macro's value."""
        for old, new in self.pairs:
            written = as_written(old)
            if written in text:
                pattern = rf"(?<![\w/.-]){re.escape(written)}(?![\w.+-])"
                text = re.sub(pattern, new.replace("\\", r"\\"), text)
        return text


class WorkingFolder:
    """A working folder is where an entry's command runs on this machine.

    If the entry's own folder is missing, the nearest folder above it serves.
    """

    def __init__(self, directory: str, path_map: PathMap, is_windows: bool) -> None:
        self._old, self._map, self._is_windows = directory, path_map, is_windows
        self.wanted = path_map.apply(directory)
        # A build folder is seldom kept with a checkout, and nothing will be written to it.
        existing = self.wanted
        while not os.path.isdir(existing):
            existing = os.path.dirname(existing)
        self.is_there = existing == self.wanted
        self.path = os.path.realpath(existing)
        self.is_unchanged = self.is_there and not (path_map.pairs or is_windows)

    def locate(self, path: str) -> str:
        """Translate a path in the command. A relative one stays so if it leads to the same file."""
        if self.is_unchanged:
            return path
        path = from_windows(path) if self._is_windows else path
        target = self._map.apply(os.path.normpath(os.path.join(self._old, path)))
        if self.is_there and target == os.path.normpath(os.path.join(self.wanted, path)):
            return path
        return target

    def full_path(self, path: str) -> str:
        return os.path.join(self.path, self.locate(path))
