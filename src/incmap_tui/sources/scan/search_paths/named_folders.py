"""The search folders that build files name. A file may name them for only some of its targets."""

from functools import cache, cached_property

from incmap_tui.model.text import folder_with_slash
from incmap_tui.sources.scan.build_files.searching import search_folders
from incmap_tui.sources.scan.build_files.texts import BuildFiles
from incmap_tui.sources.scan.search_paths.folder_names import is_vague


class NamedFolders:
    def __init__(self, builds: BuildFiles) -> None:
        self._builds = builds
        self._places = cache(self._find_places)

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

    def may_come_first(self, source: str, folder: str, other: str) -> bool:
        """Tell whether a build file above a source file names a folder, and no sooner the other."""
        return any(
            source.startswith(folder_with_slash(path))
            and place < self._places(other).get(path, place + 1)
            for path, place in self._places(folder).items()
        )
