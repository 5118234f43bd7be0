"""Sorts a build's source files into groups that can each share one precompiled header."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from incmap_tui.compiling.flags import (
    FOLDER_FLAGS,
    FORCING_FLAGS,
    PCH_FLAG,
    PRECOMPILED_SUFFIXES,
    Flag,
)
from incmap_tui.compiling.preprocessed import FileScan
from incmap_tui.compiling.scans import Build, Scan
from incmap_tui.model.pch import NOT_EMPTY, BuildSystem, BuildTarget
from incmap_tui.model.reachable import reachable
from incmap_tui.precompiling.build_targets import BuildTargets

_LANGUAGES = ("c", "c++", "objective-c", "objective-c++")


@dataclass(frozen=True, eq=False)
class Member:
    """A member is one source file of a group, as one target compiles it."""

    scan: Scan  # as the build has it
    target: BuildTarget
    present: str  # the precompiled header that it is given now, if any

    @cached_property
    def plain(self) -> Scan:
        """This is the scan as it would be with no precompiled header."""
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
    why_not_tried: str = ""

    @property
    def target(self) -> BuildTarget:
        return self.members[0].target

    @property
    def can_skip_files(self) -> bool:
        """Meson gives a header to all of a target's files, and a present one may be relied on."""
        return self.target.system != BuildSystem.MESON and not self.present

    @property
    def first(self) -> Scan:
        return self.members[0].plain

    @property
    def present(self) -> str:
        return self.members[0].present

    @cached_property
    def readings(self) -> dict[str, list[FileScan]]:
        """This maps each file to the ways in which members read it, in the order first met."""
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

    def present_list(self) -> FileScan | None:
        """Find the file that lists what is precompiled now. CMake's header may only lead to it."""
        if not self.present:
            return None
        outer = self.readings[self.present][0]
        if len(outer.includes) == 1 and outer.includes[0].spelling.startswith('"'):
            inner = self.readings[outer.includes[0].path][0]
            if inner.bytes <= len(NOT_EMPTY) and inner.includes:
                return inner
        return outer


def _present_header(scan: Scan, compiled: set[str]) -> str:
    for include in scan.files[0].includes:
        is_made = any(os.path.exists(include.path + suffix) for suffix in PRECOMPILED_SUFFIXES)
        if not include.spelling and (is_made or include.path in compiled):
            return include.path
    return ""


def _deciding_flags(member: Member) -> tuple[object, ...]:
    """Give the flags that must agree to share a header. Warnings and search folders need not."""
    command = member.plain.command
    flags = [f for f in command.flags if f.name not in FOLDER_FLAGS and not f.name.startswith("-W")]
    last_of_each = dict.fromkeys(reversed(flags))
    return *last_of_each, *command.for_objects


def _sharing_key(member: Member) -> object:
    # Each target precompiles for itself: another's header may be made with other flags, or later.
    command, owner = member.plain.command, member.present or member.target
    return owner, command.compiler, command.language, command.has_modules, _deciding_flags(member)


def _why_ignored(member: Member) -> str:
    """Say why the compiler would not use a precompiled header for this file, if it would not."""
    command, is_cmake = member.plain.command, member.target.system == BuildSystem.CMAKE
    for name, value in command.flags:
        if name in FORCING_FLAGS:
            place = "target_precompile_headers" if is_cmake else "a precompiled header"
            return (
                f"{name} {os.path.basename(value or '')} would come before a precompiled header,"
                f" which works only as the first include. List that file in {place} instead,"
                " build, and run this again"
            )
    if not command.has_modules:
        return ""
    remedy = "set CMAKE_CXX_SCAN_FOR_MODULES to OFF" if is_cmake else "drop that flag"
    return (
        "GCC ignores a precompiled header under -fmodules and -fmodules-ts, and Clang's modules"
        f" replace one. If the project has no modules, {remedy} and run this again"
    )


def _why_not_tried(first: Member, of_target: list[Member], targets: BuildTargets) -> str:
    """Say why the group of `first` can get no header. `of_target` is its whole target."""
    if targets.is_meson_subproject(first.target):
        return "a subproject's meson.build is not this project's to edit"
    if first.target.system != BuildSystem.MAKE and not first.present:
        if any(member.present for member in of_target):
            return "these files skip the precompiled header of their target"
        own_flags = set(_deciding_flags(first))
        if not all(own_flags.issubset(_deciding_flags(member)) for member in of_target):
            return "these files have flags of their own, and a header is made with the target's"
    return _why_ignored(first)


def find_groups(build: Build, targets: BuildTargets) -> list[Group]:
    """Give the groups of a build, the largest first."""
    made = [scan for scan in (*build.header_scans, *build.scans) if scan.command.compiles_header]
    compiled = {scan.source for scan in made}
    compiled.update(i.path for s in made for i in s.files[0].includes if not i.spelling)
    # GCC forces this into every file, and nobody precompiles it.
    compiled = {path for path in compiled if not path.endswith("/stdc-predef.h")}
    sharing: dict[object, list[Member]] = defaultdict(list)
    by_target: dict[tuple[BuildTarget, str], list[Member]] = defaultdict(list)
    for scan in dict.fromkeys(build.scans):
        if scan.command.language not in _LANGUAGES:
            continue
        for target in targets.targets_of(scan.command):
            member = Member(scan, target, _present_header(scan, compiled))
            sharing[_sharing_key(member)].append(member)
            by_target[target, scan.command.language].append(member)
    groups = []
    for members in sorted(sharing.values(), key=len, reverse=True):
        first = members[0]
        of_target = by_target[first.target, first.scan.command.language]
        groups.append(Group(members, _why_not_tried(first, of_target, targets)))
    return groups
