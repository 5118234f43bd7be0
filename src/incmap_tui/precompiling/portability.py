"""Finds the `#if` that a header needs in the list, so that the list builds on other platforms."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from incmap_tui.c_text.branches import conditions_of
from incmap_tui.c_text.conditions import Conditions, macros_in, opening_line, together
from incmap_tui.c_text.directives import find_directives
from incmap_tui.c_text.standard_headers import ISO_HEADERS
from incmap_tui.model.pch import PchHeader
from incmap_tui.model.reachable import reachable
from incmap_tui.precompiling.groups import Group, Member
from incmap_tui.precompiling.macros import MacroUses
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.storage.files import text_or_nothing

_RESERVED_MACRO = re.compile(r"_[_A-Z]")
# Clang has these for every processor, and they fail on all but their own.
_OF_ONE_PROCESSOR = re.compile(r"<(?:\w*intrin|arm_\w+|altivec|cpuid|riscv_\w+|wasm_\w+)\.h>")


def _has_include(spelling: str) -> str:
    return f"__has_include({spelling})"


class IncludeConditions:
    """This knows the conditions of each include line, and reads each file once."""

    def __init__(self) -> None:
        self._by_file: dict[str, dict[int, Conditions]] = {}

    def at(self, path: str, line: int) -> Conditions:
        if path not in self._by_file:
            self._by_file[path] = {
                number: conditions_of(directive.branch)
                for directive in find_directives(text_or_nothing(path))
                for number in directive.span
            }
        return self._by_file[path].get(line, ())


class Portability:
    def __init__(
        self,
        group: Group,
        members: Sequence[Member],
        project: ProjectHeaders,
        macros: MacroUses,
        conditions: IncludeConditions,
    ) -> None:
        self._project, self._macros = project, macros
        defined = (flag.value or "" for flag in group.first.command.flags if flag.name == "-D")
        self._set_by_flags = {definition.partition("=")[0] for definition in defined}
        # By includer and then by included file: the conditions of each line that includes it.
        self._includes: dict[str, dict[str, list[Conditions]]] = {}
        self._spellings: dict[str, str] = {}
        for path, files in group.readings.items():
            if project.is_in_project(path):
                self._includes[path] = defaultdict(list)
                for include in dict.fromkeys(i for f in files for i in f.includes if i.spelling):
                    self._includes[path][include.path].append(conditions.at(path, include.line))
                    self._spellings.setdefault(include.path, f"<{include.spelling[1:-1]}>")
        self._repeatable = self._fewest_conditions(member.scan.source for member in members)

    def _can_repeat(self, conditions: Conditions) -> bool:
        """Tell whether conditions mean the same in the list, before any other file is read.

        A macro that is unset here, and is not the compiler's, may come from a configuration
        header on another platform.
        """
        return all(
            macro not in self._macros.set_by_files
            and (macro in self._set_by_flags or _RESERVED_MACRO.match(macro))
            for macro in macros_in(conditions)
        )

    def _fewest_conditions(self, sources: Iterable[str]) -> dict[str, Conditions]:
        """Give the fewest conditions that lead to each file, if the list can repeat them all."""
        found: dict[str, Conditions] = dict.fromkeys(sources, ())
        waiting = deque(found)
        while waiting:
            includer = waiting.popleft()
            for path, lines in self._includes.get(includer, {}).items():
                for conditions in filter(self._can_repeat, lines):
                    whole = together(found[includer], conditions)
                    if path not in found or len(whole) < len(found[path]):
                        found[path] = whole
                        waiting.append(path)
        return found

    def _always_included(self, path: str) -> set[str]:
        return {inner for inner, lines in self._includes.get(path, {}).items() if () in lines}

    def _needed_elsewhere(self, header: PchHeader) -> list[str]:
        """Give the spellings of what a header needs and another platform may lack.

        An include with no `#if` is no promise: the build may pick its file for one platform.
        """
        needed = [] if header.is_named_by_path else [header.spelling]
        for path in sorted(reachable([header.path], self._always_included)):
            if path != header.path and not self._project.is_in_project(path):
                needed.append(self._spellings[path])
        return [spelling for spelling in needed if spelling[1:-1] not in ISO_HEADERS]

    def guarded(self, header: PchHeader) -> PchHeader | None:
        """Put a header under its conditions. Give None if no condition would make it safe."""
        lines, tests = [], list(map(_has_include, self._needed_elsewhere(header)))
        if header.path in self._repeatable:
            # One to a line: a later one may not even parse unless an earlier one holds.
            lines = [opening_line((condition,)) for condition in self._repeatable[header.path]]
        elif self._project.is_in_project(header.path) or _OF_ONE_PROCESSOR.match(header.spelling):
            return None
        elif header.spelling[1:-1] in ISO_HEADERS:
            # A library has its newer headers under older standards too, where they may fail.
            tests = list(filter(None, [self._macros.version_test, _has_include(header.spelling)]))
        if tests:
            lines.append("#if " + " && ".join(tests))
        return header._replace(opening_lines=tuple(dict.fromkeys(lines)))
