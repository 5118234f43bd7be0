"""Keeps each command's scan until the command, or anything that it read, changes."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from incmap_tui.compiling.commands import Command
from incmap_tui.compiling.database import SEARCH_VARIABLES
from incmap_tui.compiling.flags import FORCING_FLAGS, Flag
from incmap_tui.compiling.preprocessed import FileScan, Include, OutputReader
from incmap_tui.compiling.scans import Scan
from incmap_tui.compiling.search import Resolver, Search
from incmap_tui.model.errors import InputError
from incmap_tui.storage.cache import CacheEntry, digest
from incmap_tui.storage.files import file_state, read_bytes

T = TypeVar("T")

_CONDITION = re.compile(rb"^[ \t]*#[ \t]*(?:if|elif|define)\b(?:.*\\\r?\n)*.*", re.M)
_HEADER_NAME = re.compile(r'"[\w./+-]+\.\w+"|<[\w./+-]+>')
_HAS_INCLUDE = re.compile(r'__has_include\w*\s*\(\s*("[^"\n]+"|<[^>\n]+>)')
_FILE_FLAG = re.compile(r"(?:--?specs|-ivfsoverlay|-include-pch|-f[\w-]*list)=(.+)")
_SYSTEM_FOLDERS = ("/usr/include/", "/usr/lib/")  # not worth reading for `__has_include`


def _numbered(table: dict[T, int], value: T) -> int:
    """Return the value's number in the table, and give it the next one if it is new."""
    return table.setdefault(value, len(table))


def names_asked_about(path: str) -> list[str]:
    """List the headers that a file may test with `__has_include`, even through a macro.

    Such a test leaves no trace in the preprocessed text, so the file itself is read.
    """
    with suppress(InputError):
        if not path.startswith(_SYSTEM_FOLDERS):
            lines = os.fsdecode(b"\n".join(_CONDITION.findall(read_bytes(path))))
            return sorted({*_HAS_INCLUDE.findall(lines), *_HEADER_NAME.findall(lines)})
    return []


class ScanCache:
    """A scan cache stores each scan with a mark, which is a digest of all that it rests on."""

    def __init__(self, database: str, resolver: Resolver, reader: OutputReader) -> None:
        variables = [os.environ.get(name, "") for name in SEARCH_VARIABLES]
        self._entry = CacheEntry([database], variables, kind="scans")
        self._resolver, self._reader = resolver, reader
        self.states: dict[str, str] = {}  # as first seen in this run
        self._lookups: dict[Search, dict[int, str]] = {}
        self._asked_about = cache(names_asked_about)
        self._flags_mark = cache(self._mark_of_flags)

    def state_of(self, path: str) -> str:
        if path not in self.states:
            self.states[path] = file_state(path)
        return self.states[path]

    def _file_mark(self, search: Search, file: FileScan) -> str:
        """Describe a file's state and where its includes lead now.

        An unchanged file can come to include another, because a new header may hide an old one.
        """
        resolve = self._resolver.resolve
        found = []
        for include in file.includes:
            if include.spelling:
                after = file.path if include.is_next else ""
                found.append(resolve(search, file.folder, include.spelling, after))
        for name in self._asked_about(file.path):
            found += [resolve(search, file.folder, name, after) for after in ("", file.path)]
        return f"{self.state_of(file.path)} {found}"

    def _mark_of_flags(self, search: Search, directory: str, flags: tuple[Flag, ...]) -> str:
        """Describe where the folders and files that the flags name lead now."""
        found: list[str | None] = [*filter(os.path.isdir, search.missing_folders)]
        for folder in search.named_folders:
            self.state_of(folder)
            found.append(self._resolver.real_folder(folder))
        for name, value in flags:
            if name == "-D":
                for spelling in _HEADER_NAME.findall(value or ""):
                    found.append(self._resolver.resolve(search, directory, spelling))
            elif name in FORCING_FLAGS:
                found.append(self._resolver.resolve(search, directory, f'"{value}"'))
            if file := _FILE_FLAG.fullmatch(f"{name}={value}" if value else name):
                found.append(self.state_of(os.path.join(directory, file[1])))
        return repr(found)

    def mark_of(self, scan: Scan) -> str:
        """Return a digest that changes whenever scanning again might give another result."""
        search, command = scan.search, scan.command
        self._resolver.folders_seen.update(search.missing_folders)
        parts = [repr(command), self.state_of(command.compiler)]
        parts.append(self._resolver.real_path(command.source))
        parts.append(self._flags_mark(search, command.directory, command.flags))
        marks = self._lookups.setdefault(search, {})
        for file in scan.files:
            if id(file) not in marks:  # the reader keeps every file alive, so no id is reused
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
        """Return the stored scans of these commands that are still current."""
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
