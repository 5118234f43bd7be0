"""What the builds tell the review about a project."""

from collections import defaultdict
from functools import cache

from incmap_tui.c_text.system_headers import SystemIncludes
from incmap_tui.compiling.search import Resolver
from incmap_tui.proving.builds import Builds
from incmap_tui.proving.edits import FileText
from incmap_tui.proving.protected import why_not_editable
from incmap_tui.proving.review.project import ReviewedProject


def _includes_of_system_headers(builds: Builds) -> dict[str, set[tuple[str, str]]]:
    found: dict[str, set[tuple[str, str]]] = defaultdict(set)
    scans = (scan for each in builds.configurations for scan in each.build.scans)
    for file in {id(file): file for scan in scans for file in scan.files}.values():
        if file.path not in builds.uses:
            found[file.path].update((each.spelling[1:-1], each.path) for each in file.includes)
    return found


def _own_search_folders(builds: Builds) -> list[str]:
    folders: list[str] = []
    for search in sorted({scan.search for scan in builds.first.build.scans}):
        folders += [*search.quote_folders, *search.angle_folders]
    return [f for f in dict.fromkeys(folders) if builds.first.layout.is_project_file(f + "/")]


class BuiltProject(ReviewedProject):
    def __init__(self, builds: Builds) -> None:
        super().__init__(builds.first.layout.top, builds.settings)
        self._builds, self._resolver = builds, Resolver()
        self.compiled = builds.uses.keys()
        self.search_folders = _own_search_folders(builds)
        self.build_folders = [each.build_folder for each in builds.configurations]
        system_paths: dict[str, str] = {}
        original_of = cache(builds.original_of)
        for path, uses in builds.uses.items():
            for include in {include for use in uses for include in use.file.includes}:
                is_own = include.path in builds.uses
                node = original_of(include.path) if is_own else f"<{include.spelling[1:-1]}>"
                if include.spelling:
                    self.taken[path][include.spelling] = node
                    if not is_own:
                        system_paths.setdefault(node, include.path)
                elif is_own:
                    self.forced[path].add(node)
        self.system = SystemIncludes(system_paths, _includes_of_system_headers(builds))

    def text_of(self, path: str) -> FileText:
        return self._builds.text_of(path)

    def id_of(self, path: str) -> str:
        return self._builds.id_of(path)

    def why_not_editable(self, path: str) -> str:
        return why_not_editable(self._builds, path)

    def folders_searched_for(self, path: str) -> list[str]:
        if path not in self.compiled:
            return super().folders_searched_for(path)
        _, scan, file = self._builds.uses[path][0]
        return [file.folder, *scan.search.quote_folders, *scan.search.angle_folders]

    def compilers_find(self, path: str, spelling: str, header: str) -> bool | None:
        if path not in self.compiled:
            return None
        uses = self._builds.uses[path]
        found = {self._resolver.resolve(use.scan.search, use.file.folder, spelling) for use in uses}
        return all(each and header in (each, self._builds.original_of(each)) for each in found)
