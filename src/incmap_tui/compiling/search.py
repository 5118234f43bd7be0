"""Finds the file behind an include, as the compiler does.

The compiler's output does not name the file when an include guard makes it skip the include.
"""

import os
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.messages import Setup


class Search(NamedTuple):
    """A search holds the real paths of the folders in which a compiler looks for headers."""

    quote_folders: tuple[str, ...]
    angle_folders: tuple[str, ...]
    missing_folders: tuple[str, ...]  # it would search these too, if they were there
    named_folders: tuple[str, ...]  # all of them unresolved, as a symlink may be changed


class Resolver:
    """A resolver looks up paths and includes. It caches them, so it misses later changes."""

    def __init__(self, stands_for_root: str = "") -> None:
        """Files under `stands_for_root` are copies, and are given their originals' paths."""
        self._copy_root = stands_for_root
        self.folders_seen: set[str] = set()  # a new file in one of them may change an answer
        self.real_folder = cache(os.path.realpath)
        self.real_path = cache(self._real_path)
        self.search_of = cache(self._search_of)
        self._file_at = cache(self._look_at)
        self._is_folder = cache(os.path.isdir)
        self._candidates = cache(self._find_all)

    def _real_path(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        path = os.path.join(self.real_folder(folder or "/"), name)
        path = os.path.realpath(path) if os.path.islink(path) else path
        return path.removeprefix(self._copy_root)

    def _search_of(self, setup: Setup, directory: str) -> Search:
        quoted, angled, missing = (
            tuple(self.real_folder(os.path.join(directory, folder)) for folder in folders)
            for folders in (setup.quote_folders, setup.angle_folders, setup.missing_folders)
        )
        self.folders_seen.update(missing)
        printed = (*setup.quote_folders, *setup.angle_folders, *setup.missing_folders)
        return Search(quoted, angled, missing, tuple(os.path.join(directory, f) for f in printed))

    def _look_at(self, path: str) -> str | None:
        self.folders_seen.add(path.rpartition("/")[0])
        # Unlike `isfile`, `access` raises nothing for the many that are not there.
        return self.real_path(path) if os.access(path, os.F_OK) and os.path.isfile(path) else None

    def _find_all(self, folders: tuple[str, ...], name: str) -> list[str]:
        return [path for folder in folders if (path := self._file_in(folder, name))]

    def _file_in(self, folder: str, name: str) -> str | None:
        """Look for a header in one folder, where `Kit/a.h` may be `Kit.framework/Headers/a.h`."""
        path = self._file_at(f"{folder}/{name}")
        first, _, rest = name.partition("/")
        if path or not rest:
            return path
        framework = f"{folder}/{first}.framework"
        if not self._is_folder(framework):
            return None
        places = (f"{framework}/{inner}/{rest}" for inner in ("Headers", "PrivateHeaders"))
        return next(filter(None, map(self._file_at, places)), None)

    def resolve(self, search: Search, folder: str, spelling: str, after: str = "") -> str | None:
        """Return the real path of the file that an include names, or None if there is none.

        `spelling` has its quotes or brackets, and `folder` holds the includer. For `#include_next`,
        `after` is the includer's path.
        """
        name = spelling[1:-1]
        if name.startswith("/"):
            return self._file_at(name)
        folders = search.angle_folders
        if after:
            found = self._candidates(search.quote_folders + folders, name)
            later = found[found.index(after) + 1 :] if after in found else found
            return next((path for path in later if path != after), None)
        if spelling.startswith('"'):
            folders = (folder, *search.quote_folders, *folders)
        for place in folders:
            if path := self._file_in(place, name):
                return path
        return None
