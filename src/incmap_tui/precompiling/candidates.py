"""Finds the headers that may be precompiled for a group, and says why the others may not."""

import re
from collections.abc import Iterable
from functools import cache

from incmap_tui.c_text.conditions import macros_in, opening_line
from incmap_tui.c_text.guards import has_guard
from incmap_tui.c_text.standard_headers import ISO_HEADERS
from incmap_tui.compiling.preprocessed import Include
from incmap_tui.compiling.search import Resolver
from incmap_tui.model.file_types import is_source
from incmap_tui.model.pch import BuildSystem, PchHeader
from incmap_tui.model.reachable import reachable
from incmap_tui.precompiling.branches import OtherBranches
from incmap_tui.precompiling.generated_includes import GeneratedIncludes
from incmap_tui.precompiling.groups import Group, Member
from incmap_tui.precompiling.macros import MacroUses
from incmap_tui.precompiling.platforms import (
    is_for_the_system,
    may_be_for_the_system,
    platform_lines,
)
from incmap_tui.precompiling.portability import IncludeConditions, Portability
from incmap_tui.precompiling.project_headers import ProjectHeaders
from incmap_tui.precompiling.unread_files import UnreadFiles
from incmap_tui.storage.files import text_or_nothing

_FITS_AN_INCLUDE = re.compile(r'[^"<>\\\ufffd]+')
_SAFE_TO_REPEAT = ISO_HEADERS - {"assert.h", "cassert"}
_NO_NAME = "neither a search folder nor a path inside the checkout names it for all the files"
_NOT_TAKEN_BY_ALL = "it is reached only under an #if that not all take"
_NOT_PORTABLE = "it is reached only under an #if that a precompiled header cannot repeat"


