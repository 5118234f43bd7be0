"""The search folders that build files name. A file may name them for only some of its targets."""

import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property

from incmap_tui.model.file_types import is_c_family, side_part, without_template_suffix
from incmap_tui.model.text import base_name, folder_with_slash
from incmap_tui.sources.scan.build_files.locating import located
from incmap_tui.sources.scan.build_files.searching import general_folders, search_folders
from incmap_tui.sources.scan.build_files.targets import lists_source_in
from incmap_tui.sources.scan.build_files.texts import OF_CMAKE, BuildFiles
from incmap_tui.sources.scan.folder_names import is_vague
from incmap_tui.sources.scan.resolving import FOR_ONE_PLATFORM
from incmap_tui.sources.source_folders import folders_above

_INHERITING = (*OF_CMAKE, "meson.build")
_MAKEFILE = re.compile(r"(?i)(?:gnu)?makefile(?:\.am|\.in)?")  # it need not take flags from above


class NamedFolders:
    def __init__(self, builds: BuildFiles, files: Collection[str]) -> None:
        self._builds, self._files = builds, files
        self._places = cache(self._find_places)
        self._part_served_by = cache(self._find_part_served_by)
        self._patterns = cache(self._find_patterns)
        self._searching = cache(self._find_searching)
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

    @cached_property
    def _with_makefile(self) -> set[str]:
        paths = self._builds.texts
        return {folder_with_slash(path) for path in paths if _MAKEFILE.fullmatch(base_name(path))}

    @property
    def has_several_makefiles(self) -> bool:
        return len(self._with_makefile) > 1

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

    def _find_patterns(self, build_file: str, quoted: bool) -> list[str]:
        """List the folders that a build file has all its source files search, with wildcards."""
        if FOR_ONE_PLATFORM.search(build_file):
            return []
        given = general_folders(self._builds, build_file, quoted=quoted)
        return [
            pattern
            for pattern in located(self._builds, build_file, given, self._folders_with_code)
            if not (pattern.startswith("*") and is_vague(pattern.strip("*/") + "/"))
        ]

    def _find_searching(self, folder: str, quoted: bool) -> list[str]:
        """List the build files that have all their source files search a folder."""
        paths = self._builds.texts
        return [path for path in paths if (folder or "./") in self._patterns(path, quoted)]

    def _find_general(self, part: str) -> list[str]:
        """List those of the nearest build files at or above a folder, and what they inherit."""
        own = [path for path in self._builds.texts if folder_with_slash(path) == part]
        inherits = all(path.endswith(_INHERITING) for path in own)
        above = self._general(folder_with_slash(part[:-1])) if part and inherits else []
        return [*above, *(pattern for path in own for pattern in self._patterns(path, True))]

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

    def all_parts_searching(self, folder: str, *, quoted: bool) -> list[str]:
        return list(map(self._part_served_by, self._searching(folder, quoted)))

    def _parts_searching(self, source: str, folder: str, quoted: bool) -> list[str]:
        return list(filter(source.startswith, self.all_parts_searching(folder, quoted=quoted)))

    def is_searched(self, source: str, folder: str, *, quoted: bool) -> bool:
        """Tell whether a build names a folder for all its source files, and under no condition."""
        return bool(self._parts_searching(source, folder, quoted))

    def is_searched_by_own_build(self, source: str, folder: str) -> bool:
        """Tell whether that holds for brackets, and no nearer part may have flags of its own."""
        parts = self._parts_searching(source, folder, False)
        apart = [side_part(source), *filter(source.startswith, self._with_makefile)]
        nearest = max(map(len, apart))
        return any(len(part) >= nearest for part in parts)

    def ready_copy(self, template: str, fits: Mapping[str, str]) -> str | None:
        """Find the header that a build has in place of a template in a library that it compiles.

        Such a build passes over the library's own build, and so never fills in the template.
        """
        library, name = folder_with_slash(template), base_name(template)
        outside = {p: text for p, text in self._builds.texts.items() if not p.startswith(library)}
        for path, text in outside.items():
            is_configuring = base_name(path).startswith("configure")
            is_filling = (without_template_suffix(name) if is_configuring else name) in text
            if is_filling and library.startswith(self._part_served_by(path)):
                return None
        for folder, copy in fits.items():
            builds = set(map(folder_with_slash, outside.keys() & self._searching(folder, True)))
            files = (path for path in outside if folder_with_slash(path) in builds)
            if any(lists_source_in(self._builds, path, library) for path in files):
                return copy
        return None

    def may_come_first(self, source: str, folder: str, other: str) -> bool:
        """Tell whether a build file names a folder for a source file, and no sooner the other."""
        own, others = self._places(folder), self._places(other)
        naming = self._naming(source, folder)
        return any(path not in others or own[path] < others[path] for path in naming)
