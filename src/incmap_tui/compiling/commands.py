"""Defines a compiler's command in the form that is safe to run."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from incmap_tui.compiling.flags import (
    FOLDER_FLAGS,
    FORCING_FLAGS,
    PCH_FLAG,
    PRECOMPILED_SUFFIXES,
    Flag,
)
from incmap_tui.compiling.languages import language_of
from incmap_tui.model.file_types import is_header


class Command(NamedTuple):
    """A command compiles one file. It has no shell, no launcher and no flag that writes."""

    directory: str
    compiler: str  # an absolute path
    flags: tuple[Flag, ...]
    file: str  # as the command has it
    variables: tuple[tuple[str, str], ...] = ()
    for_objects: tuple[str, ...] = ()  # flags that are passed on only where an object is made
    withheld: tuple[str, ...] = ()  # flags that are never passed on, though they may matter
    has_modules: bool = False  # the build turns modules on, with a flag that is not passed on

    @property
    def source(self) -> str:
        return os.path.join(self.directory, self.file)

    @property
    def language(self) -> str:
        by_cxx_driver = "++" in os.path.basename(self.compiler)
        return language_of(self.file, self.value_of("-x") or "", by_cxx_driver)

    @property
    def compiles_header(self) -> bool:
        language = self.value_of("-x")
        return language.endswith("-header") if language else is_header(self.file)

    def value_of(self, name: str) -> str | None:
        return next((flag.value for flag in reversed(self.flags) if flag.name == name), None)

    def named_paths(self) -> tuple[str, ...]:
        """Return the folders that the command searches, and the files that it forces in."""
        values = (value for name, value in self.flags if name in (*FOLDER_FLAGS, *FORCING_FLAGS))
        return tuple(os.path.join(self.directory, value) for value in values if value)

    def words(self, *extra: str) -> list[str]:
        """Return the command line, with the extra flags just before the file."""
        words = [self.compiler]
        for name, value in self.flags:
            if value is None:
                words.append(name)
            elif name in FORCING_FLAGS:
                # Clang's driver would put a precompiled header in its place.
                words += ["-Xpreprocessor", name, "-Xpreprocessor", value]
            else:
                words += [name, value]
        file = self.file
        if file[:1] in "-@":  # the compiler would take it for a flag or a response file
            file = f"./{file}"
        return [*words, *extra, file]


class PrecompiledHeaders:
    """This knows which header each of a build's precompiled headers was made from."""

    def __init__(self, entries: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Each entry is a header that the build compiles, with the paths in its command."""
        self._header_behind = {
            os.path.normpath(os.path.splitext(path)[0]): header
            for header, paths in entries
            for path in paths
            if path.endswith(PRECOMPILED_SUFFIXES)
        }

    def _text_behind(self, name: str, folders: list[str]) -> str | None:
        """Find the header that a forced include stands for, or return None.

        The header itself may not be in these folders: Meson leaves only its precompiled form there.
        """
        for folder in folders:
            path = os.path.normpath(os.path.join(folder, name))
            if os.path.isfile(path):
                return name
            if path in self._header_behind:
                return self._header_behind[path]
        return None

    def as_text(self, flags: list[Flag], directory: str) -> Iterator[Flag]:
        """Yield the flags, with each precompiled header replaced by the header it was made from.

        If that header is unknown and nothing else is forced in, the flag stays, and Clang finds it.
        """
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
