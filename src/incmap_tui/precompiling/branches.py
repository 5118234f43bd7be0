"""Finds what a project does before a header on any branch, as other configurations will do it.

The list comes first in every configuration, and only one of them is compiled.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from incmap_tui.c_text.conditions import read_test
from incmap_tui.compiling.preprocessed import FileScan, Include
from incmap_tui.model.file_types import is_configuration_header
from incmap_tui.precompiling.groups import Member
from incmap_tui.precompiling.macros import Dependence, MacroUses
from incmap_tui.precompiling.platforms import is_for_the_system, may_be_for_the_system
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.precompiling.unread_files import Setting, UnreadFiles, WrittenInclude
from incmap_tui.storage.files import text_or_nothing


class EarlierInclude(NamedTuple):
    """In `member`, the file `includer` has this include under an `#if` that is not taken here."""

    spelling: str
    includer: str
    member: Member


class OtherBranches:
    """This adds to `macros` what the compiler could not show."""

    def __init__(self, project: ProjectHeaders, macros: MacroUses, unread: UnreadFiles) -> None:
        self._project, self._macros, self._unread = project, macros, unread
        self._text_of, self._is_configuration = unread.text_of, cache(self._check_configuration)
        # By the path of a project's header which tests the same macro, and so may rely on them.
        self.earlier_includes: dict[str, set[EarlierInclude]] = defaultdict(set)
        self.system_settings: dict[Member, set[str]] = defaultdict(set)  # before a system header
        self.system_setups: dict[Member, str] = {}  # in words, what may set up other platforms

    def _steps(self, file: FileScan) -> list[Setting | WrittenInclude | Include]:
        """List a file's settings and includes in order. An `Include` is one that is taken here."""
        steps: list[Setting | WrittenInclude | Include] = [*file.includes]
        if self._project.is_in_project(file.path):
            text, taken = self._text_of(file.path), {each.spelling for each in file.includes}
            steps += text.settings
            steps += [each for each in text.includes if each.spelling not in taken]
        return sorted(steps, key=lambda step: step.line)

    def _check_configuration(self, path: str) -> bool:
        """Tell whether a header is generated, and may hold the system's macros elsewhere."""
        if not self._project.is_generated(path):
            return False
        words = re.findall(r"undef\s+(\w+)", text_or_nothing(path))  # in comments too
        return is_configuration_header(path) or any(map(may_be_for_the_system, words))

    def _setup_in(self, path: str, step: Setting | WrittenInclude | None, macros: list[str]) -> str:
        """Say how a step may set up another platform's headers, or give ""."""
        if not self._project.is_in_project(path):
            return ""
        if macro := next(filter(may_be_for_the_system, macros), ""):
            return f"{self._project.name_of(path)} sets {macro}"
        if isinstance(step, WrittenInclude) and is_configuration_header(step.spelling[1:-1]):
            return f"{step.spelling} may set macros"
        if step is None and self._is_configuration(path):
            return f"{self._project.name_of(path)} is generated, and may set macros"
        return ""

    def _is_for_another_platform(self, setting: Setting) -> bool:
        others = (read_test("ifdef", macro) for macro in self._macros.other_platforms)
        return bool(self._macros.platform) and any(test in setting.conditions for test in others)

    def _walk(self, member: Member) -> Iterator[tuple[FileScan, Setting | WrittenInclude | None]]:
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
        possible_here: set[str] = set()  # a list is kept to this platform if there are others
        included_under: dict[str, set[EarlierInclude]] = defaultdict(set)  # by the tested macro
        for file, step in self._walk(member):
            path, newly_set = file.path, []
            if isinstance(step, Setting):
                newly_set = [step.macro]
            elif step:
                search, read = member.scan.search, member.paths
                newly_set += self._unread.macros_behind(search, file.folder, step.spelling, read)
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
                tested = for_system & possible_here & self._macros.words_in(path)
                self._note_dependences(member, path, tested, set_in)
                self.system_settings[member] |= for_system
            if setup := self._setup_in(path, step, newly_set):
                self.system_setups.setdefault(member, setup)
            for macro in newly_set:
                set_in[macro] = path
                self._macros.setters[macro].add(member)
            if not (isinstance(step, Setting) and self._is_for_another_platform(step)):
                possible_here.update(newly_set)
            for_system.update(filter(is_for_the_system, newly_set))

    def _note_dependences(
        self, member: Member, path: str, macros: set[str], set_in: dict[str, str]
    ) -> None:
        for macro in macros:
            self._macros.dependences[path].add(Dependence(macro, set_in[macro], member))
