"""Finds what a project does before a header on any branch, as other configurations will do it.

The list comes first in every configuration, and only one of them is compiled.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.branches import conditions_of
from incmap_tui.c_text.conditions import macros_in
from incmap_tui.c_text.directives import Form, all_directives, find_directives
from incmap_tui.c_text.effects import is_setting, macro_of, system_setting_in
from incmap_tui.compiling.preprocessed import FileScan, Include
from incmap_tui.compiling.search import Resolver
from incmap_tui.precompiling.groups import Member
from incmap_tui.precompiling.macros import Dependence, MacroUses
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.storage.files import text_or_nothing

# Only Windows' headers test this, so the text of this machine's does not show it.
_TESTED_ELSEWHERE = {"math.h": {"_USE_MATH_DEFINES"}, "cmath": {"_USE_MATH_DEFINES"}}


class EarlierInclude(NamedTuple):
    """In `member`, the file `includer` has this include under an `#if` that is not taken here."""

    spelling: str
    includer: str
    member: Member


class _Setting(NamedTuple):
    line: int
    macro: str


class _WrittenInclude(NamedTuple):
    line: int
    spelling: str
    tested: frozenset[str]  # the macros of its conditions


class _Text(NamedTuple):
    settings: list[_Setting]
    includes: list[_WrittenInclude]


def _read_text(path: str) -> _Text:
    text = text_or_nothing(path)
    settings = [
        _Setting(directive.line, macro_of(directive))
        for directive in all_directives(text)
        if is_setting(directive) and not directive.is_dead
    ]
    includes = [
        _WrittenInclude(each.line, each.written, frozenset(macros_in(conditions_of(each.branch))))
        for each in find_directives(text)
        if each.form != Form.MACRO
    ]
    return _Text(settings, includes)


@cache
def _is_for_the_system(macro: str) -> bool:
    return bool(system_setting_in(f"#define {macro}\n"))


class OtherBranches:
    """This adds to `macros` what the compiler could not show."""

    def __init__(self, project: ProjectHeaders, macros: MacroUses) -> None:
        self._project, self._macros, self._resolver = project, macros, Resolver()
        self._text_of, self._is_in_checkout = cache(_read_text), cache(project.is_in_checkout)
        # By the path of a project's header which tests the same macro, and so may rely on them.
        self.earlier_includes: dict[str, set[EarlierInclude]] = defaultdict(set)
        self.system_settings: dict[Member, set[str]] = defaultdict(set)  # before a system header

    def _steps(self, file: FileScan) -> list[_Setting | _WrittenInclude | Include]:
        """List a file's settings and includes in order. An `Include` is one that is taken here."""
        steps: list[_Setting | _WrittenInclude | Include] = [*file.includes]
        if self._project.is_in_project(file.path):
            text, taken = self._text_of(file.path), {each.spelling for each in file.includes}
            steps += text.settings
            steps += [each for each in text.includes if each.spelling not in taken]
        return sorted(steps, key=lambda step: step.line)

    def _macros_behind(self, member: Member, file: FileScan, spelling: str) -> Iterator[str]:
        """Yield the macros that an include would set from the checkout, if it were taken."""
        waiting, seen = [(file.folder, spelling)], set(member.paths)
        while waiting:
            path = self._resolver.resolve(member.scan.search, *waiting.pop())
            if path and path not in seen and self._is_in_checkout(path):
                seen.add(path)
                text = self._text_of(path)
                yield from (setting.macro for setting in text.settings)
                waiting += [(os.path.dirname(path), each.spelling) for each in text.includes]

    def _walk(self, member: Member) -> Iterator[tuple[FileScan, _Setting | _WrittenInclude | None]]:
        """Yield each file with None as it is entered, and then with each step that it takes."""
        source, *headers = member.plain.files
        unread = {file.path: file for file in reversed(headers)}
        stack = [(source, iter(self._steps(source)))]
        while stack:
            file, steps = stack[-1]
            step = next(steps, None)
            if step is None:
                stack.pop()
            elif not isinstance(step, Include):
                yield file, step
            elif inner := unread.pop(step.path, None):
                yield inner, None
                stack.append((inner, iter(self._steps(inner))))

    def read(self, member: Member) -> None:
        set_in: dict[str, str] = {}
        for_system: set[str] = set()
        included_under: dict[str, set[EarlierInclude]] = defaultdict(set)  # by the tested macro
        for file, step in self._walk(member):
            path, newly_set = file.path, []
            if isinstance(step, _Setting):
                newly_set = [step.macro]
            elif step:
                newly_set = list(self._macros_behind(member, file, step.spelling))
                for macro in step.tested:
                    included_under[macro].add(EarlierInclude(step.spelling, path, member))
            elif self._project.is_in_project(path):
                words = self._macros.words_in(path)
                self._note_dependences(member, path, set_in.keys() & words, set_in)
                own = {each.spelling for each in self._text_of(path).includes}
                for macro in included_under.keys() & words:
                    earlier = included_under[macro]
                    self.earlier_includes[path] |= {e for e in earlier if e.spelling not in own}
            elif for_system:
                tested = for_system & self._macros.words_in(path)
                tested |= for_system & _TESTED_ELSEWHERE.get(os.path.basename(path), set())
                self._note_dependences(member, path, tested, set_in)
                self.system_settings[member] |= for_system
            for macro in newly_set:
                set_in[macro] = path
                self._macros.setters[macro].add(member)
            for_system.update(filter(_is_for_the_system, newly_set))

    def _note_dependences(
        self, member: Member, path: str, macros: set[str], set_in: dict[str, str]
    ) -> None:
        for macro in macros:
            self._macros.dependences[path].add(Dependence(macro, set_in[macro], member))
