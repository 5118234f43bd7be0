"""The builds that a cut must hold in: which of their commands read which files."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.database import locate_database
from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.scanner import Scanner
from incmap_tui.compiling.scans import Build, Failure, Scan
from incmap_tui.model.progress import Progress
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, distinct_suffixes
from incmap_tui.proving.edits import FileText, Removal
from incmap_tui.sources.build.layout import Layout
from incmap_tui.sources.checkout import Checkout
from incmap_tui.storage.files import read_bytes


class Configuration(NamedTuple):
    name: str
    build: Build
    layout: Layout
    scanner: Scanner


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
        databases = list(dict.fromkeys(map(locate_database, settings.builds)))
        self.configurations = []
        for name, database in zip(_names(databases), databases, strict=True):
            scanner = Scanner(database, settings, progress)
            build = scanner.scan()
            layout = Layout(build, settings.source)
            self.configurations.append(Configuration(clean(name), build, layout, scanner))
        self.first = self.configurations[0]
        self.bytes_of = cache(read_bytes)
        self.uses: dict[str, list[Use]] = defaultdict(list)  # of the project's files
        for configuration in self.configurations:
            is_own = cache(configuration.layout.is_project_file)
            for scan in dict.fromkeys(configuration.build.scans):
                for file in scan.files:
                    if is_own(file.path):
                        self.uses[file.path].append(Use(configuration, scan, file))
        self.uses = dict(self.uses)
        self._checkout = Checkout(self.first.layout.top)

    def id_of(self, path: str) -> str:
        return clean(self.first.layout.id_of(path))

    def text_of(self, path: str) -> FileText:
        return FileText(self.bytes_of(path))

    def removals(self, includer: str, target: str) -> frozenset[Removal]:
        """Every line of the includer that brings the target in some configuration."""
        includes = {
            i for use in self.uses.get(includer, ()) for i in use.file.includes if i.spelling
        }
        spellings = {include.spelling for include in includes if include.path == target}
        text = self.text_of(includer)
        return frozenset(
            Removal(includer, line, include.spelling)
            for include in includes
            if include.spelling in spellings
            for line in text.lines_including(include.line, include.spelling)
        )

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

    def _may_read(self, build: Build, source: str, paths: Collection[str]) -> bool:
        """By the text of its includes, on every branch."""
        if source == build.database:
            return True  # the entry names no file
        if not os.path.exists(source):
            return self.first.layout.is_generated(source)
        forced = {i.path for scan in build.scans for i in scan.files[0].includes if not i.spelling}
        starts = [source, *filter(self.uses.__contains__, forced)]
        files = list(map(self.first.layout.id_of, starts))
        seen = set(files)
        for file in files:
            for directive in self._checkout.directives(file) or ():
                fresh = set(self._checkout.resolve(file, directive)) - seen
                seen |= fresh
                files += fresh
        return any(os.path.realpath(self._checkout.full_path(file)) in paths for file in files)

    def unchecked_readers(self, paths: Collection[str]) -> Iterator[tuple[Configuration, Failure]]:
        """Entries that could not be preprocessed, and that may read any of these files."""
        for configuration in self.configurations:
            build = configuration.build
            for failure in (*build.failures, *build.assembly):
                if self._may_read(build, failure.source, paths):
                    yield configuration, failure
