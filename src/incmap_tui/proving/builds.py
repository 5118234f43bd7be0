"""The builds that a cut must hold in: which of their commands read which files."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from incmap_tui.compiling.database_places import locate_database
from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.processes import usable_cores
from incmap_tui.compiling.scanner import Scanner
from incmap_tui.compiling.scans import Build, Scan
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_header
from incmap_tui.model.progress import Progress
from incmap_tui.model.settings import Settings
from incmap_tui.model.text import clean, distinct_suffixes
from incmap_tui.proving.edits import Cut, Edits, FileText
from incmap_tui.proving.generated import GeneratedFiles
from incmap_tui.sources.compile_db.layout import BuildLayout
from incmap_tui.storage.files import read_bytes
from incmap_tui.storage.folders import is_under

_FILLED_IN = re.compile(rb"@\w+@|\$\{\w+\}|#\s*(?:cmakedefine|mesondefine|undef)")
_TELLING_LENGTH = 13  # shorter lines, such as `#pragma once`, are in many files
_FEWEST_TELLING_LINES = 2
_SHARE_OF_A_COPY = 0.9  # of the telling lines


class Configuration(NamedTuple):
    """One compile database, with all that its commands read."""

    name: str
    build: Build
    layout: BuildLayout
    scanner: Scanner

    @property
    def build_folder(self) -> str:
        """Return the folder that the build runs in, since a database is often copied out of it."""
        here = os.path.dirname(os.path.realpath(self.build.database))
        nearest = min(self.build.directories, key=len, default=here)
        return here if os.path.exists(here + "/CMakeCache.txt") else nearest


class Use(NamedTuple):
    """One file, as one command of one configuration reads it."""

    configuration: Configuration
    scan: Scan
    file: FileScan


def _names(databases: list[str]) -> list[str]:
    """Name each database by as little of its path as tells it from the others."""
    folders = [os.path.dirname(path) for path in databases]
    return distinct_suffixes(folders if len(set(folders)) == len(folders) else databases)


class Builds:
    """Every configuration that the user has named. The first gives the figures."""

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
        self._copies_of = cache(self._find_copies)
        self._lines_of = cache(lambda path: set(map(bytes.strip, self.bytes_of(path).splitlines())))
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
        """Find every line of the includer that brings the target in some configuration."""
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
        """List the project's headers that a scan reads at or above the paths, the nearest first."""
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
        """List a file's namesakes that a build generates, or reads from another checkout."""
        copies, own_id = [], self.first.layout.id_of(path)
        for other in self._by_name[os.path.basename(path)]:
            layouts = (use.configuration.layout for use in self.uses[other])
            in_its_place = any(layout.id_of(other) == own_id for layout in layouts)
            is_elsewhere = in_its_place and not is_under(other, self.first.layout.top)
            if other != path and (is_elsewhere or self.is_generated(other)):
                copies.append(other)
        return copies

    @cached_property
    def _generated_files(self) -> list[str]:
        return [path for path in self.uses if self.is_generated(path)]

    @cached_property
    def _by_content(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for path in self.uses:
            with suppress(InputError):
                found[self.bytes_of(path)].append(path)
        return found

    def _with_same_bytes(self, path: str) -> list[str]:
        with suppress(InputError):
            return [other for other in self._by_content[self.bytes_of(path)] if other != path]
        return []

    def _find_copies(self, path: str) -> list[str]:
        """List a file's exact copies, under any name, that the builds read and would make again."""
        same = self._with_same_bytes(path)
        namesakes = self.copies_in_builds(path) if same else []
        return [other for other in same if other in namesakes or self.is_generated(other)]

    def made_from(self, path: str) -> list[str]:
        """List the generated files that hold nearly all of a file's lines, but are no exact copies.

        A build makes such a file by filling in a template, or by joining several files.
        """
        if not self._generated_files or self.is_generated(path):
            return []
        lines = {line for line in self._lines_of(path) if len(line) >= _TELLING_LENGTH}
        kept = {line for line in lines if not _FILLED_IN.search(line)}
        has_blanks = len(kept) < len(lines)
        share = _SHARE_OF_A_COPY
        if len(kept) < (1 if has_blanks else _FEWEST_TELLING_LINES):
            if not is_header(path):
                return []
            kept, share = self._lines_of(path) - {b""}, 1  # a short file must be there in full
        return [
            other
            for other in self._generated_files
            if other not in self._copies_of(path)
            and len(kept & self._lines_of(other)) >= max(share * len(kept), 1)
        ]

    def original_of(self, path: str) -> str:
        """Return the file that this one is a copy of, or else the same file."""
        originals = [other for other in self._with_same_bytes(path) if not self.is_generated(other)]
        originals.sort(key=lambda other: os.path.basename(other) != os.path.basename(path))
        return next((other for other in originals if path in self._copies_of(other)), path)

    def with_copies(self, edits: Edits) -> Edits:
        """Add the same edits to each file's exact copies, which get them at the next build."""
        return edits | {
            edit._replace(path=copy) for edit in edits for copy in self._copies_of(edit.path)
        }
