"""The output of `-E -dI`: which files were read, what each includes, and what each weighs."""

import filecmp
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from incmap_tui.compiling.search import Resolver, Search
from incmap_tui.model.errors import FormatError

READING_FLAGS = ("-E", "-dI", "-v")
# The marker for entering a file (1) or coming back to one (2).
CHANGE_OF_FILE = re.compile(rb'\n# (\d+) "([^\n]*)" ([12])(?: [34])*(?=\n)')
_MARKER = re.compile(rb'\n# (\d+) "([^\n]*)"(?: [34])*(?=\n|$)')
_INCLUDE = re.compile(rb'\n#(include|include_next|import|__include_macros) ("[^\n"]*"|<[^\n>]*>).*')
_RAW_STRING = re.compile(rb'R"([^\s()\\"]{0,16})\(.*?\)\1"', re.S)
_ESCAPE = re.compile(rb"\\([0-7]{3}|.)")
_WHITE_SPACE = b" \t\r\n\f\v"
_NOT_FILES = (b"<built-in>", b"<command-line>", b"<command line>")


class Include(NamedTuple):
    path: str
    line: int  # 0 where a flag forces it
    spelling: str  # with its quotes or brackets; "" where a flag forces it
    is_next: bool = False  # `#include_next`


class FileScan(NamedTuple):
    """One file as one command reads it. Paths are real."""

    path: str
    folder: str  # where the compiler met it, which a symlink makes another than its own
    includes: tuple[Include, ...]
    bytes: int  # preprocessed, without white space
    lines: int  # preprocessed, and not blank


class _PrintedInclude(NamedTuple):
    line: int
    spelling: str
    is_next: bool


class _Section(NamedTuple):
    """The text between two changes of file."""

    directives: tuple[_PrintedInclude, ...]
    last_name: bytes | None  # in its last marker
    bytes: int
    lines: int
    code_hash: int


class Reading(NamedTuple):
    files: list[FileScan]  # the source file first
    unresolved: list[str]  # skipped includes that fit no file that was read
    code_hash: int  # of the text alone; it holds within this process
    paths_met: dict[str, str]  # from each as the compiler printed it, to its real path


@dataclass(slots=True)
class _File:
    path: str
    folder: str
    includes: dict[Include, None] = field(default_factory=dict)
    bytes: int = 0
    lines: int = 0


def _blank_raw_string(found: re.Match[bytes]) -> bytes:
    return found[0].replace(b"\n#", b"\n_")


def _read_section(text: bytes, line: int, name: bytes) -> _Section:
    """`text` starts with the line end of a marker for `line`."""
    original = text
    if b'R"' in text:
        text = _RAW_STRING.sub(_blank_raw_string, text)
    pieces = _MARKER.split(text)
    directives = []
    for start, piece in zip((line, *pieces[1::3]), pieces[::3], strict=True):
        for found in _INCLUDE.finditer(piece) if b"\n#" in piece else ():
            number = int(start) + piece.count(b"\n", 0, found.start())
            directives.append(
                _PrintedInclude(number, os.fsdecode(found[2]), found[1] == b"include_next")
            )
    code = b"".join(pieces[::3])
    code = _INCLUDE.sub(b"", code) if directives else code
    # `__FILE__` counts as the bare name, so that a size is the same wherever the project lies.
    folders = code.count(b'"' + name + b'"') * (name.rfind(b"/") + 1)
    lines = list(filter(bytes.strip, code.split(b"\n")))
    return _Section(
        directives=tuple(directives),
        bytes=len(code.translate(None, _WHITE_SPACE)) - folders,
        lines=len(lines),
        # Blank lines and markers are part of a raw string's value.
        code_hash=hash(original if b'R"' in original else tuple(lines)),
        last_name=pieces[-2] if pieces[1:] else None,
    )


def unescaped(name: bytes) -> str:
    def character(found: re.Match[bytes]) -> bytes:
        if len(found[1]) == 3:
            return bytes([int(found[1], 8) & 255])
        return {b"n": b"\n", b"t": b"\t"}.get(found[1], found[1])

    return os.fsdecode(_ESCAPE.sub(character, name) if b"\\" in name else name)


