"""Reads the output of `-E -dI` for the files that were read, their includes and their sizes."""

import filecmp
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from incmap_tui.compiling.line_markers import (
    PSEUDO_FILES,
    Section,
    split_sections,
    split_stretches,
    unescaped,
)
from incmap_tui.compiling.search import Resolver, Search
from incmap_tui.model.errors import FormatError

READING_FLAGS = ("-E", "-dI", "-v")
_INCLUDE = re.compile(rb'\n#(include|include_next|import|__include_macros) ("[^\n"]*"|<[^\n>]*>).*')
_RAW_STRING = re.compile(rb'R"([^\s()\\"]{0,16})\(.*?\)\1"', re.S)
_WHITE_SPACE = b" \t\r\n\f\v"


class Include(NamedTuple):
    path: str
    line: int  # 0 where a flag forces it
    spelling: str  # with its quotes or brackets; "" where a flag forces it
    is_next: bool = False  # `#include_next`


class FileScan(NamedTuple):
    """A file scan describes one file as one command reads it. Its paths have no symlinks."""

    path: str
    folder: str  # where the compiler found it; through a symlink, that is not the folder of `path`
    includes: tuple[Include, ...]
    bytes: int  # preprocessed, without white space
    lines: int  # preprocessed, and not blank


class _PrintedInclude(NamedTuple):
    """This is an include directive as `-dI` prints it, whether or not a file was entered."""

    line: int
    spelling: str
    is_next: bool


class _Summary(NamedTuple):
    """A summary holds what is needed of one section, so that its text need not be kept."""

    directives: tuple[_PrintedInclude, ...]
    ends_in_pseudo_file: bool  # so a file that is entered next is forced by a flag
    bytes: int
    lines: int
    code_hash: int


class _Place(NamedTuple):
    """A place says where the name in a marker leads."""

    printed_path: str
    real_path: str
    real_folder: str  # the folder of the printed path, not that of the real one


class Reading(NamedTuple):
    """A reading is all that one command's preprocessed text says."""

    files: list[FileScan]  # the source file first
    unresolved: list[str]  # skipped includes that fit no file that was read
    code_hash: int  # of the code without its markers; only comparable within one process
    paths_met: dict[str, str]  # the real path of each path that the compiler printed


@dataclass(slots=True)
class _File:
    """This gathers one file's includes and sizes until they become a `FileScan`."""

    path: str
    folder: str
    includes: dict[Include, None] = field(default_factory=dict)
    bytes: int = 0
    lines: int = 0


def _blank_raw_string(found: re.Match[bytes]) -> bytes:
    """Disguise the lines of a raw string that would look like directives or markers."""
    return found[0].replace(b"\n#", b"\n_")


def _summarise(section: Section) -> _Summary:
    original = section.text
    has_raw_string = b'R"' in original
    if has_raw_string:
        section = section._replace(text=_RAW_STRING.sub(_blank_raw_string, original))
    stretches = split_stretches(section)
    directives = []
    for stretch in stretches:
        if b"\n#" not in stretch.text:
            continue
        for found in _INCLUDE.finditer(stretch.text):
            line = stretch.line + stretch.text.count(b"\n", 0, found.start())
            is_next = found[1] == b"include_next"
            directives.append(_PrintedInclude(line, os.fsdecode(found[2]), is_next))
    code = b"".join([stretch.text for stretch in stretches])
    if directives:
        code = _INCLUDE.sub(b"", code)
    # `__FILE__` counts as the bare name, so that a size is the same wherever the project lies.
    folder_bytes = code.count(b'"' + section.name + b'"') * (section.name.rfind(b"/") + 1)
    lines = list(filter(bytes.strip, code.split(b"\n")))
    return _Summary(
        directives=tuple(directives),
        ends_in_pseudo_file=(stretches[-1].name or section.name) in PSEUDO_FILES,
        bytes=len(code.translate(None, _WHITE_SPACE)) - folder_bytes,
        lines=len(lines),
        # Blank lines and markers are part of a raw string's value.
        code_hash=hash(original if has_raw_string else tuple(lines)),
    )


def _copy_among(path: str, others: Iterable[str]) -> str:
    """Return the first of the other files with the same content as this one, or else "".

    GCC skips every copy of a file that has `#pragma once`.
    """
    with suppress(OSError):
        return next((other for other in others if filecmp.cmp(path, other)), "")
    return ""


