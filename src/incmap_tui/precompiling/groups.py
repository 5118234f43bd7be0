"""Which of a build's source files can share a precompiled header."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from incmap_tui.compiling.flags import FOLDER_FLAGS, PCH_FLAG, PRECOMPILED_SUFFIXES, Flag
from incmap_tui.compiling.preprocessed import FileScan, Include
from incmap_tui.compiling.scans import Build, Scan
from incmap_tui.model.reachable import reachable

_LANGUAGES = ("c", "c++", "objective-c", "objective-c++")


@dataclass(frozen=True, eq=False)
class Member:
    scan: Scan  # as the build has it
    present: str  # the precompiled header that it is given now, if any

    @cached_property
    def plain(self) -> Scan:
        """Without that header."""
        if not self.present:
            return self.scan
        name = os.path.basename(self.present)

        def gives_it(flag: Flag) -> bool:
            is_forced = flag.name == "-include" and os.path.basename(flag.value or "") == name
            return is_forced or flag.name == PCH_FLAG

        source, command = self.scan.files[0], self.scan.command
        own = tuple(i for i in source.includes if i.spelling or i.path != self.present)
        files = [source._replace(includes=own), *self.scan.files[1:]]
        includes = {file.path: {i.path for i in file.includes} for file in files}
        needed = reachable([source.path], includes.get)
        flags = tuple(flag for flag in command.flags if not gives_it(flag))
        kept = [file for file in files if file.path in needed]
        return replace(self.scan, command=command._replace(flags=flags), files=kept)

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(file.path for file in self.plain.files)


@dataclass(frozen=True, eq=False)
class Group:
    members: list[Member]

    @property
    def first(self) -> Scan:
        return self.members[0].plain

    @property
    def present(self) -> str:
        return self.members[0].present

    @cached_property
    def readings(self) -> dict[str, list[FileScan]]:
        """Each way in which each file is read, in the order in which they are first met."""
        found: dict[str, dict[FileScan, None]] = defaultdict(dict)
        for member in self.members:
            for file in member.scan.files:
                found[file.path][file] = None
        return {path: list(files) for path, files in found.items()}

    @cached_property
    def includes(self) -> dict[str, set[str]]:
        return {
            path: {include.path for file in files for include in file.includes}
            for path, files in self.readings.items()
        }

    def present_headers(self) -> list[Include]:
        """What the present header lists. CMake's may only lead to the project's own list."""
        listed = list(self.readings[self.present][0].includes) if self.present else []
        if len(listed) == 1 and listed[0].spelling.startswith('"'):
            inner = self.readings[listed[0].path][0]
            return listed if inner.bytes else list(inner.includes)
        return listed


def _present_header(scan: Scan, compiled: set[str]) -> str:
    for include in scan.files[0].includes:
        is_made = any(os.path.exists(include.path + suffix) for suffix in PRECOMPILED_SUFFIXES)
        if not include.spelling and (is_made or include.path in compiled):
            return include.path
    return ""


def _sharing_key(member: Member) -> object:
    """Warnings and search folders may differ; a header must then be the same file for all."""
    command = member.plain.command
    flags = [f for f in command.flags if f.name not in FOLDER_FLAGS and not f.name.startswith("-W")]
    last_of_each = tuple(dict.fromkeys(reversed(flags)))
    return command.compiler, command.language, last_of_each, command.for_objects, member.present


def find_groups(build: Build) -> list[Group]:
    """The largest first."""
    made = [scan for scan in (*build.header_scans, *build.scans) if scan.command.compiles_header]
    compiled = {scan.source for scan in made}
    compiled.update(i.path for s in made for i in s.files[0].includes if not i.spelling)
    # GCC forces this into every file, and nobody precompiles it.
    compiled = {path for path in compiled if not path.endswith("/stdc-predef.h")}
    members: dict[object, list[Member]] = defaultdict(list)
    for scan in dict.fromkeys(build.scans):
        if scan.command.language in _LANGUAGES:
            member = Member(scan, _present_header(scan, compiled))
            members[_sharing_key(member)].append(member)
    return sorted(map(Group, members.values()), key=lambda group: -len(group.members))
