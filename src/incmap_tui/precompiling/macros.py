"""The macros that a project sets before it includes a header which mentions them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from incmap_tui.compiling.line_markers import Section, split_sections, split_stretches, unescaped
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.errors import InputError
from incmap_tui.precompiling.groups import Member
from incmap_tui.storage.files import read_bytes

MACRO_FLAGS = ("-E", "-dD", "-w")
WORD = re.compile(r"[A-Za-z_]\w*")

_SETTING = re.compile(rb"\n#(?:define|undef) (\w+)")
_NOT_CODE = re.compile(rb'//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+|"[^"\n]*"|#[ \t]*include[^\n]*')


class Dependence(NamedTuple):
    macro: str
    setter: str
    member: Member


def _words_in(path: str) -> frozenset[str]:
    with suppress(InputError):
        return frozenset(WORD.findall(os.fsdecode(_NOT_CODE.sub(b" ", read_bytes(path)))))
    return frozenset()


def _macros_set(section: Section) -> Iterator[str]:
    """Not those of the compiler and its flags, which are printed under names such as <built-in>."""
    for stretch in split_stretches(section):
        if not stretch.name.startswith(b"<"):
            yield from map(os.fsdecode, _SETTING.findall(stretch.text))


class MacroUses:
    def __init__(self, is_own: Callable[[str], bool]) -> None:
        self._is_own, self._resolver = cache(is_own), Resolver()
        self._words_in = cache(_words_in)
        self.setters: dict[str, set[Member]] = defaultdict(set)  # by macro
        self.dependences: dict[str, set[Dependence]] = defaultdict(set)  # by the header's path

    def read(self, member: Member, output: bytes) -> None:
        """From what `MACRO_FLAGS` make its compiler print."""
        set_in: dict[str, str] = {}
        for section in split_sections(output):
            path = member.scan.source
            if not section.name.startswith(b"<"):
                directory = member.scan.command.directory
                path = self._resolver.real_path(os.path.join(directory, unescaped(section.name)))
            if section.enters_file and set_in:
                for macro in set_in.keys() & self._words_in(path):
                    self.dependences[path].add(Dependence(macro, set_in[macro], member))
            for macro in _macros_set(section) if self._is_own(path) else ():
                set_in[macro] = path
                self.setters[macro].add(member)
