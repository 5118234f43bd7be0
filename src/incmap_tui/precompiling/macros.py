"""Finds the macros that a project sets before it includes a header which mentions them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.tokens import identifiers_in
from incmap_tui.compiling.line_markers import Section, split_sections, split_stretches, unescaped
from incmap_tui.compiling.search import Resolver
from incmap_tui.precompiling.groups import Member
from incmap_tui.precompiling.platforms import EXCLUSIVE_MACROS, PLATFORM_MACROS
from incmap_tui.storage.files import text_or_nothing

MACRO_FLAGS = ("-E", "-dD", "-w")

_LANGUAGE_VERSION = re.compile(rb"\n#define (__cplusplus|__STDC_VERSION__) (\d+L?)\n")
_SETTING = re.compile(rb"\n#(?:define|undef) (\w+)")


class Dependence(NamedTuple):
    """A header mentions `macro`, which the file `setter` has set before it in `member`."""

    macro: str
    setter: str
    member: Member


def _words_in(path: str) -> set[str]:
    return identifiers_in(text_or_nothing(path))


def _macros_set(section: Section) -> Iterator[str]:
    """Yield the macros that a file sets. Those under a name such as <built-in> are no file's."""
    for stretch in split_stretches(section):
        if not stretch.name.startswith(b"<"):
            yield from map(os.fsdecode, _SETTING.findall(stretch.text))


def _defined_in(output: bytes, macros: Iterable[str]) -> Iterator[str]:
    return (macro for macro in macros if f"\n#define {macro} ".encode() in output)


class MacroUses:
    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self._is_own, self._resolver = cache(is_own), Resolver()
        self.words_in = cache(_words_in)
        self.setters: dict[str, set[Member]] = defaultdict(set)  # by macro
        self.dependences: dict[str, set[Dependence]] = defaultdict(set)  # by the header's path
        self.set_by_files: set[str] = set()  # the system's files too, but not flags
        self.version_test = ""  # an #if expression: the language is as new as in this build
        self.platform = ""  # the compiler's macro for it, such as __linux__
        self.other_platforms = set(EXCLUSIVE_MACROS)  # those that nothing defines here

    def read(self, member: Member, output: bytes) -> None:
        """Take note of what the member's compiler printed when it was given `MACRO_FLAGS`."""
        set_in: dict[str, str] = {}
        for section in split_sections(output):
            path = member.scan.source
            if not section.name.startswith(b"<"):
                directory = member.scan.command.directory
                path = self._resolver.real_path(os.path.join(directory, unescaped(section.name)))
            if section.enters_file and set_in:
                for macro in set_in.keys() & self.words_in(path):
                    # A stand-in for `__has_feature` says what the system's headers assume anyway.
                    if self._is_own(path) or not macro.startswith("__has_"):
                        self.dependences[path].add(Dependence(macro, set_in[macro], member))
            macros = list(_macros_set(section))
            self.set_by_files.update(macros)
            if self._is_own(path):
                for macro in macros:
                    set_in[macro] = path
                    self.setters[macro].add(member)
        if version := _LANGUAGE_VERSION.search(output):
            self.version_test = f"{version[1].decode()} >= {version[2].decode()}"
        self.other_platforms -= set(_defined_in(output, self.other_platforms))
        self.platform = self.platform or next(_defined_in(output, PLATFORM_MACROS), "")
