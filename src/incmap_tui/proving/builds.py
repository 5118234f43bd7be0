"""The builds that a cut must hold in: which of their commands read which files."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.database import locate_database
from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.compiling.scanner import Scanner
from incmap_tui.compiling.scans import Build, Scan
from incmap_tui.model.progress import Progress
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, distinct_suffixes
from incmap_tui.proving.edits import Cut, Edits, FileText
from incmap_tui.proving.generated import GeneratedFiles
from incmap_tui.sources.checkout import Checkout
from incmap_tui.sources.compile_db.layout import BuildLayout
from incmap_tui.storage.files import read_bytes
from incmap_tui.storage.folders import is_under


class Configuration(NamedTuple):
    name: str
    build: Build
    layout: BuildLayout
    scanner: Scanner

    @property
    def build_folder(self) -> str:
        """A database is often copied out of it."""
        here = os.path.dirname(os.path.realpath(self.build.database))
        nearest = min(self.build.directories, key=len, default=here)
        return here if os.path.exists(here + "/CMakeCache.txt") else nearest


class Use(NamedTuple):
    """A file as one scan reads it."""

    configuration: Configuration
    scan: Scan
    file: FileScan


def _names(databases: list[str]) -> list[str]:
    folders = [os.path.dirname(path) for path in databases]
    return distinct_suffixes(folders if len(set(folders)) == len(folders) else databases)


class Builds:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings, self.jobs = settings, settings.jobs or usable_cores()
        databases = list(dict.fromkeys(map(locate_database, settings.builds)))
        self.configurations = []
        for name, database in zip(_names(databases), databases, strict=True):
            scanner = Scanner(database, settings, progress)
            build = scanner.scan()
            layout = BuildLayout(build, settings.source)
            self.configurations.append(Configuration(clean(name), build, layout, scanner))
        self.first = self.configurations[0]
        self.bytes_of = cache(read_bytes)
        self.text_of = cache(lambda path: FileText(self.bytes_of(path)))
        self.uses: dict[str, list[Use]] = defaultdict(list)  # of the project's files
        self._configuration_of: dict[Scan, Configuration] = {}
        is_own = cache(self._is_project_file)
        for configuration in self.configurations:
            for scan in dict.fromkeys(
                [*configuration.build.scans, *configuration.build.header_scans]
            ):
                self._configuration_of[scan] = configuration
                for file in scan.files:
                    if is_own(file.path):
                        self.uses[file.path].append(Use(configuration, scan, file))
        self.uses = dict(self.uses)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self.uses:
            self._by_name[os.path.basename(path)].append(path)
        self.checkout = Checkout(self.first.layout.top)
        folders = {c.build_folder for c in self.configurations}
        self.generated = GeneratedFiles(self.first.layout.top, folders, self.uses)

    def _is_project_file(self, path: str) -> bool:
        return any(each.layout.is_project_file(path) for each in self.configurations)

    def is_generated(self, path: str) -> bool:
        is_output = any(each.layout.is_generated(path) for each in self.configurations)
        return is_output or self.generated.holds(path)

    def place_words(self, configuration: Configuration) -> str:
        return f" (in {configuration.name})" if self.configurations[1:] else ""

    def configuration_of(self, scan: Scan) -> Configuration:
        return self._configuration_of[scan]

    def place_words_of(self, scan: Scan) -> str:
        return self.place_words(self.configuration_of(scan))

    def id_of(self, path: str) -> str:
        return clean(self.first.layout.id_of(path))

    def cut_of(self, includer: str, target: str) -> Cut | None:
        """Every line of the includer that brings the target in some configuration."""
        uses = [use for p in (includer, *self._copies_of(includer)) for use in self.uses.get(p, ())]
        includes = {i for use in uses for i in use.file.includes if i.spelling}
        spellings = {include.spelling for include in includes if include.path == target}
        found = {
            directive: include.spelling
            for include in sorted(includes)
            if include.spelling in spellings
            for directive in self.text_of(includer).directives_including(
                include.line, include.spelling
            )
        }
        directives = tuple(sorted(found, key=lambda directive: directive.line))
        return Cut(includer, target, found[directives[0]], directives) if found else None

    def scans_reading(self, paths: Iterable[str]) -> dict[Scan, Configuration]:
        return {use.scan: use.configuration for path in sorted(paths) for use in self.uses[path]}

    def headers_leading_to(self, scan: Scan, paths: Collection[str]) -> list[FileScan]:
        """The project's, the nearest first; any of the paths themselves too."""
        includers = defaultdict(list)
        own = [file for file in scan.files[1:] if file.path in self.uses]
        for file in own:
            for include in file.includes:
                includers[include.path].append(file)
        found = [file for file in own if file.path in paths]
        seen = {file.path for file in found}
        for file in found:
            for includer in includers[file.path]:
                if includer.path not in seen:
                    seen.add(includer.path)
                    found.append(includer)
        return found

    def copies_in_builds(self, path: str) -> list[str]:
        """Its namesakes that a build generates, or reads from another checkout in its place."""
        copies, own_id = [], self.first.layout.id_of(path)
        for other in self._by_name[os.path.basename(path)]:
            layouts = (use.configuration.layout for use in self.uses[other])
            in_its_place = any(layout.id_of(other) == own_id for layout in layouts)
            is_elsewhere = in_its_place and not is_under(other, self.first.layout.top)
            if other != path and (is_elsewhere or self.is_generated(other)):
                copies.append(other)
        return copies

    def _copies_of(self, path: str) -> list[str]:
        return [
            copy
            for copy in self.copies_in_builds(path)
            if self.bytes_of(copy) == self.bytes_of(path)
        ]

    def original_of(self, path: str) -> str:
        namesakes = (p for p in self._by_name[os.path.basename(path)] if not self.is_generated(p))
        return next((other for other in namesakes if path in self._copies_of(other)), path)

    def with_copies(self, edits: Edits) -> Edits:
        """An edit reaches a file's exact copies too, as soon as the build has run again."""
        return edits | {
            edit._replace(path=copy) for edit in edits for copy in self._copies_of(edit.path)
        }