class Candidates:
    def __init__(self, group: Group, project: ProjectHeaders, macros: MacroUses) -> None:
        self._group, self._project, self._macros = group, project, macros
        self._resolver, self._conditions = Resolver(), IncludeConditions()
        unread = UnreadFiles(project)
        self._branches = OtherBranches(project, macros, unread)
        self._generated = GeneratedIncludes(group, project, unread)
        for member in group.members:
            self._branches.read(member)
        self._is_taken_by_all = cache(self._check_taken_by_all)
        self.closure = cache(lambda path: frozenset(reachable([path], group.includes.get)))
        self.skipped = self._members_setting_features() if group.can_skip_files else {}
        self.members = [member for member in group.members if member not in self.skipped]
        read_by_members = {path for member in self.members for path in member.paths}
        self._optional_sources = unread.optional_sources(group, read_by_members)
        self.system_setup = self._find_system_setup()  # why the list is for this platform only
        self._platform_lines = platform_lines(macros.platform, group.first.search)
        self.headers: dict[str, PchHeader] = {}  # by path, in the order in which they are met
        self.left_out: dict[str, tuple[PchHeader, str]] = {}
        self._sort_headers()

    def _members_setting_features(self) -> dict[Member, str]:
        """A macro such as _GNU_SOURCE changes every system header, so a few such files go alone."""
        members, found = set(self._group.members), {}
        settings = {member: set(each) for member, each in self._branches.system_settings.items()}
        for path, dependences in self._macros.dependences.items():
            if not self._project.is_in_project(path):
                for macro, _, member in dependences:
                    settings.setdefault(member, set()).add(macro)
        for member, macros in settings.items():
            for macro in sorted(macros):
                is_few = 2 * len(self._macros.setters[macro] & members) < len(members)
                is_feature = macro.startswith("_") or is_for_the_system(macro)
                if is_feature and member in members and is_few:
                    found[member] = f"it sets {macro} before a system header"
        return found

    def _find_system_setup(self) -> str:
        """Say how a file that gets the header may set up another platform's, or give ""."""
        for member in self.members:
            if setup := self._branches.system_setups.get(member):
                return setup
        if not self._group.can_skip_files:
            for source, macros in self._optional_sources.items():
                for macro in sorted(filter(may_be_for_the_system, macros)):
                    return f"{self._project.name_of(source)} sets {macro}"
        return ""

    def _mentioned_by(self, paths: Iterable[str], macros: set[str]) -> set[str]:
        return {macro for path in paths for macro in macros & self._macros.words_in(path)}

    def unbuilt_to_skip(self, headers: Iterable[PchHeader]) -> list[str]:
        """Give the unbuilt source files that set a macro which these headers would come before."""
        read = {path for header in headers for path in self.closure(header.path)}
        return [
            source
            for source, macros in self._optional_sources.items()
            if any(map(may_be_for_the_system, macros)) or self._mentioned_by(read, macros)
        ]

    def why_not_under_make(self, header: PchHeader) -> str:
        if name := self._generated.first_in(self.closure(header.path)):
            return f"it can include {name}, which may be generated, and make would not wait for it"
        return ""

    def _check_taken_by_all(self, includer: str, include: Include) -> bool:
        """Tell whether every member that reads `includer` takes this include of it."""
        conditions = self._conditions.at(includer, include.line)
        if not conditions:
            return True
        members = set(self.members)
        for macro in macros_in(conditions):
            setters = self._macros.setters.get(macro, set())
            if 0 < len(setters & members) < len(members):
                readers = {member for member in members if includer in member.paths}
                if is_source(includer) or not readers <= setters:
                    return False
        return all(include in file.includes for file in self._group.readings[includer])

    def _named_by_path(self, path: str) -> PchHeader:
        return PchHeader(f'"{self._project.name_of(path)}"', path)

    def _spelled(self, path: str, spellings: set[str]) -> PchHeader | None:
        """Find a spelling that means this file to every member, in any copy of the project."""
        names = sorted(spelling[1:-1] for spelling in spellings)
        names += [path.removeprefix(f"{f}/") for f in self._group.first.search.angle_folders]
        searches = {member.scan.search for member in self.members}
        for name in filter(_FITS_AN_INCLUDE.fullmatch, names):
            found = {self._resolver.resolve(search, "/", f"<{name}>") for search in searches}
            if found == {path} and not name.startswith(("/", ".")):
                return PchHeader(f"<{name}>", path)
        is_plain = _FITS_AN_INCLUDE.fullmatch(self._project.name_of(path))
        return (
            self._named_by_path(path) if is_plain and self._project.is_in_checkout(path) else None
        )

    def _can_be_included_twice(self, header: PchHeader) -> bool:
        # The standard promises it, whatever the text: libstdc++'s <cmath> has no whole guard.
        if header.spelling[1:-1] in _SAFE_TO_REPEAT and not self._project.is_own(header.path):
            return True
        return not is_source(header.path) and has_guard(text_or_nothing(header.path))

    def _why_unsafe(self, header: PchHeader) -> str:
        path = header.path
        closure, members = self.closure(path), set(self.members)
        if cause := self._project.why_unstable(path):
            return cause
        for inner in (path, *sorted(closure - {path})):
            if cause := self._project.why_unstable(inner):
                return f"it includes {self._project.name_of(inner)}: {cause}"
            for macro, setter, member in self._macros.dependences.get(inner, ()):
                if setter not in closure and member in members:
                    return f"it depends on {macro}, which {self._project.name_of(setter)} sets"
            earlier = self._branches.earlier_includes.get(inner, ())
            for spelling, includer, member in sorted(earlier, key=lambda each: each.includer):
                if includer not in closure and member in members:
                    name = self._project.name_of(includer)
                    return f"it may rely on {spelling}, which {name} includes first under an #if"
        if not self._can_be_included_twice(header):
            return "it has no include guard"
        if self.system_setup and not self._platform_lines:
            return f"{self.system_setup}, and no #if tells this platform from others"
        if not self._group.can_skip_files:
            for source, macros in self._optional_sources.items():
                if mentioned := self._mentioned_by(closure, macros):
                    name = self._project.name_of(source)
                    return f"it depends on {min(mentioned)}, which the unbuilt {name} sets"
        is_under_make = self._group.target.system == BuildSystem.MAKE
        return self.why_not_under_make(header) if is_under_make else ""

    def _read_includes(self) -> tuple[dict[str, set[str]], set[str]]:
        """Give the project's spellings of each header, and the headers that no #if withholds."""
        spellings: dict[str, set[str]] = {}
        taken: dict[str, set[str]] = {}
        for file in (file for member in self.members for file in member.plain.files):
            if not self._project.is_in_project(file.path):
                continue
            for include in file.includes:
                if include.spelling and not include.is_next:
                    spellings.setdefault(include.path, set()).add(include.spelling)
                if self._is_taken_by_all(file.path, include):
                    taken.setdefault(file.path, set()).add(include.path)
        return spellings, reachable((member.scan.source for member in self.members), taken.get)

    def _sort_headers(self) -> None:
        """Put each header that the project includes into `headers` or into `left_out`."""
        spellings, taken_by_all = self._read_includes()
        portability = Portability(
            self._group, self.members, self._project, self._macros, self._conditions
        )
        outer_lines = self._platform_lines if self.system_setup else ()
        for path, written in spellings.items():
            header = self._spelled(path, written)
            if header is None:
                self.left_out[path] = PchHeader(min(written), path), _NO_NAME
            elif path not in taken_by_all:
                self.left_out[path] = header, _NOT_TAKEN_BY_ALL
            elif cause := self._why_unsafe(header):
                self.left_out[path] = header, cause
            elif guarded := portability.guarded(header):
                lines = dict.fromkeys((*outer_lines, *guarded.opening_lines))
                self.headers[path] = guarded._replace(opening_lines=tuple(lines))
            else:
                self.left_out[path] = header, _NOT_PORTABLE

    def present_headers(self) -> list[PchHeader]:
        """Give what the build precompiles now, each under the conditions that it has there."""
        listing = self._group.present_list()
        if listing is None:
            return []
        headers = []
        for path, line, spelling, _ in listing.includes:
            header = PchHeader(spelling, path)
            if header.is_named_by_path:
                header = self._spelled(path, {spelling}) or self._named_by_path(path)
            conditions = self._conditions.at(listing.path, line)
            lines = tuple(opening_line((condition,)) for condition in conditions)
            headers.append(header._replace(opening_lines=lines))
        return headers
