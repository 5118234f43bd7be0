"""Reads from their text the branches and files that only another configuration compiles."""

import os
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.branches import conditions_of
from incmap_tui.c_text.conditions import Conditions, macros_in
from incmap_tui.c_text.directives import Form, all_directives, find_directives
from incmap_tui.c_text.effects import is_setting, macro_of
from incmap_tui.compiling.search import Resolver, Search
from incmap_tui.model.file_types import is_side_folder, is_test_or_example, language_of
from incmap_tui.model.pch import BuildSystem
from incmap_tui.precompiling.groups import Group
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.storage.files import text_or_nothing


class Setting(NamedTuple):
    line: int
    macro: str
    conditions: Conditions


class WrittenInclude(NamedTuple):
    line: int
    spelling: str
    tested: frozenset[str]  # the macros of its conditions


class Text(NamedTuple):
    settings: list[Setting]
    includes: list[WrittenInclude]
    computed_includes: list[WrittenInclude]  # each is spelled by its macro


def _read_text(path: str) -> Text:
    text = text_or_nothing(path)
    settings = [
        Setting(directive.line, macro_of(directive), conditions_of(directive.branch))
        for directive in all_directives(text)
        if is_setting(directive) and not directive.is_dead
    ]
    found = Text(settings, [], [])
    for each in find_directives(text):
        tested = frozenset(macros_in(conditions_of(each.branch)))
        if each.form == Form.MACRO:
            found.computed_includes.append(WrittenInclude(each.line, each.spelling, tested))
        elif each.names_file:
            found.includes.append(WrittenInclude(each.line, each.written, tested))
    return found


class UnreadFiles:
    def __init__(self, project: ProjectHeaders) -> None:
        self._project, self._is_in_checkout = project, cache(project.is_in_checkout)
        self.resolve, self.text_of = Resolver().resolve, cache(_read_text)

    def files_behind(
        self, search: Search, folder: str, spelling: str, known: Collection[str]
    ) -> Iterator[str]:
        """Yield the checkout's files that an include may bring, other than the known ones."""
        waiting, seen = [(folder, spelling)], set(known)
        while waiting:
            path = self.resolve(search, *waiting.pop())
            if path and path not in seen and self._is_in_checkout(path):
                seen.add(path)
                yield path
                includes = self.text_of(path).includes
                waiting += [(os.path.dirname(path), each.spelling) for each in includes]

    def macros_behind(
        self, search: Search, folder: str, spelling: str, known: Collection[str]
    ) -> Iterator[str]:
        for path in self.files_behind(search, folder, spelling, known):
            yield from (setting.macro for setting in self.text_of(path).settings)

    def _may_join(self, group: Group, path: str) -> bool:
        """Tell whether an option or a platform may add this source file to the group's target."""
        name, first = self._project.name_of(path), self._project.name_of(group.first.source)
        if language_of(name) != language_of(first):
            return False
        if is_test_or_example(name) and not is_test_or_example(first):
            return False
        can_be_globbed = group.target.system == BuildSystem.CMAKE
        if can_be_globbed and not is_side_folder(os.path.dirname(name)):
            return True
        return self._project.is_named_by_build(os.path.basename(path), os.path.dirname(path))

    def optional_sources(self, group: Group, known: Collection[str]) -> dict[str, set[str]]:
        """Map each unbuilt file that may get the header to the macros set before its includes.

        Macros from the `known` files do not count. make's lines reach no unbuilt file.
        """
        if group.target.system == BuildSystem.MAKE:
            return {}
        found = {}
        for path in self._project.unbuilt_sources:
            if self._may_join(group, path):
                text, folder = self.text_of(path), os.path.dirname(path)
                last = max((each.line for each in text.includes), default=0)
                found[path] = {setting.macro for setting in text.settings if setting.line < last}
                for each in text.includes:
                    behind = self.macros_behind(group.first.search, folder, each.spelling, known)
                    found[path].update(behind)
        return found
