"""The search folders that build files name. A file may name them for only some of its targets."""

import posixpath
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cache, cached_property

from incmap_tui.model.file_types import is_c_family, side_part
from incmap_tui.model.text import folder_with_slash
from incmap_tui.sources.scan.build_files.searching import general_folders, search_folders
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.resolving import FOR_ONE_PLATFORM
from incmap_tui.sources.scan.search_paths.folder_names import is_vague
from incmap_tui.sources.source_folders import folders_above


class NamedFolders:
    def __init__(self, builds: BuildFiles, files: Collection[str]) -> None:
        self._builds, self._files = builds, files
        self._places = cache(self._find_places)
        self._part_served_by = cache(self._find_part_served_by)
        self._patterns = cache(self._find_patterns)
        self._general = cache(self._find_general)
        self._general_place = cache(self._find_general_place)

    @cached_property
    def _ends(self) -> dict[str, list[str]]:
        """Map build files to the ends of their folders, but for those as vague as `include/`."""
        return {
            path: [f"/{end}" for end in ends if not is_vague(end)]
            for path, ends in search_folders(self._builds)
        }

    @cached_property
    def _folders_with_code(self) -> set[str]:
        return folders_above(filter(is_c_family, self._files))

    def _find_part_served_by(self, build_file: str) -> str:
        """One in a folder with no code, such as `mk/` or `build/x86/`, serves the code above."""
        part, side = folder_with_slash(build_file), side_part(build_file)
        while part not in ("", side) and part[:-1] not in self._folders_with_code:
            part = folder_with_slash(part[:-1])
        return part

    def _find_places(self, folder: str) -> dict[str, int]:
        """Map each build file that names a folder to its first place among those named there."""
        places: dict[str, int] = {}
        for path, ends in self._ends.items():
            for place, end in enumerate(ends):
                if f"/{folder}".endswith(end):
                    places.setdefault(path, place)
        return places

    def _naming(self, source: str, folder: str) -> list[str]:
        """List the build files that may serve a source file, and that name a folder."""
        paths = self._places(folder)
        return [path for path in paths if source.startswith(self._part_served_by(path))]

    def _find_patterns(self, build_file: str) -> list[str]:
        """List the folders that a build file has all its source files search, with wildcards."""
        if FOR_ONE_PLATFORM.search(build_file):
            return []
        return [
            posixpath.normpath(posixpath.join(folder_with_slash(build_file), words)) + "/"
            for words in general_folders(self._builds, build_file)
            if not (words.startswith("*") and is_vague(words.strip("*/") + "/"))
        ]

    def _find_general(self, part: str) -> list[str]:
        """List those of the nearest build files at or above a folder."""
        own = [path for path in self._builds.texts if folder_with_slash(path) == part]
        if not own:
            return self._general(folder_with_slash(part[:-1])) if part else []
        return [pattern for path in own for pattern in self._patterns(path)]

    def _find_general_place(self, part: str, folder: str) -> int | None:
        patterns = enumerate(self._general(part))
        return next((n for n, each in patterns if fnmatchcase(folder or "./", each)), None)

    def searched_first(self, part: str, folders: Iterable[str]) -> list[str]:
        """Return those of these folders that the source files in a folder surely search first."""
        places = {folder: self._general_place(part, folder) for folder in folders}
        first = min((place for place in places.values() if place is not None), default=-1)
        return [folder for folder, place in places.items() if place == first]

    def may_be_searched(self, source: str, folder: str) -> bool:
        return bool(self._naming(source, folder))

    def is_searched(self, source: str, folder: str) -> bool:
        """Tell whether a build names a folder for all its source files, and under no condition."""
        return any(folder in self._patterns(path) for path in self._naming(source, folder))

    def may_come_first(self, source: str, folder: str, other: str) -> bool:
        """Tell whether a build file names a folder for a source file, and no sooner the other."""
        own, others = self._places(folder), self._places(other)
        naming = self._naming(source, folder)
        return any(path not in others or own[path] < others[path] for path in naming)
