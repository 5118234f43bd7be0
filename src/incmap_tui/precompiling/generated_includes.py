"""Finds the headers that may need a generated file, which make would not make in time.

CMake and Meson make all of a target's generated headers first. A Makefile names them for each
object, so neither the precompiled header nor the other objects that read it would wait for one.
"""

import os
from collections.abc import Iterable
from functools import cache

from incmap_tui.precompiling.groups import Group
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.precompiling.unread_files import UnreadFiles, WrittenInclude


class GeneratedIncludes:
    def __init__(self, group: Group, project: ProjectHeaders, unread: UnreadFiles) -> None:
        self._group, self._project, self._unread = group, project, unread
        self._generated_below = cache(self._find_below)

    def _may_be_generated(self, folder: str, include: WrittenInclude) -> bool:
        if path := self._unread.resolve(self._group.first.search, folder, include.spelling):
            return self._project.is_generated(path)
        # A missing header in brackets, under a compiler's macro, is another platform's.
        is_for_platform = any(macro.startswith("_") for macro in include.tested)
        if include.spelling.startswith("<") and is_for_platform:
            return self._project.is_named_by_build(os.path.basename(include.spelling[1:-1]), folder)
        return True

    def _find_in(self, path: str) -> str:
        """Give a file's first include that is not taken here, and may name a generated file."""
        text = self._unread.text_of(path)
        taken = [each for file in self._group.readings.get(path, ()) for each in file.includes]
        lines, spellings = {each.line for each in taken}, {each.spelling for each in taken}
        for each in text.includes:
            is_taken = each.spelling in spellings
            if not is_taken and self._may_be_generated(os.path.dirname(path), each):
                return each.spelling
        return next(
            (each.spelling for each in text.computed_includes if each.line not in lines), ""
        )

    def _find_below(self, path: str) -> str:
        if self._project.is_generated(path):
            return self._project.name_of(path)
        files, search, folder = [path], self._group.first.search, os.path.dirname(path)
        taken = {each.spelling for file in self._group.readings[path] for each in file.includes}
        for each in self._unread.text_of(path).includes:
            if each.spelling not in taken:
                files += self._unread.files_behind(search, folder, each.spelling, files)
        return next(filter(None, map(self._find_in, files)), "")

    def first_in(self, paths: Iterable[str]) -> str:
        """Name a file that these read on some branch and that may be generated, or give ""."""
        in_project = sorted(filter(self._project.is_in_project, paths))
        return next(filter(None, map(self._generated_below, in_project)), "")