def _copy_among(path: str, others: Iterable[str]) -> str:
    """To GCC, `#pragma once` covers every copy of a file."""
    with suppress(OSError):
        return next((other for other in others if filecmp.cmp(path, other)), "")
    return ""


class OutputReader:
    """Most of a source file's text is headers that others have too, and is read only once."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._sections: dict[int, _Section] = {}  # by hash, as the texts would fill the memory
        self._places: dict[tuple[str, bytes], tuple[str, str, str]] = {}
        self._skipped: dict[Search, dict[tuple[str, str, _PrintedInclude], Include]] = {}
        self._scans: dict[FileScan, FileScan] = {}

    def shared(self, scan: FileScan) -> FileScan:
        """One object for all that are equal."""
        return self._scans.setdefault(scan, scan)

    def _section(self, text: bytes, line: bytes, name: bytes) -> _Section:
        key = hash((text, line, name))
        if key not in self._sections:
            self._sections[key] = _read_section(text, int(line), name)
        return self._sections[key]

    def _place(self, directory: str, name: bytes) -> tuple[str, str, str]:
        """The path as printed, its real path, and its folder's."""
        if (directory, name) not in self._places:
            path, resolver = os.path.join(directory, unescaped(name)), self._resolver
            folder = resolver.real_folder(os.path.dirname(path))
            self._places[directory, name] = path, resolver.real_path(path), folder
        return self._places[directory, name]

    def path_of(self, directory: str, name: bytes) -> str:
        """The real path behind a name in a marker."""
        return self._place(directory, name)[1]

    def _skipped_include(self, search: Search, file: _File, directive: _PrintedInclude) -> Include:
        after = file.path if directive.is_next else ""
        path = self._resolver.resolve(search, file.folder, directive.spelling, after)
        return Include(path or "", *directive)

    def read(self, output: bytes, directory: str, source: str, search: Search) -> Reading:
        """Raises `FormatError` for output that is not a preprocessor's."""
        pieces = CHANGE_OF_FILE.split(b"\n" + output)
        if not (start := _MARKER.match(pieces[0])):
            raise FormatError("its output is not that of GCC or Clang")
        printed, path, folder = self._place(directory, os.fsencode(source).replace(b"\\", b"\\\\"))
        root = _File(path, folder)
        files, stack, met, hashes = {path: root}, [root], {printed: path}, []
        known_skips, unresolved = self._skipped.setdefault(search, {}), []
        by_spelling: dict[str, str] = {}
        name, line = start[2], start[1]
        for place in range(0, len(pieces), 4):
            file, section = stack[-1], self._section(pieces[place], line, name)
            file.bytes += section.bytes
            file.lines += section.lines
            hashes += [section.code_hash] if section.bytes else []
            is_forced = (section.last_name or name) in _NOT_FILES
            line, name, change = pieces[place + 1 : place + 4] or (b"", b"", b"")
            enters = change == b"1" and name not in _NOT_FILES
            skipped = () if is_forced and len(stack) > 1 else section.directives
            for directive in skipped[:-1] if enters else skipped:
                key = file.path, file.folder, directive
                if key not in known_skips:
                    known_skips[key] = self._skipped_include(search, file, directive)
                include = known_skips[key]
                if include.path not in files:  # such as one from a framework
                    known = by_spelling.get(directive.spelling) or _copy_among(include.path, files)
                    include = include._replace(path=known)
                if include.path:
                    file.includes[include] = None
                else:
                    unresolved.append(directive.spelling)
            if enters:
                printed, path, folder = self._place(directory, name)
                met[printed] = path
                if is_forced or not skipped:
                    file.includes[Include(path, 0, "")] = None
                else:
                    file.includes[Include(path, *skipped[-1])] = None
                    by_spelling[skipped[-1].spelling] = path
                stack.append(files.get(path) or files.setdefault(path, _File(path, folder)))
            elif change == b"1":
                stack.append(root)
            elif change and len(stack) > 1:
                stack.pop()
        scans = [
            self.shared(FileScan(f.path, f.folder, tuple(f.includes), f.bytes, f.lines))
            for f in files.values()
        ]
        return Reading(scans, unresolved, hash(tuple(hashes)), met)
