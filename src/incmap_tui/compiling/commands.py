"""A database's entry as a command that is safe to run: no shell, no launcher and no output."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from incmap_tui.compiling.database import SEARCH_VARIABLES, DatabaseEntry, split_words
from incmap_tui.compiling.flags import (
    FORCING_FLAGS,
    PCH_FLAG,
    PRECOMPILED_SUFFIXES,
    Flag,
    sort_flags,
)
from incmap_tui.model.errors import InputError
from incmap_tui.model.file_types import is_header
from incmap_tui.storage.files import read_text

_COMPILER = re.compile(r"(?:.*[-_])?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\w.]+)?")
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc", "buildcache", "gomacc", "env", "time", "nice")
_OTHER_COMPILER = re.compile(
    r"(?:cl|clang-cl|icl|icx-cl|nvcc|armcc|icc\w+|sdcc|rc)(?:\.exe)?", re.I
)
_SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "cmd", "cmd.exe", "cd", "libtool")
_SHELL_OPERATORS = ("&&", "||", ";", "|", ">", ">>", "2>", "&")
_ASSIGNMENT = re.compile(r"\w+=")
_NOT_C = (".s", ".asm", ".rc", ".f", ".f77", ".f90", ".f95", ".f03", ".for", ".rs", ".swift", ".d")
_DEEPEST_RESPONSE_FILE = 16


class Unusable(Exception):
    """The entry cannot be run, so its file's includes stay unknown."""


class NotASource(Exception):
    """The entry is no part of the C or C++ build."""


class Command(NamedTuple):
    directory: str
    compiler: str  # an absolute path
    flags: tuple[Flag, ...]
    file: str  # as the entry has it
    variables: tuple[tuple[str, str], ...] = ()

    @property
    def source(self) -> str:
        return os.path.join(self.directory, self.file)

    def value_of(self, name: str) -> str | None:
        return next((flag.value for flag in reversed(self.flags) if flag.name == name), None)

    def words(self, *extra: str) -> list[str]:
        words = [self.compiler]
        for name, value in self.flags:
            if value is None:
                words.append(name)
            elif name in FORCING_FLAGS:
                # Clang's driver would put a precompiled header in its place.
                words += ["-Xpreprocessor", name, "-Xpreprocessor", value]
            else:
                words += [name, value]
        # Or a name that starts with - or @ would be taken for a flag.
        return [*words, *extra, os.path.join("." * (self.file[:1] in "-@"), self.file)]


class CommandReader:
    def __init__(self, entries: Iterable[DatabaseEntry] = ()) -> None:
        """`entries` show which header each precompiled one is made from."""
        self._header_behind = {
            os.path.normpath(os.path.join(entry.directory, os.path.splitext(word)[0])): entry.source
            for entry in entries
            if is_header(entry.file)
            for word in entry.words
            if word.endswith(PRECOMPILED_SUFFIXES)
        }
        self.files_read: set[str] = set()  # response files and compilers
        self.unknown_flags: set[str] = set()
        self._programs: dict[tuple[str, str], str | None] = {}
        self._flags: dict[tuple[Flag, ...], tuple[Flag, ...]] = {}  # one copy of each list

    def _expanded(self, words: Iterable[str], directory: str, depth: int = 0) -> Iterator[str]:
        for word in words:
            if not word.startswith("@"):
                yield word
                continue
            path = os.path.join(directory, word[1:])
            self.files_read.add(path)
            if depth > _DEEPEST_RESPONSE_FILE:
                raise Unusable(f"the response file {word[1:]} includes itself")
            if path.endswith(".modmap"):
                continue  # CMake writes it during the build, and it holds only module flags
            try:
                inner = split_words(read_text(path).replace("\0", ""))
            except InputError as error:
                raise Unusable(f"the response file {word[1:]}: {error.cause}") from error
            except ValueError as error:
                raise Unusable(f"the response file {word[1:]}: {error}") from error
            yield from self._expanded(inner, directory, depth + 1)

    def _find_program(self, name: str, directory: str) -> str:
        key = name, directory if "/" in name else ""
        if key not in self._programs:
            folders = [directory] if "/" in name else filter(os.path.isabs, os.get_exec_path())
            paths = (os.path.join(folder, name) for folder in folders)
            self._programs[key] = next(filter(os.path.isfile, paths), None)
        if (program := self._programs[key]) is None:
            raise Unusable(f"its compiler {name} was not found")
        self.files_read.add(program)
        return program

    def _text_behind(self, name: str, folders: list[str]) -> str | None:
        """Meson leaves only the precompiled header where the compiler looks."""
        for folder in folders:
            path = os.path.normpath(os.path.join(folder, name))
            if os.path.isfile(path):
                return name
            if path in self._header_behind:
                return self._header_behind[path]
        return None

    def _without_precompiled(self, flags: list[Flag], directory: str) -> Iterator[Flag]:
        """A precompiled header gives way to its text; failing that, Clang finds the text."""
        forced = [flag.value for flag in flags if flag.name == "-include"]
        for name, value in flags:
            if name == "-include" and value and self._header_behind:
                searched = [os.path.join(directory, f.value or "") for f in flags if f.name == "-I"]
                yield Flag(name, self._text_behind(value, [directory, *searched]) or value)
            elif name != PCH_FLAG or not value:
                yield Flag(name, value)
            elif header := self._text_behind(os.path.splitext(value)[0], [directory]):
                if header not in forced:
                    yield Flag("-include", header)
            elif not forced:
                yield Flag(name, value)

    def read(self, entry: DatabaseEntry) -> Command:
        if entry.file.lower().endswith(_NOT_C):
            raise NotASource("not C or C++")
        words = list(takewhile(lambda word: word not in _SHELL_OPERATORS, entry.words))
        start = _compiler_place(words, entry.file)
        kept, unknown = sort_flags(self._expanded(words[start + 1 :], entry.directory))
        language = next((flag.value or "" for flag in reversed(kept) if flag.name == "-x"), "")
        if language.endswith("-header") or (is_header(entry.file) and not language):
            raise NotASource("a precompiled header; it counts in the files that use it")
        if language.startswith("assembler"):
            raise NotASource("not C or C++")
        if Flag("--driver-mode=cl") in kept:
            raise Unusable("Clang in MSVC's mode is not supported")
        if not os.path.isdir(entry.directory):
            raise Unusable(f"its folder {entry.directory} does not exist")
        self.unknown_flags.update(unknown)
        flags = tuple(self._without_precompiled(kept, entry.directory))
        assignments = (word.partition("=") for word in words[:start])
        return Command(
            directory=entry.directory,
            compiler=self._find_program(words[start], entry.directory),
            flags=self._flags.setdefault(flags, flags),
            file=entry.file,
            variables=tuple((n, value) for n, _, value in assignments if n in SEARCH_VARIABLES),
        )


def _compiler_place(words: list[str], file: str) -> int:
    """Past any launchers and variables."""
    leading = list(takewhile(lambda word: not word.startswith(("-", "@")) and word != file, words))
    names = {
        place: os.path.basename(word)
        for place, word in enumerate(leading)
        if not _ASSIGNMENT.match(word) and os.path.basename(word) not in _LAUNCHERS
    }
    for place, name in names.items():
        if _OTHER_COMPILER.fullmatch(name.rpartition("\\")[2]):
            raise Unusable(f"{name} is not supported; GCC and Clang are")
        if _COMPILER.fullmatch(name):
            return place
    if not names:
        raise Unusable("its command names no compiler")
    place = min(names)
    if names[place] in _SHELLS:
        raise Unusable("its command needs a shell, and none is used")
    return place
