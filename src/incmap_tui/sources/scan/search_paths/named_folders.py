"""The search folders that build files name. A file may name them for only some of its targets."""

import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache, cached_property

from incmap_tui.model.text import folder_with_slash
from incmap_tui.sources.scan.build_files.searching import general_folders, search_folders
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.search_paths.folder_names import is_vague


class NamedFolders:
    def __init__(self, builds: BuildFiles) -> None:
        self._builds = builds
        self._places = cache(self._find_places)
        self._general = cache(self._find_general)
        self._general_place = cache(self._find_general_place)

    @cached_property
    def _ends(self) -> dict[str, list[str]]:
        """Map build files to the ends of their folders, but for those as vague as `include/`."""
        return {
            path: [f"/{end}" for end in ends if not is_vague(end)]
            for path, ends in search_folders(self._builds)
        }

    def _find_places(self, folder: str) -> dict[str, int]:
        """Map each build file that names a folder to its first place among those named there."""
        places: dict[str, int] = {}
        for path, ends in self._ends.items():
            for place, end in enumerate(ends):
                if f"/{folder}".endswith(end):
                    places.setdefault(path, place)
        return places

    def _find_general(self, part: str) -> list[str]:
        """List the folders that the nearest build files at or above a folder have all search."""
        own = [path for path in self._builds.texts if folder_with_slash(path) == part]
        if not own:
            return self._general(folder_with_slash(part[:-1])) if part else []
        patterns = []
        for path in own:
            for words in general_folders(self._builds, path):
                if not (words.startswith("*") and is_vague(words.strip("*/") + "/")):
                    patterns.append(posixpath.normpath(posixpath.join(part, words)) + "/")
        return patterns

    def _find_general_place(self, part: str, folder: str) -> int | None:
        patterns = enumerate(self._general(part))
        return next((n for n, each in patterns if fnmatchcase(folder or "./", each)), None)

    def searched_first(self, part: str, folders: Iterable[str]) -> list[str]:
        """Return those of these folders that the source files in a folder surely search first."""
        places = {folder: self._general_place(part, folder) for folder in folders}
        first = min((place for place in places.values() if place is not None), default=-1)
        return [folder for folder, place in places.items() if place == first]

    def may_come_first(self, source: str, folder: str, other: str) -> bool:
        """Tell whether a build file above a source file names a folder, and no sooner the other."""
        return any(
            source.startswith(folder_with_slash(path))
            and place < self._places(other).get(path, place + 1)
            for path, place in self._places(folder).items()
        )