class OutputReader:
    """An output reader reads the preprocessed texts of many commands.

    Most of each text is headers that other commands print too, so each section is parsed only once.
    """

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._summaries: dict[int, _Summary] = {}  # by hash, as the texts would fill the memory
        self._places: dict[tuple[str, bytes], _Place] = {}
        self._skipped: dict[Search, dict[tuple[str, str, _PrintedInclude], Include]] = {}
        self._scans: dict[FileScan, FileScan] = {}

    def shared(self, scan: FileScan) -> FileScan:
        """Return the one kept object that equals this scan, to save memory."""
        return self._scans.setdefault(scan, scan)

    def _summary_of(self, section: Section) -> _Summary:
        key = hash((section.text, section.line, section.name))
        if key not in self._summaries:
            self._summaries[key] = _summarise(section)
        return self._summaries[key]

    def _place(self, directory: str, name: bytes) -> _Place:
        if (directory, name) not in self._places:
            path = os.path.join(directory, unescaped(name))
            folder = self._resolver.real_folder(os.path.dirname(path))
            self._places[directory, name] = _Place(path, self._resolver.real_path(path), folder)
        return self._places[directory, name]

    def path_of(self, directory: str, name: bytes) -> str:
        """Return the real path that a name in a line marker stands for."""
        return self._place(directory, name).real_path

    def _skipped_include(self, search: Search, file: _File, directive: _PrintedInclude) -> Include:
        after = file.path if directive.is_next else ""
        path = self._resolver.resolve(search, file.folder, directive.spelling, after)
        return Include(path or "", *directive)

    def read(self, output: bytes, directory: str, source: str, search: Search) -> Reading:
        """Work out from one command's output which files it read, and what each includes.

        Raises `FormatError` for output that is not a preprocessor's.
        """
        sections = split_sections(output)
        if not sections[0].name:
            raise FormatError("its output is not that of GCC or Clang")
        place = self._place(directory, os.fsencode(source).replace(b"\\", b"\\\\"))
        root = _File(place.real_path, place.real_folder)
        files = {root.path: root}
        stack = [root]
        paths_met = {place.printed_path: root.path}
        paths_by_spelling: dict[str, str] = {}
        known_skips = self._skipped.setdefault(search, {})
        unresolved = []
        hashes = []
        for section, following in zip_longest(sections, sections[1:]):
            file = stack[-1]
            summary = self._summary_of(section)
            file.bytes += summary.bytes
            file.lines += summary.lines
            if summary.bytes:
                hashes.append(summary.code_hash)
            directives = summary.directives
            if summary.ends_in_pseudo_file and len(stack) > 1:
                directives = ()
            enters = following and following.enters_file and following.name not in PSEUDO_FILES
            # Only the last directive can enter a file. A guard made the compiler skip the others.
            skipped = directives[:-1] if enters else directives
            for directive in skipped:
                key = (file.path, file.folder, directive)
                if key not in known_skips:
                    known_skips[key] = self._skipped_include(search, file, directive)
                include = known_skips[key]
                if include.path not in files:  # such as one from a framework
                    path = paths_by_spelling.get(directive.spelling)
                    include = include._replace(path=path or _copy_among(include.path, files))
                if include.path:
                    file.includes[include] = None
                else:
                    unresolved.append(directive.spelling)
            if enters:
                printed_path, path, folder = self._place(directory, following.name)
                paths_met[printed_path] = path
                if summary.ends_in_pseudo_file or not directives:
                    file.includes[Include(path, 0, "")] = None
                else:
                    file.includes[Include(path, *directives[-1])] = None
                    paths_by_spelling[directives[-1].spelling] = path
                if path not in files:
                    files[path] = _File(path, folder)
                stack.append(files[path])
            elif following and following.enters_file:
                stack.append(root)  # a pseudo-file counts as part of the source file
            elif following and len(stack) > 1:
                stack.pop()
        scans = [
            self.shared(FileScan(f.path, f.folder, tuple(f.includes), f.bytes, f.lines))
            for f in files.values()
        ]
        return Reading(scans, unresolved, hash(tuple(hashes)), paths_met)
