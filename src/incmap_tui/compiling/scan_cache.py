"""Each command's scan, kept until the command or anything that it read changes."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.database import SEARCH_VARIABLES
from incmap_tui.compiling.preprocessed import FileScan, Include, OutputReader
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.search import Resolver, Search
from incmap_tui.model.errors import InputError
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state, read_bytes

T = TypeVar("T")

_HAS_INCLUDE = re.compile(rb'__has_include\s*\(\s*("[^"\n]+"|<[^>\n]+>)')
_SYSTEM_FOLDERS = ("/usr/include/", "/usr/lib/")  # not worth reading for `__has_include`


def _numbered(table: dict[T, int], value: T) -> int:
    return table.setdefault(value, len(table))


def _files_asked_about(path: str) -> list[str]:
    """The spellings in a file's `__has_include` tests, which leave no trace in the output."""
    with suppress(InputError):
        if not path.startswith(_SYSTEM_FOLDERS):
            return list(map(os.fsdecode, _HAS_INCLUDE.findall(read_bytes(path))))
    return []


class ScanCache:
    def __init__(self, database: str, resolver: Resolver, reader: OutputReader) -> None:
        variables = [os.environ.get(name, "") for name in SEARCH_VARIABLES]
        self._entry = CacheEntry([database], variables, kind="scans")
        self._resolver, self._reader = resolver, reader
        self.states: dict[str, str] = {}  # as first seen in this run
        self._lookups: dict[Search, dict[int, str]] = {}
        self._asked_about = cache(_files_asked_about)

    def state_of(self, path: str) -> str:
        if path not in self.states:
            self.states[path] = file_state(path)
        return self.states[path]

    def _file_mark(self, search: Search, file: FileScan) -> str:
        """Its state, and where its includes lead now: a new header may hide an old one."""
        resolve = self._resolver.resolve
        found = [
            resolve(search, file.folder, include.spelling, file.path * include.is_next)
            for include in file.includes
            if include.spelling
        ]
        found += [resolve(search, file.folder, name) for name in self._asked_about(file.path)]
        return f"{self.state_of(file.path)} {found}"

    def mark_of(self, scan: Scan) -> str:
        """Differs whenever scanning again might give another result."""
        search, command = scan.search, scan.command
        self._resolver.folders_seen.update(search.missing_folders)
        parts = [repr(command), self.state_of(command.compiler)]
        parts.append(self._resolver.real_path(command.source))
        parts += filter(os.path.isdir, search.missing_folders)
        marks = self._lookups.setdefault(search, {})
        for file in scan.files:
            if id(file) not in marks:  # the reader keeps each alive
                marks[id(file)] = self._file_mark(search, file)
            parts.append(marks[id(file)])
        return digest(parts)

    def _stored_scans(self, stored: Any, commands: Iterable[Command]) -> dict[Command, Scan]:
        files = [
            self._reader.shared(FileScan(path, folder, tuple(map(Include._make, includes)), *sizes))
            for path, folder, includes, *sizes in stored["files"]
        ]
        searches = [Search._make(map(tuple, folders)) for folders in stored["searches"]]
        scans = {}
        for command in commands:
            if record := stored["scans"].get(digest([repr(command)])):
                mark, compiler, search, numbers, unresolved = record
                read = [files[number] for number in numbers]
                scan = Scan(command, compiler, searches[search], read, unresolved)
                if self.mark_of(scan) == mark:
                    scans[command] = scan
        return scans

    def read(self, commands: Iterable[Command]) -> dict[Command, Scan]:
        """Those that still hold."""
        data = self._entry.read_bytes()
        return self._stored_scans(json.loads(data), commands) if data else {}

    def write(self, scans: Iterable[Scan]) -> None:
        files: dict[int, int] = {}
        objects: dict[int, FileScan] = {}
        searches: dict[Search, int] = {}
        records = {}
        for scan in scans:
            objects.update((id(file), file) for file in scan.files)
            records[digest([repr(scan.command)])] = (
                self.mark_of(scan),
                scan.compiler,
                _numbered(searches, scan.search),
                [_numbered(files, id(file)) for file in scan.files],
                scan.unresolved,
            )
        stored = {"files": list(objects.values()), "searches": list(searches), "scans": records}
        self._entry.write_bytes(json.dumps(stored, separators=(",", ":")).encode())
